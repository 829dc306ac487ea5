package io.joinpilot.hive.expr;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.Functions;
import io.joinpilot.hive.compat.Operators;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPTrue;

/**
 * A vectorized filter drops a row at the first condition that is NULL. Row by row, AND goes on to
 * the next, whose function may fail on that row. A filter takes NULL as false, so it keeps the same
 * rows if it stops there too.
 */
public final class NullConditions {
  private NullConditions() {}

  /** In the filters of a finished plan that run row by row. */
  public static void stopAtThem(List<Task<?>> roots, HiveConf conf) {
    Doubts doubts = new Doubts(conf);
    for (Chain chain : Chain.of(roots)) {
      for (Operator<?> operator : chain.operators) {
        Operands.replace(
            operator,
            each ->
                Operands.filters(operator, each)
                        && !chain.vectorizes(operator, each)
                        // A seeded rand() must be drawn for the same rows, and its task runs as in
                        // Hive's plan.
                        && Functions.areRepeatable(Collections.singletonList(each))
                    ? stopping(each, doubts)
                    : each);
      }
    }
  }

  private static ExprNodeDesc stopping(ExprNodeDesc condition, Doubts doubts) {
    boolean and = FunctionRegistry.isOpAnd(condition);
    if (!and && !FunctionRegistry.isOpOr(condition)) {
      return condition;
    }
    List<ExprNodeDesc> parts = Operators.arguments(condition);
    return Expressions.withArguments(
        condition,
        part ->
            and
                    && !Signatures.of(part).matches("(not)?null .*")
                    && parts.subList(parts.indexOf(part) + 1, parts.size()).stream()
                        .anyMatch(later -> mayFail(later, doubts))
                ? Expressions.condition(new GenericUDFOPTrue(), stopping(part, doubts))
                : stopping(part, doubts));
  }

  private static boolean mayFail(ExprNodeDesc condition, Doubts doubts) {
    return doubts.hasUnprovenCall(condition)
        || Expressions.functions(Collections.singletonList(condition)).stream()
            .anyMatch(AsVectorized.class::isInstance);
  }
}
