package io.joinpilot.hive.expr;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.Operators;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;

/** The operators with which Hive gathers column statistics during an insert. They make no rows. */
final class ColumnStatsSteps {
  private ColumnStatsSteps() {}

  static boolean include(Operator<?> operator) {
    return isAggregate(operator)
        || (operator.getConf() instanceof SelectDesc
            && (areAggregates(Operators.children(operator))
                || areAggregates(Operators.parents(operator))));
  }

  private static boolean areAggregates(List<Operator<?>> operators) {
    return operators.size() == 1 && isAggregate(operators.get(0));
  }

  private static boolean isAggregate(Operator<?> operator) {
    return operator.getConf() instanceof GroupByDesc
        && HiveApi.aggregators((GroupByDesc) operator.getConf()).stream()
            .anyMatch(call -> call.getGenericUDAFName().matches("compute_(stats|bit_vector.*)"));
  }
}
