package io.joinpilot.hive.expr;

import static java.util.stream.Collectors.joining;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.Functions;
import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.Operators;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hive.common.type.DataTypePhysicalVariation;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorExpressionDescriptor;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationContext;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedUDAFs;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.exec.vector.udf.VectorUDFAdaptor;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDynamicListDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDynamicValueDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeFieldDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.PTFDesc;
import org.apache.hadoop.hive.ql.plan.ptf.WindowFunctionDef;
import org.apache.hadoop.hive.ql.plan.ptf.WindowTableFunctionDef;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hive.common.util.AnnotationUtils;

/** Finds what is not proven to give the same results vectorized and row by row. */
public final class Doubts {
  /** In place of a function's name, it marks a form of ours that means the same either way. */
  static final String KEPT = "joinpilot_kept";

  private final HiveConf conf;
  private final ProvenCalls proven;

  public Doubts(HiveConf conf) {
    this.conf = conf;
    this.proven = new ProvenCalls(conf);
  }

  public boolean anyIn(Operator<?> operator) {
    return !ofItself(operator).isEmpty()
        || Operands.of(operator).stream()
            .anyMatch(each -> !in(each, Operands.filter(operator)).isEmpty());
  }

  /** An operator's aggregates or windows, apart from their arguments. */
  List<Doubt> ofItself(Operator<?> operator) {
    List<Doubt> doubts = new ArrayList<>();
    Object desc = operator.getConf();
    if (desc instanceof PTFDesc && ((PTFDesc) desc).forWindowing()) {
      List<WindowFunctionDef> calls =
          ((WindowTableFunctionDef) ((PTFDesc) desc).getFuncDef()).getWindowFunctions();
      String names = calls.stream().map(WindowFunctionDef::getName).collect(joining(" "));
      doubts.add(new Doubt("a window", "window ", names, false));
    }
    List<AggregationDesc> calls =
        desc instanceof GroupByDesc ? HiveApi.aggregators((GroupByDesc) desc) : new ArrayList<>();
    // The range of a runtime filter is no result of the user's.
    if (calls.stream().noneMatch(call -> call.getGenericUDAFName().equals("bloom_filter"))) {
      for (AggregationDesc call : calls) {
        String name = call.getGenericUDAFName().toLowerCase(Locale.ROOT);
        String kind = Signatures.of(name, HiveApi.parameters(call));
        if (hasVectorizedForm(call) && !ProvenCalls.isEqualAggregate(kind)) {
          doubts.add(
              new Doubt(name + "()", kind + " " + call.getMode(), call.getExprString(), false));
        }
      }
    }
    return doubts;
  }

  private static boolean hasVectorizedForm(AggregationDesc call) {
    return AnnotationUtils.getAnnotation(
            call.getGenericUDAFEvaluator().getClass(), VectorizedUDAFs.class)
        != null;
  }

  /** {@code filters} is whether the expression is a filter's condition. */
  List<Doubt> in(ExprNodeDesc expression, boolean filters) {
    List<Doubt> doubts = new ArrayList<>();
    for (ExprNodeDesc call : calls(expression, filters)) {
      String function = Expressions.function(call).map(Functions::className).orElse("");
      String name =
          call instanceof ExprNodeGenericFuncDesc
              ? Functions.sqlName((ExprNodeGenericFuncDesc) call)
              : "a struct's field";
      doubts.add(
          new Doubt(name, function + Signatures.of(call), call.getExprString(), isNarrow(call)));
    }
    return doubts;
  }

  /** The doubtful parts of an expression. */
  List<ExprNodeDesc> calls(ExprNodeDesc expression, boolean filters) {
    List<ExprNodeDesc> found = new ArrayList<>();
    collect(expression, filters, true, found);
    return found;
  }

