package io.joinpilot.it.extras;

import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.exec.mapjoin.MapJoinMemoryExhaustionError;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/**
 * Returns its first argument, but in a mapper fails as a hash table does that is out of memory.
 * Tez's local mode runs in the server's JVM, which a real shortage would take down.
 */
public final class ExhaustedInMapper extends GenericUDF {
  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) {
    return arguments[0];
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    if (MapredContext.get().isMap()) {
      throw new MapJoinMemoryExhaustionError("as the test asks");
    }
    return arguments[0].get();
  }

  @Override
  public String getDisplayString(String[] arguments) {
    return getStandardDisplayString("exhausted_in_mapper", arguments);
  }
}
