package io.joinpilot.hive.read;

import io.joinpilot.hive.compat.HiveApi;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.plan.ExplainWork;

/** What analysis produced: the statement's tasks, which EXPLAIN keeps inside a task of its own. */
public final class Compiled {
  public final Optional<ExplainWork> explain;

  /** The list that Hive goes on to use, not a copy. */
  public final List<Task<?>> roots;

  public Compiled(List<Task<?>> rootTasks) {
    Object work = rootTasks.size() == 1 ? rootTasks.get(0).getWork() : null;
    explain = work instanceof ExplainWork ? Optional.of((ExplainWork) work) : Optional.empty();
    roots = explain.map(HiveApi::rootTasks).orElse(rootTasks);
  }
}
