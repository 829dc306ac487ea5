package io.joinpilot.hive.mr;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.read.Compiled;
import io.joinpilot.hive.read.StageIds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.plan.MapredWork;

/**
 * Takes back the numbers that Hive has given out since the point where it would have run its
 * physical optimizer, so that stages and operators are numbered as they are without us.
 */
final class Numbering {
  private Numbering() {}

  /** Returns the tasks that are to be numbered again afterwards: the DDL of a new table. */
  static List<Task<?>> rewind(Compiled compiled) {
    Map<String, Task<?>> ddl = new HashMap<>();
    List<Operator<?>> operators = new ArrayList<>();
    for (Task<?> task : Operators.tasks(compiled.roots)) {
      if (task.getName().equals("DDL")) {
        ddl.put(task.getId(), task);
      } else if (task.getWork() instanceof MapredWork) {
        operators.addAll(MapReduceJoin.operators(task));
      }
    }
    // EXPLAIN has made a task for itself, and an operator for the fetch. EXPLAIN ANALYZE finds each
    // operator's count by the number that it had in the run.
    if (!operators.isEmpty() && compiled.explain.map(e -> e.getFetchTask() != null).orElse(false)) {
      HiveApi.takeBackOperatorId(operators.get(0).getCompilationOpContext());
    }
    int next = StageIds.take() - (compiled.explain.isPresent() ? 1 : 0);
    List<Task<?>> numberedLast = new ArrayList<>();
    while (ddl.containsKey(StageIds.name(next - 1))) {
      numberedLast.add(0, ddl.get(StageIds.name(--next)));
    }
    StageIds.continueFrom(next);
    return numberedLast;
  }
}
