package io.joinpilot.hive.expr;

import static java.util.stream.Collectors.joining;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.Functions;
import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.hive.compat.Operators;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedUDAFs;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeFieldDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.LimitDesc;
import org.apache.hadoop.hive.ql.plan.PTFDesc;
import org.apache.hadoop.hive.ql.plan.ptf.PTFExpressionDef;
import org.apache.hadoop.hive.ql.plan.ptf.WindowFunctionDef;
import org.apache.hadoop.hive.ql.plan.ptf.WindowTableFunctionDef;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFStruct;
import org.apache.hive.common.util.AnnotationUtils;

/** Finds what is not proven to give the same results vectorized and row by row. */
public final class Doubts {
  /** In place of a function's name, it marks a form of ours that means the same either way. */
  static final String KEPT = "joinpilot_kept";

  private final HiveConf conf;
  private final ProvenCalls proven;
  private final boolean defaultsToUtf8;

  public Doubts(HiveConf conf) {
    this.conf = conf;
    this.proven = new ProvenCalls(conf);
    defaultsToUtf8 = HiveFeatures.defaultsToUtf8(conf);
  }

  public boolean anyIn(Operator<?> operator) {
    return !ofItself(operator).isEmpty()
        || Operands.of(operator).stream()
            .anyMatch(each -> !calls(each, Operands.filters(operator, each)).isEmpty());
  }

  /** Whether any part of a value may come out otherwise in vectorized code. */
  public boolean anyIn(ExprNodeDesc value) {
    return !calls(value, false).isEmpty();
  }

  /**
   * Whether a filter's condition has a call that is not on the proven list, even one with a single
   * code.
   */
  boolean hasUnprovenCall(ExprNodeDesc condition) {
    List<ExprNodeDesc> found = new ArrayList<>();
    collect(condition, true, false, found);
    return !found.isEmpty();
  }

  /**
   * What can be kept only with its whole task: aggregates and windows, apart from their arguments,
   * an offset, and some text.
   */
  List<Doubt> ofItself(Operator<?> operator) {
    List<Doubt> doubts = new ArrayList<>();
    Object desc = operator.getConf();
    if (desc instanceof PTFDesc && ((PTFDesc) desc).forWindowing()) {
      doubts.add(ofWindow((WindowTableFunctionDef) ((PTFDesc) desc).getFuncDef()));
    }
    if (desc instanceof LimitDesc && !HiveFeatures.hasAntiJoins()) {
      // Hive 3.1's vectorized LIMIT moves the rows up by the offset, and keeps their number.
      Optional.ofNullable(((LimitDesc) desc).getOffset())
          .filter(rows -> rows > 0)
          .ifPresent(rows -> doubts.add(new Doubt("OFFSET", "offset ", rows.toString(), false)));
    }
    if (!defaultsToUtf8) {
      doubts.addAll(EncodedText.in(operator));
    }
    List<AggregationDesc> calls =
        desc instanceof GroupByDesc ? HiveApi.aggregators((GroupByDesc) desc) : new ArrayList<>();
    // The range of a runtime filter is no result of the user's.
    if (calls.stream().noneMatch(call -> call.getGenericUDAFName().equals("bloom_filter"))
        && !ColumnStatsSteps.include(operator)) {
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

  /** It stands for the calls in its arguments, partitioning and order too. */
  private Doubt ofWindow(WindowTableFunctionDef window) {
    List<PTFExpressionDef> operands = new ArrayList<>();
    window.getWindowFunctions().forEach(call -> operands.addAll(Operators.copy(call.getArgs())));
    if (window.getPartition() != null) {
      operands.addAll(Operators.copy(window.getPartition().getExpressions()));
    }
    if (window.getOrder() != null) {
      operands.addAll(Operators.copy(window.getOrder().getExpressions()));
    }
    return new Doubt(
        "a window",
        "window ",
        window.getWindowFunctions().stream().map(WindowFunctionDef::getName).collect(joining(" ")),
        operands.stream()
            .flatMap(each -> calls(each.getExprNode(), false).stream())
            .anyMatch(Doubts::isNarrow));
  }

  private static boolean hasVectorizedForm(AggregationDesc call) {
    return AnnotationUtils.getAnnotation(
            call.getGenericUDAFEvaluator().getClass(), VectorizedUDAFs.class)
        != null;
  }

  /** In one of the operator's expressions. */
  List<Doubt> in(Operator<?> operator, ExprNodeDesc expression) {
    return in(operator, expression, Operands.filters(operator, expression));
  }

  /** In a part of one. {@code filters} is whether the part is a filter's condition. */
  List<Doubt> in(Operator<?> operator, ExprNodeDesc expression, boolean filters) {
    boolean inOnFilter = filters && operator.getConf() instanceof JoinDesc;
    List<Doubt> doubts = new ArrayList<>();
    for (ExprNodeDesc call : calls(expression, filters)) {
      String function = Expressions.function(call).map(Functions::className).orElse("");
      String name =
          call instanceof ExprNodeGenericFuncDesc
              ? Functions.sqlName((ExprNodeGenericFuncDesc) call)
              : "a struct's field";
      // The vectorizer turns NOT around a BETWEEN into a NOT BETWEEN.
      String kind = function + Signatures.of(call).replace("'negated", "'boolean");
      doubts.add(new Doubt(name, kind, call.getExprString(), isNarrow(call), inOnFilter));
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
      if (isListOfColumns(call) && proven.isEqualBothWays(Signatures.of(call), filters)) {
        return;
      }
      if (!isPlumbing(call)
          && !proven.isEqualBothWays(Signatures.of(call), filters)
          && !isRandom(call)
          && !(always && Adaptor.runs(call, conf))) {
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

  /** As in {@code (a, b) IN (...)}, which is vectorized as a whole. */
  private static boolean isListOfColumns(ExprNodeGenericFuncDesc call) {
    return FunctionRegistry.isIn(call)
        && Expressions.function(call.getChildren().get(0))
            .filter(GenericUDFStruct.class::isInstance)
            .isPresent()
        && Operators.arguments(call.getChildren().get(0)).stream()
            .allMatch(ExprNodeColumnDesc.class::isInstance);
  }

  /** It has no value of Hive's own plan to keep. */
  private static boolean isRandom(ExprNodeGenericFuncDesc call) {
    return call.getChildren().isEmpty()
        && Functions.name(call.getGenericUDF()).matches("rand|uuid");
  }

  /**
   * What Hive or JoinPilot adds to a plan: a runtime filter, a row's bucket, a remedy, a salt or
   * the guard.
   */
  static boolean isPlumbing(ExprNodeDesc call) {
    return (call instanceof ExprNodeGenericFuncDesc
            && Expressions.ADDED.equals(((ExprNodeGenericFuncDesc) call).getFuncText()))
        || Expressions.function(call).filter(Functions::isOurs).isPresent()
        || Expressions.isDynamic(call)
        || (FunctionRegistry.isOpCast(call)
            && Operators.arguments(call).stream().anyMatch(Expressions::isRowId));
  }

  static boolean isNarrow(ExprNodeDesc value) {
    return Arrays.asList("tinyint", "smallint", "int", "float").contains(value.getTypeString());
  }
}