  /**
   * {@code always} is whether row-by-row code is sure to evaluate this part too. It skips a later
   * argument once it knows the result, and a function may fail on the rows that it is spared.
   */
  private void collect(
      ExprNodeDesc part, boolean filters, boolean always, List<ExprNodeDesc> found) {
    if (part instanceof ExprNodeFieldDesc) {
      found.add(part);
    } else if (part instanceof ExprNodeGenericFuncDesc) {
      ExprNodeGenericFuncDesc call = (ExprNodeGenericFuncDesc) part;
      if (KEPT.equals(call.getFuncText())) {
        return;
      }
      if (!isPlumbing(call)
          && !proven.isEqualBothWays(Signatures.of(call), filters)
          && !isRandom(call)
          && !(always && hasOneImplementation(call))) {
        found.add(call);
      }
    }
    boolean and = filters && FunctionRegistry.isOpAnd(part);
    boolean first = true;
    for (ExprNodeDesc argument : Operators.arguments(part)) {
      // A vectorized filter also tries each condition only on the rows that the last one left.
      collect(
          argument,
          and || (filters && FunctionRegistry.isOpOr(part)),
          always && (first || and || isPlumbing(part)),
          found);
      first = false;
    }
  }

  /** Whether Hive's vectorizer would hand this call to its row-by-row code. */
  public boolean hasOneImplementation(ExprNodeGenericFuncDesc call) {
    List<ExprNodeDesc> arguments = Operators.arguments(call);
    if (!arguments.stream().allMatch(RowByRow::isCarried)
        || Signatures.of(call).matches(".*'(huge|null|char).*")) {
      return false;
    }
    List<String> names = new ArrayList<>();
    List<TypeInfo> types = new ArrayList<>();
    ExprNodeDesc alone =
        Expressions.withArguments(
            call,
            argument -> {
              if (argument instanceof ExprNodeConstantDesc) {
                return argument;
              }
              String name = "c" + names.size();
              names.add(name);
              types.add(argument.getTypeInfo());
              return new ExprNodeColumnDesc(argument.getTypeInfo(), name, "", false);
            });
    VectorizationContext context =
        new VectorizationContext(
            "joinpilot",
            names,
            types,
            Collections.nCopies(names.size(), DataTypePhysicalVariation.NONE),
            conf);
    try {
      return RowByRow.canKeep(alone)
          && context.getVectorExpression(alone.clone()) instanceof VectorUDFAdaptor
          && !(call.getTypeString().equals("boolean") && hasOwnFilter(alone, context));
    } catch (HiveException | RuntimeException notVectorized) {
      return false;
    }
  }

  /** Some functions, such as LIKE, have a vectorized form only as a filter. */
  private static boolean hasOwnFilter(ExprNodeDesc call, VectorizationContext context)
      throws HiveException {
    VectorExpression[] parts =
        context
            .getVectorExpression(call.clone(), VectorExpressionDescriptor.Mode.FILTER)
            .getChildExpressions();
    return parts == null || parts.length != 1 || !(parts[0] instanceof VectorUDFAdaptor);
  }

  /** It has no value of Hive's own plan to keep. */
  private static boolean isRandom(ExprNodeGenericFuncDesc call) {
    return call.getChildren().isEmpty()
        && Functions.name(call.getGenericUDF()).matches("rand|uuid");
  }

  /** What Hive or JoinPilot adds to a plan: a runtime filter, a salt or the guard. */
  static boolean isPlumbing(ExprNodeDesc call) {
    return Expressions.function(call)
            .filter(function -> function.getClass().getName().startsWith("io.joinpilot.hive."))
            .isPresent()
        || Operators.arguments(call).stream()
            .anyMatch(
                part ->
                    part instanceof ExprNodeDynamicValueDesc
                        || part instanceof ExprNodeDynamicListDesc);
  }

  static boolean isNarrow(ExprNodeDesc value) {
    return Arrays.asList("tinyint", "smallint", "int", "float").contains(value.getTypeString());
  }
}
