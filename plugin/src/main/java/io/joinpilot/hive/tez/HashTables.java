package io.joinpilot.hive.tez;

import static java.util.stream.Collectors.toList;

import io.joinpilot.decide.BudgetShares;
import io.joinpilot.decide.Candidate;
import io.joinpilot.decide.HashTableLoad;
import io.joinpilot.decide.MapJoinOption;
import io.joinpilot.hive.compat.ConfSwitch;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.TaskHeap;
import io.joinpilot.hive.faults.SteeredPlan;
import io.joinpilot.hive.read.JoinInput;
import io.joinpilot.hive.read.LiveGraph;
import io.joinpilot.hive.read.PlannedJoin;
import io.joinpilot.hive.steer.DecidedJoin;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.join.Engine;
import io.joinpilot.join.Strategy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.MapJoinOperator;
import org.apache.hadoop.hive.ql.exec.MemoryMonitorInfo;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;

/** The hash tables of one statement, and what Hive's later steps must know of ours. */
final class HashTables {
  private static final String WRITE_BUFFER = "hive.mapjoin.optimized.hashtable.wbsize";
  private static final String RESERVED_SHARE = "hive.tez.task.scale.memory.reserve.fraction";

  private static final double USUALLY_RESERVED = 0.3;

  /** Of the heap, for the vertex's other operators. */
  private static final double OPERATORS_SHARE = 0.2;

  /** Tez reserves up to a tenth more, and its buffers need the rest. */
  private static final double MOST_RESERVED = 0.7;

  private final long budget;
  private final Map<Object, List<Candidate>> hashedInputs = new HashMap<>();
  private final Map<Object, HashTableLoad> byJoin = new HashMap<>();

  private final Map<Object, Map<Integer, Long>> keyCounts = new HashMap<>();

  HashTables(long budget) {
    this.budget = budget;
  }

  /** Returns the load of the vertex that makes this join's output. */
  HashTableLoad add(Operator<?> converted, DecidedJoin decided) {
    if (!(converted instanceof MapJoinOperator)) {
      boolean sharesVertex = Operators.parents(converted).stream().noneMatch(Operators::isShuffle);
      return sharesVertex
          ? decided.site.inputs().stream()
              .map(JoinInput::load)
              .reduce(HashTableLoad.NONE, HashTableLoad::and)
          : decided.decision.crowdedBy;
    }
    MapJoinDesc desc = ((MapJoinOperator) converted).getConf();
    MapJoinOption mapJoin = new MapJoinOption(decided.site, desc.getPosBigTable());
    boolean partitioned = desc.isBucketMapJoin() || desc.isDynamicPartitionHashJoin();
    int parts = partitioned ? Math.max(1, converted.getOpTraits().getNumBuckets()) : 1;
    HashTableLoad own =
        decided.isBroadcast()
            ? HashTableLoad.ours(mapJoin.hashedInputs(), budget)
            : HashTableLoad.hives(mapJoin.hashedInputs(), parts, budget);
    byJoin.put(LiveGraph.identityOnTez(converted), own);
    hashedInputs.put(LiveGraph.identityOnTez(converted), mapJoin.hashedInputs());
    if (decided.steers()) {
      Map<Integer, Long> keys = new HashMap<>();
      for (int position : PlannedJoin.hashedBy(converted, Strategy.MAP)) {
        decided.site.inputs().get(position).rows().ifPresent(rows -> keys.put(position, rows));
      }
      keyCounts.put(LiveGraph.identityOnTez(converted), keys);
    }
    if (decided.isBroadcast()) {
      // Hive keeps the threshold and size that it was shown, and limits merging and LLAP by them.
      MemoryMonitorInfo monitor = desc.getMemoryMonitorInfo();
      monitor.setNoConditionalTaskSize(budget);
      monitor.setAdjustedNoConditionalTaskSize(budget);
      desc.setInMemoryDataSize((long) own.bytes());
    }
    return desc.isDynamicPartitionHashJoin()
        ? own
        : decided.site.inputs().get(desc.getPosBigTable()).load().and(own);
  }

