package io.joinpilot.it.extras;

import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** A user's function, of which JoinPilot knows nothing. It returns its argument. */
public final class Unchanged extends GenericUDF {
  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) {
    return arguments[0];
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    return arguments[0].get();
  }

  @Override
  public String getDisplayString(String[] arguments) {
    return getStandardDisplayString("unchanged", arguments);
  }
}
