package io.joinpilot.rewrite.filter;

import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.read.LiveGraph;
import io.joinpilot.hive.read.PlanGraph;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;

/** The way from a table's scan to a join's input. */
final class ScanPath {
  /** Past any other, such as a LIMIT or a window, a missing row would change the others. */
  private static final List<String> ROW_BY_ROW = Arrays.asList("TS", "FIL", "SEL", "RS");

  private ScanPath() {}

  /**
   * Whether the scan may lose rows by a column of the join's key, with no change but that the join
   * gets none with those values.
   */
  static boolean feedsOnly(PlanGraph graph, Operator<?> scan, Operator<?> feeder) {
    Operator<?> operator = scan;
    while (!operator.equals(feeder)) {
      List<Operator<?>> readers = readers(graph, operator);
      if (readers.size() != 1 || !keepsKeysApart(operator)) {
        return false;
      }
      operator = readers.get(0);
    }
    return true;
  }

  private static List<Operator<?>> readers(PlanGraph graph, Operator<?> operator) {
    List<Operator<?>> readers = Operators.children(operator);
    if (readers.size() > 1 && graph instanceof LiveGraph) {
      readers.removeIf(ScanPath::onlyPrunes);
    }
    // MapReduce's plan is cut at each shuffle, and at each file between two jobs.
    boolean isCut =
        readers.isEmpty()
            || (readers.size() == 1 && readers.get(0).getConf() instanceof FileSinkDesc);
    return isCut
        ? graph.operators().stream()
            .filter(later -> !readers.contains(later) && graph.upstream(later).contains(operator))
            .collect(toList())
        : readers;
  }

  /** The column is one of the keys of any GROUP BY on the way, or it would not have been traced. */
  private static boolean keepsKeysApart(Operator<?> operator) {
    Object desc = operator.getConf();
    return ROW_BY_ROW.contains(operator.getName())
        || Operators.isJoin(operator)
        || (desc instanceof GroupByDesc && !((GroupByDesc) desc).isGroupingSetsPresent());
  }

  /** A branch that collects keys for another scan ends in no file. */
  private static boolean onlyPrunes(Operator<?> branch) {
    return Operators.from(Collections.singletonList(branch)).stream()
        .noneMatch(operator -> operator.getConf() instanceof FileSinkDesc);
  }
}
