package io.joinpilot.it.extras;

import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;

/** Whether Hive has handed it a task's context, which a user's function takes its settings from. */
public final class ConfiguredInTask extends GenericUDF {
  private boolean configured;

  @Override
  public void configure(MapredContext task) {
    configured = true;
  }

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) {
    return PrimitiveObjectInspectorFactory.javaBooleanObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) {
    return configured;
  }

  @Override
  public String getDisplayString(String[] arguments) {
    return getStandardDisplayString("in_task", arguments);
  }
}
