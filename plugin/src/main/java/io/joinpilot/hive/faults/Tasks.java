package io.joinpilot.hive.faults;

import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.hive.compat.Operators;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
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
  static boolean scanNoPartition(InputShape input) {
    return !input.scans.isEmpty()
        && input.scans.stream()
            .allMatch(scan -> scan.table.isPartitioned() && scan.partitions().isEmpty());
  }

  /**
   * One task may now get the rows that Hive's own plan shares among many. The statement's limit
   * stays.
   */
  static void letOneWriteAllPartitions(SteeredPlan plan) {
    int ofStatement = plan.settings.conf.getInt("hive.exec.max.dynamic.partitions", 0);
    List<Operator<?>> joins = plan.operators.stream().filter(Operators::isJoin).collect(toList());
    Operators.untilShuffle(joins, Operators::children).stream()
        .map(Operator::getConf)
        .filter(FileSinkDesc.class::isInstance)
        .map(sink -> ((FileSinkDesc) sink).getDynPartCtx())
        .filter(
            partitions -> partitions != null && partitions.getMaxPartitionsPerNode() < ofStatement)
        .forEach(partitions -> partitions.setMaxPartitionsPerNode(ofStatement));
  }

  /**
   * Once a LIMIT has its rows, Hive 4 skips the vertex's later tasks in that container or daemon,
   * whatever else they feed. A LIMIT that is applied again after its shuffle only saves work, so it
   * can be lifted.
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