  /**
   * Sets up the rest of planning for our map joins. Shared-work merging puts the hash tables of
   * several vertices into one, and not all of its steps check their size. It is safe when all of
   * the statement's tables fit together.
   */
  void protect(ConfSwitch settings, boolean canGuard) {
    Collection<HashTableLoad> all = byJoin.values();
    if (all.stream().anyMatch(HashTableLoad::holdsOurs)
        && all.stream().mapToDouble(load -> canGuard ? load.bytes() : load.maxBytes()).sum()
            > (double) budget) {
      settings.set(HiveKeys.SHARED_WORK, false);
    }
  }

  /** Gives each of our hash tables a limit. */
  void guard(List<BaseWork> vertices, ConfSwitch settings) {
    double smallest = Double.POSITIVE_INFINITY;
    int guards = 0;
    for (BaseWork vertex : vertices) {
      List<Operator<?>> joins = mapJoins(vertex);
      List<HashTableLoad> loads = joins.stream().map(this::load).collect(toList());
      List<Double> limits =
          loads.stream().anyMatch(HashTableLoad::holdsOurs)
              ? BudgetShares.of(loads, budget)
              : Collections.emptyList();
      for (int index = 0; index < limits.size(); index++) {
        Operator<?> join = joins.get(index);
        if (load(join).holdsOurs()) {
          double limit =
              BudgetShares.ofEachInput(
                  hashedInputs.getOrDefault(LiveGraph.identityOnTez(join), new ArrayList<>()),
                  limits.get(index));
          MapJoinDesc desc = (MapJoinDesc) join.getConf();
          desc.setMemoryMonitorInfo(
              new BudgetMonitor(
                  desc.getMemoryMonitorInfo(), (long) limit, desc.getConds().length, ++guards));
          smallest = Math.min(smallest, limit);
        }
      }
    }
    if (guards > 0) {
      // A table's size counts whole write buffers, so these must be small beside its limit.
      long usual = settings.conf.getLong(WRITE_BUFFER, Long.MAX_VALUE);
      settings.set(WRITE_BUFFER, Math.min(usual, BudgetMonitor.writeBufferFor((long) smallest)));
    }
  }

  private static List<Operator<?>> mapJoins(BaseWork vertex) {
    return TezPlan.operators(vertex).stream().filter(Operators::isMapJoin).collect(toList());
  }

  private HashTableLoad load(Operator<?> join) {
    return byJoin.getOrDefault(LiveGraph.identityOnTez(join), HashTableLoad.NONE);
  }

  /** Tells the remedies which of a plan's map joins we steered. */
  SteeredPlan describe(List<Operator<?>> operators, List<TableRead> scans, ConfSwitch settings) {
    SteeredPlan plan = new SteeredPlan(operators, scans, settings);
    for (Operator<?> join : operators) {
      Map<Integer, Long> keys =
          Operators.isMapJoin(join) ? keyCounts.get(LiveGraph.identityOnTez(join)) : null;
      if (keys != null) {
        plan.ourMapJoins.put(join, keys);
      }
    }
    return plan;
  }

  /**
   * Tez gives its sort and fetch buffers all of the heap that a vertex does not reserve. Hive takes
   * a vertex's own figure, in megabytes, for bytes; so only the share in this setting has an
   * effect.
   */
  void reserveMemory(List<BaseWork> vertices, Configuration conf, ConfSwitch settings) {
    double largest = 0;
    for (BaseWork vertex : vertices) {
      double bytes =
          mapJoins(vertex).stream()
              .map(this::load)
              .filter(HashTableLoad::holdsOurs)
              .mapToDouble(HashTableLoad::bytes)
              .sum();
      if (bytes > 0) {
        vertex.setReservedMemoryMB(Math.max(1, vertex.getReservedMemoryMB()));
        largest = Math.max(largest, bytes);
      }
    }
    double share = OPERATORS_SHARE + largest / (double) TaskHeap.of(Engine.TEZ, conf);
    if (share > USUALLY_RESERVED && conf.getDouble(RESERVED_SHARE, 0) <= 0) {
      settings.set(RESERVED_SHARE, Math.min(MOST_RESERVED, share));
    }
  }
}
