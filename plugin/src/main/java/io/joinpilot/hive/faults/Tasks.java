package io.joinpilot.hive.faults;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.hive.compat.JoinTypes;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.join.JoinType;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.LimitDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;

/** Shapes and remedies for the faults that depend on which tasks run the steps after a join. */
final class Tasks {
  private Tasks() {}

  /**
   * Some steps must run even with no rows: they give a ROLLUP's total, or an overwrite's empty
   * base.
   */
  static boolean scanNoPartition(StreamShape stream) {
    return !stream.input.scans.isEmpty()
        && stream.input.scans.stream()
            .allMatch(scan -> scan.table.isPartitioned() && scan.partitions().isEmpty());
  }

  /**
   * Tez's cartesian edge starts a task for each pair of the two sides' parts. So none sees the
   * whole of a side, and none runs if a side is empty.
   */
  static boolean mustSeeBothSidesWhole(SteeredPlan plan) {
    return plan.shuffleJoins()
        .filter(plan.ourShuffles::contains)
        .filter(
            join ->
                HiveApi.keyCols((ReduceSinkDesc) Operators.parents(join).get(0).getConf())
                    .isEmpty())
        .anyMatch(
            join ->
                Arrays.stream(((JoinDesc) join.getConf()).getConds())
                        .map(JoinTypes::of)
                        .anyMatch(type -> type == JoinType.SEMI || type == JoinType.ANTI)
                    || Operators.untilShuffle(Collections.singletonList(join), Operators::children)
                        .stream()
                        .anyMatch(Tasks::actsWithoutRows));
  }

  private static boolean actsWithoutRows(Operator<?> step) {
    Object desc = step.getConf();
    return (desc instanceof GroupByDesc && ((GroupByDesc) desc).isGroupingSetsPresent())
        || (desc instanceof FileSinkDesc && ((FileSinkDesc) desc).getInsertOverwrite());
  }

  /**
   * Once a LIMIT has its rows, Hive 4 skips the vertex's later tasks in that container or daemon,
   * whatever else they feed. A LIMIT that is applied again after a shuffle with no key only saves
   * work, so it can be lifted.
   */
  static void liftLimitsBesideOtherBranches(SteeredPlan plan) {
    for (Operator<?> limit : plan.operators) {
      if (limit.getConf() instanceof LimitDesc
          && HiveFeatures.skipsTasksAfterALimit()
          && isAppliedAgain(limit, plan)
          && hasBranchBeside(limit)) {
        ((LimitDesc) limit.getConf()).setLimit(Integer.MAX_VALUE);
      }
    }
  }

  private static boolean isAppliedAgain(Operator<?> limit, SteeredPlan plan) {
    LimitDesc first = (LimitDesc) limit.getConf();
    Object next = limit.getNumChild() == 1 ? afterSelects(Operators.children(limit).get(0)) : null;
    return offset(first) == 0
        && next instanceof ReduceSinkDesc
        && HiveApi.keyCols((ReduceSinkDesc) next).isEmpty()
        && plan.reducers.stream()
            .filter(vertex -> vertex.getName().equals(((ReduceSinkDesc) next).getOutputName()))
            .map(vertex -> afterSelects(vertex.getReducer()))
            .anyMatch(
                last ->
                    last instanceof LimitDesc
                        && offset((LimitDesc) last) + ((LimitDesc) last).getLimit()
                            <= first.getLimit());
  }

  private static long offset(LimitDesc limit) {
    return limit.getOffset() == null ? 0 : limit.getOffset();
  }

  /** The descriptor of the first step from here on that does more than select. */
  private static Object afterSelects(Operator<?> step) {
    return step.getConf() instanceof SelectDesc && step.getNumChild() == 1
        ? afterSelects(Operators.children(step).get(0))
        : step.getConf();
  }

  private static boolean hasBranchBeside(Operator<?> limit) {
    List<Operator<?>> own = Collections.singletonList(limit);
    List<Operator<?>> vertex = Operators.from(Operators.reach(own, Operators::parents));
    vertex.removeAll(Operators.from(own));
    return vertex.stream().anyMatch(step -> step.getNumChild() == 0);
  }
}
