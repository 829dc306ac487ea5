package io.joinpilot.hive.expr;

import io.joinpilot.hive.compat.Expressions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.hive.common.type.DataTypePhysicalVariation;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.exec.vector.VectorAssignRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorExtractRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.BooleanWritable;
import org.jspecify.annotations.Nullable;

/** Keeps an expression's vectorized code in a task that runs row by row, on batches of one row. */
public final class AsVectorized extends GenericUDF {
  /** What becomes of the result. */
  public enum Use {
    FILTER,
    VALUE,
    /** Vectorized code adds up an int as a long and a float as a double, without cutting them. */
    UNCUT_VALUE
  }

  private VectorProgram program = new VectorProgram();
  private ArrayList<String> columnTypes = new ArrayList<>();
  private String resultType = "";
  private String text = "";
  private boolean filters;

  private transient List<ObjectInspectorConverters.Converter> converters = new ArrayList<>();
  private transient @Nullable VectorizedRowBatch batch;
  private final transient VectorAssignRow input = new VectorAssignRow();
  private final transient VectorExtractRow output = new VectorExtractRow();
  private final transient @Nullable Object[] result = new Object[1];
  private final transient BooleanWritable passes = new BooleanWritable();

  /** For Kryo, and for Hive's copies. */
  public AsVectorized() {}

  /**
   * The expression, as a call of this function.
   *
   * @throws HiveException if Hive cannot vectorize it
   */
  public static ExprNodeDesc of(ExprNodeDesc expression, Use use, HiveConf conf)
      throws HiveException {
    List<ExprNodeDesc> columns =
        new ArrayList<>(Expressions.columns(Collections.singletonList(expression)).values());
    String own = expression.getTypeString();
    AsVectorized function = new AsVectorized();
    function.filters = use == Use.FILTER;
    function.program =
        new VectorProgram(
            expression, function.filters, type -> DataTypePhysicalVariation.NONE, conf);
    columns.forEach(column -> function.columnTypes.add(column.getTypeString()));
    function.resultType = use != Use.UNCUT_VALUE ? own : own.equals("float") ? "double" : "bigint";
    function.text = expression.getExprString();
    // Hive takes two calls of one class with the same arguments to be one, and evaluates only that.
    columns.add(new ExprNodeConstantDesc(UUID.randomUUID().toString()));
    return new ExprNodeGenericFuncDesc(type(function.resultType), function, Doubts.KEPT, columns);
  }

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) {
    converters = new ArrayList<>();
    for (int column = 0; column < columnTypes.size(); column++) {
      converters.add(
          ObjectInspectorConverters.getConverter(
              arguments[column], writable(columnTypes.get(column))));
    }
    return writable(resultType);
  }

  @Override
  public @Nullable Object evaluate(DeferredObject[] arguments) throws HiveException {
    VectorizedRowBatch row = batch == null ? open() : batch;
    row.reset();
    for (int column = 0; column < columnTypes.size(); column++) {
      input.assignRowColumn(
          row, 0, column, converters.get(column).convert(arguments[column].get()));
    }
    row.size = 1;
    program.run(row);
    if (filters) {
      passes.set(row.size == 1);
      return passes;
    }
    output.extractRow(row, 0, result);
    return result[0];
  }

  private VectorizedRowBatch open() throws HiveException {
    input.init(columnTypes);
    output.init(new TypeInfo[] {type(resultType)}, new int[] {program.outputColumn});
    // MapReduce's local task has a session in place of a task's context.
    MapredContext task = MapredContext.get();
    batch = program.open(task == null ? SessionState.getSessionConf() : task.getJobConf());
    return batch;
  }

  private static TypeInfo type(String name) {
    return TypeInfoUtils.getTypeInfoFromTypeString(name);
  }

  private static ObjectInspector writable(String type) {
    return TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(type(type));
  }

  @Override
  public void copyToNewInstance(Object other) {
    AsVectorized copy = (AsVectorized) other;
    copy.program = program;
    copy.columnTypes = columnTypes;
    copy.resultType = resultType;
    copy.text = text;
    copy.filters = filters;
  }

  @Override
  public String getDisplayString(String[] arguments) {
    return getStandardDisplayString(
        "as_vectorized[" + text + "]", Arrays.copyOf(arguments, columnTypes.size()));
  }
}
