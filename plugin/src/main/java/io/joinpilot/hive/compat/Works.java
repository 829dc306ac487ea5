package io.joinpilot.hive.compat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.MapredLocalWork;
import org.apache.hadoop.hive.ql.plan.MapredWork;
import org.apache.hadoop.hive.ql.plan.MergeJoinWork;
import org.apache.hadoop.hive.ql.plan.TezWork;
import org.apache.hadoop.hive.ql.plan.UnionWork;

/** The parts of a finished plan that each run as one chain of operators, vectorized or not. */
public final class Works {
  private Works() {}

  /** A sort-merge join's vertex has one part for each input. */
  public static List<BaseWork> parts(BaseWork vertex) {
    List<BaseWork> parts = new ArrayList<>();
    if (vertex instanceof MergeJoinWork) {
      parts.add(((MergeJoinWork) vertex).getMainWork());
      parts.addAll(((MergeJoinWork) vertex).getBaseWorkList());
    } else {
      parts.add(vertex);
    }
    return parts;
  }

  public static List<Operator<?>> roots(BaseWork part) {
    return part instanceof UnionWork
        ? Collections.emptyList()
        : Operators.copy(part.getAllRootOperators());
  }

  /** Every vertex, and each side of every MapReduce job. */
  public static List<BaseWork> all(List<Task<?>> roots) {
    List<BaseWork> all = new ArrayList<>();
    Operators.tasks(roots).forEach(task -> all.addAll(of(task)));
    return all;
  }

  public static List<BaseWork> of(Task<?> stage) {
    Object work = stage.getWork();
    if (work instanceof MapredWork) {
      MapredWork job = (MapredWork) work;
      return Operators.copy(Arrays.asList(job.getMapWork(), job.getReduceWork()));
    }
    return work instanceof TezWork ? ((TezWork) work).getAllWork() : Collections.emptyList();
  }

  /** The job of a conditional's branch, which may begin with a local task. */
  public static Task<?> job(Task<?> branch) {
    return branch.getWork() instanceof MapredLocalWork ? branch.getChildTasks().get(0) : branch;
  }
}
