package io.joinpilot.rewrite.spread;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.UDFRand;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBridge;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.IntWritable;
import org.jspecify.annotations.Nullable;

/** A {@link Salter} in the form that Hive's operators call. */
@UDFType(deterministic = false)
public final class SaltFunction extends GenericUDF {
  public static final String NAME = "joinpilot_salt";

  /** The column that holds its result. */
  public static final String COLUMN = "_joinpilot_salt";

  private Salter salter = new Salter();
  private String id = "";

  private transient ObjectInspector[] types = {};
  private transient @Nullable Object[] row = {};
  private transient Salter.@Nullable Attempt attempt;
  private transient @Nullable MapredContext task;
  private final transient IntWritable salt = new IntWritable();

  /** For Kryo, and for Hive's copies. */
  public SaltFunction() {}

  private SaltFunction(Salter salter, String id) {
    this.salter = salter;
    this.id = id;
  }

  /**
   * The salt of a row with these columns. Hive takes two functions that print alike to be one, so
   * each needs an id of its own.
   */
  public static ExprNodeDesc call(Salter salter, String id, List<ExprNodeDesc> columns) {
    List<ExprNodeDesc> arguments = new ArrayList<>();
    columns.forEach(column -> arguments.add(column.clone()));
    if (salter.takesTurns()) {
      // Hive calls a function only once for a batch whose arguments all repeat, which would make
      // the turns depend on where batches end. This one never repeats, and its value is not used.
      arguments.add(
          new ExprNodeGenericFuncDesc(
              TypeInfoFactory.doubleTypeInfo,
              new GenericUDFBridge("rand", false, UDFRand.class.getName()),
              "rand",
              new ArrayList<>()));
    }
    return new ExprNodeGenericFuncDesc(
        TypeInfoFactory.intTypeInfo, new SaltFunction(salter, id), NAME, arguments);
  }

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) {
    types = arguments.clone();
    row = new Object[arguments.length];
    attempt = null;
    return PrimitiveObjectInspectorFactory.writableIntObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    for (int index = 0; index < row.length; index++) {
      row[index] = arguments[index].get();
    }
    // A reused container keeps its vectorized plan, and does not initialize a function again.
    MapredContext current = MapredContext.get();
    if (attempt == null || !Objects.equals(current, task)) {
      salter.takeLateKeys(current);
      attempt = salter.newAttempt(types);
      task = current;
    }
    salt.set(attempt.salt(row));
    return salt;
  }

  @Override
  public void copyToNewInstance(Object copy) {
    ((SaltFunction) copy).salter = salter;
    ((SaltFunction) copy).id = id;
  }

  @Override
  public String getDisplayString(String[] arguments) {
    return NAME + "[" + id + "](" + String.join(", ", arguments) + ")";
  }
}
