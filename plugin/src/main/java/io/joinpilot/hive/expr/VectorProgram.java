package io.joinpilot.hive.expr;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.HiveApi;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.common.type.DataTypePhysicalVariation;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.FilterOperator;
import org.apache.hadoop.hive.ql.exec.SelectOperator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationContext;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedBatchUtil;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.optimizer.physical.Vectorizer;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.plan.VectorFilterDesc;
import org.apache.hadoop.hive.ql.plan.VectorSelectDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** An expression as Hive's vectorizer compiles it for a select or a filter. */
public final class VectorProgram {
  /** Where a select leaves its result. */
  public int outputColumn;

  private VectorExpression[] steps = {};
  private final ArrayList<TypeInfo> types = new ArrayList<>();
  private final ArrayList<DataTypePhysicalVariation> forms = new ArrayList<>();

  /** For Kryo. */
  public VectorProgram() {}

  /**
   * Its batches begin with the expression's {@link Expressions#columns}, each held in the given
   * form.
   *
   * @throws HiveException if Hive cannot vectorize it
   */
  public VectorProgram(
      ExprNodeDesc expression,
      boolean filters,
      Function<TypeInfo, DataTypePhysicalVariation> form,
      HiveConf conf)
      throws HiveException {
    Map<String, ExprNodeDesc> columns = Expressions.columns(Collections.singletonList(expression));
    columns.values().forEach(column -> types.add(column.getTypeInfo()));
    types.forEach(type -> forms.add(form.apply(type)));
    VectorizationContext context =
        new VectorizationContext(
            "joinpilot",
            new ArrayList<>(columns.keySet()),
            new ArrayList<>(types),
            new ArrayList<>(forms),
            conf);
    try {
      // The vectorizer changes what it is given.
      steps = filters ? filter(expression.clone(), context) : select(expression.clone(), context);
    } catch (RuntimeException e) {
      throw new HiveException(e); // Hive too leaves a task row by row if this happens.
    }
    for (String scratch : context.getScratchColumnTypeNames()) {
      types.add(
          TypeInfoUtils.getTypeInfoFromTypeString(
              VectorizationContext.mapTypeNameSynonyms(scratch)));
    }
    Collections.addAll(forms, context.getScratchDataTypePhysicalVariations());
  }

  private static VectorExpression[] filter(ExprNodeDesc condition, VectorizationContext context)
      throws HiveException {
    FilterOperator filter = new FilterOperator(new CompilationOpContext());
    filter.setConf(new FilterDesc(condition, false));
    VectorFilterDesc compiled = new VectorFilterDesc();
    Vectorizer.vectorizeFilterOperator(filter, context, compiled);
    return new VectorExpression[] {compiled.getPredicateExpression()};
  }

  private VectorExpression[] select(ExprNodeDesc expression, VectorizationContext context)
      throws HiveException {
    SelectOperator select = new SelectOperator(new CompilationOpContext());
    select.setConf(
        new SelectDesc(Collections.singletonList(expression), Collections.singletonList("result")));
    VectorSelectDesc compiled = new VectorSelectDesc();
    Vectorizer.vectorizeSelectOperator(select, context, compiled);
    outputColumn = compiled.getProjectedOutputColumns()[0];
    return compiled.getSelectExpressions();
  }

  /** Makes it ready to run, and returns an empty batch for it. */
  public VectorizedRowBatch open(Configuration conf) {
    HiveApi.initialize(steps, conf);
    VectorizedRowBatch batch = new VectorizedRowBatch(types.size());
    for (int column = 0; column < types.size(); column++) {
      batch.cols[column] =
          VectorizedBatchUtil.createColumnVector(types.get(column), forms.get(column));
    }
    return batch;
  }

  public void run(VectorizedRowBatch batch) throws HiveException {
    for (VectorExpression step : steps) {
      step.evaluate(batch);
    }
  }
}
