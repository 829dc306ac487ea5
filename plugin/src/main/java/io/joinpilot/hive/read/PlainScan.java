package io.joinpilot.hive.read;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.table.TableRead;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.ColumnInfo;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;

/** An input that only filters and projects one table, so any job could compute it. */
final class PlainScan {
  private PlainScan() {}

  /** The operators run from the input's last back to its first. */
  static boolean isIn(List<Operator<?>> operators, PlanGraph graph) {
    List<TableRead> reads = graph.tables(operators);
    return reads.size() == 1
        && reads.get(0).canBeAnalyzed()
        && declaresItsColumns(operators.get(0))
        && operators.stream().allMatch(PlainScan::isPlain)
        && operators.stream().noneMatch(graph::isSampled);
  }

  /** A semi join's GROUP BY only drops duplicates. */
  private static boolean isPlain(Operator<?> operator) {
    Object desc = operator.getConf();
    return operator.getNumChild() == 1
        && (desc instanceof GroupByDesc
            ? HiveApi.aggregators((GroupByDesc) desc).isEmpty()
            : operator.getName().matches("TS|FIL|SEL"));
  }

  /** A scan or a filter passes on columns that its schema leaves out. */
  private static boolean declaresItsColumns(Operator<?> operator) {
    Object desc = operator.getConf();
    if (!(desc instanceof GroupByDesc
        || (desc instanceof SelectDesc && !((SelectDesc) desc).isSelStarNoCompute()))) {
      // Beside a sort-merge join, an operator may have no schema at all.
      return false;
    }
    List<ColumnInfo> columns = HiveApi.columns(operator);
    return !columns.isEmpty()
        && columns.stream().noneMatch(column -> column.getTypeName().matches("void|.*<.*"));
  }
}
