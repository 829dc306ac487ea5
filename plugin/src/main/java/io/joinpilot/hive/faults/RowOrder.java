package io.joinpilot.hive.faults;

import io.joinpilot.hive.compat.JoinTypes;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.join.Engine;
import org.apache.hadoop.hive.ql.plan.JoinDesc;

/** Joins whose result in Hive depends on the order in which their rows arrive. */
public final class RowOrder {
  private RowOrder() {}

  /**
   * In a FULL OUTER join, a left row that fails its ON filter upsets the count by which Hive notes
   * the right rows that have met a condition on both sides. And on Tez, Hive 3.1 takes the filter's
   * result for the next key's first row as one of the present key's.
   */
  public static boolean mattersTo(JoinDesc join, Engine engine) {
    return JoinTypes.anyIsFull(join)
        && join.getFilters() != null
        && join.getFilters().values().stream().anyMatch(each -> !Operators.copy(each).isEmpty())
        && (engine == Engine.TEZ || !Operators.copy(join.getResidualFilterExprs()).isEmpty());
  }
}
