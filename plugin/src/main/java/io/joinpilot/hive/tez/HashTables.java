package io.joinpilot.hive.tez;

import io.joinpilot.decide.Load;
import io.joinpilot.decide.MapJoinOption;
import io.joinpilot.hive.ConfSwitch;
import io.joinpilot.hive.JoinInput;
import io.joinpilot.hive.LiveGraph;
import io.joinpilot.hive.Operators;
import io.joinpilot.hive.Settled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.MapJoinOperator;
import org.apache.hadoop.hive.ql.exec.MemoryMonitorInfo;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.TezWork;

/** The hash tables of one statement, and what Hive's later steps must know of ours. */
final class HashTables {
  private final long budget;
  private final List<Load> all = new ArrayList<>();
  private final Map<Object, Long> ours = new HashMap<>();

  private boolean oursIncludeOuter;

  HashTables(long budget) {
    this.budget = budget;
  }

  /** Returns the load of the vertex that makes this join's output. */
  Load add(Operator<?> converted, Settled settled) {
    if (!(converted instanceof MapJoinOperator)) {
      boolean sharesVertex = Operators.parents(converted).stream().noneMatch(Operators::isShuffle);
      return sharesVertex
          ? settled.site.inputs().stream().map(JoinInput::load).reduce(Load.NONE, Load::and)
          : settled.decision.crowdedBy;
    }
    MapJoinDesc desc = ((MapJoinOperator) converted).getConf();
    MapJoinOption mapJoin = new MapJoinOption(settled.site, desc.getPosBigTable());
    boolean partitioned = desc.isBucketMapJoin() || desc.isDynamicPartitionHashJoin();
    int parts = partitioned ? Math.max(1, converted.getOpTraits().getNumBuckets()) : 1;
    Load own = Load.of(mapJoin.hashedInputs(), parts, settled.isBroadcast());
    all.add(own);
    if (settled.isBroadcast()) {
      // Hive keeps the threshold and size that it was shown, and limits merging and LLAP by them.
      MemoryMonitorInfo monitor = desc.getMemoryMonitorInfo();
      monitor.setNoConditionalTaskSize(budget);
      monitor.setAdjustedNoConditionalTaskSize(budget);
      desc.setInMemoryDataSize((long) own.bytes());
      oursIncludeOuter |= !desc.isNoOuterJoin();
      ours.put(LiveGraph.identityOnTez(converted), (long) own.bytes());
    }
    return desc.isDynamicPartitionHashJoin()
        ? own
        : settled.site.inputs().get(desc.getPosBigTable()).load().and(own);
  }

  /**
   * Sets up the rest of planning for our map joins. Shared-work merging puts the hash tables of
   * several vertices into one, and not all of its steps check their size. It is safe when all of
   * the statement's tables fit together.
   */
  void protect(ConfSwitch settings) {
    if (ours.isEmpty()) {
      return;
    }
    if (all.stream().mapToDouble(Load::bytes).sum() > budget) {
      settings.set("hive.optimize.shared.work", false);
    }
    // HIVE-28532: joins of different types would share one hash table.
    settings.set("hive.optimize.shared.work.mapjoin.cache.reuse", false);
    if (oursIncludeOuter) {
      // HIVE-29598: an unmatched row would keep what an expression left in a reused column.
      settings.set("hive.vectorized.reuse.scratch.columns", false);
    }
  }

  /**
   * Tez gives its sort and fetch buffers whatever heap a vertex does not reserve. Hive reserves its
   * threshold for a vertex with a map join, and ours may be larger.
   */
  void reserveMemory(List<Task<?>> roots, long threshold) {
    for (Task<?> task : Operators.tasks(roots)) {
      if (task.getWork() instanceof TezWork) {
        for (BaseWork vertex : ((TezWork) task.getWork()).getAllWork()) {
          long[] tables =
              TezPlan.operators(vertex).stream()
                  .filter(MapJoinOperator.class::isInstance)
                  .mapToLong(join -> ours.getOrDefault(LiveGraph.identityOnTez(join), 0L))
                  .toArray();
          if (tables.length > 0) {
            vertex.setReservedMemoryMB(
                (int) (Math.max(threshold, Arrays.stream(tables).sum()) >> 20));
          }
        }
      }
    }
  }
}
