package io.joinpilot.hive.tez;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Works;
import io.joinpilot.hive.read.PlannedJoin;
import io.joinpilot.hive.read.Stages;
import io.joinpilot.join.Strategy;
import io.joinpilot.join.Words;
import io.joinpilot.log.RunRecord;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.tez.TezTask;
import org.apache.hadoop.hive.ql.plan.CommonMergeJoinDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.tez.common.counters.CounterGroup;
import org.apache.tez.common.counters.TezCounter;
import org.jspecify.annotations.Nullable;

/**
 * A join in a Tez plan. After a union it has a copy in each branch's vertex; the first names it.
 */
final class TezJoin extends PlannedJoin {
  private final TezPlan plan;
  private final List<Operator<?>> copies;

  TezJoin(TezPlan plan, List<Operator<?>> copies) {
    this(plan, copies, strategy(plan, copies.get(0)));
  }

  private TezJoin(TezPlan plan, List<Operator<?>> copies, Strategy strategy) {
    super(
        copies.get(0),
        plan.place(copies.get(0)).vertex.getName(),
        strategy,
        hashedBy(copies.get(0), strategy));
    this.plan = plan;
    this.copies = copies;
  }

  private static Strategy strategy(TezPlan plan, Operator<?> join) {
    MapJoinDesc desc = (MapJoinDesc) join.getConf();
    if (desc instanceof CommonMergeJoinDesc) {
      return Works.roots(plan.place(join).part).contains(join)
          ? Strategy.SHUFFLE
          : Strategy.SORT_MERGE_BUCKET;
    }
    if (desc.isDynamicPartitionHashJoin()) {
      return Strategy.PARTITIONED_HASH;
    }
    return desc.isBucketMapJoin() ? Strategy.BUCKET_MAP : Strategy.MAP;
  }

  @Override
  public RunRecord.Join outcome() {
    TezTask task = plan.place(operator).task;
    RunRecord.Join outcome = new RunRecord.Join();
    if (Stages.ran(task)) {
      outcome.stage = stage;
      outcome.strategy = Words.of(strategy);
    }
    String failure = HiveApi.failure(task).map(Throwable::toString).orElse("");
    outcome.cutOff = guards().anyMatch(guard -> guard.isNamedIn(failure));
    // The other tables of its vertex are not to blame for one that was cut off.
    outcome.outOfMemory =
        !hashed.isEmpty()
            && tellsOfMemoryFailure(failure)
            && !BudgetMonitor.anyIsNamedIn(failure)
            && copies.stream()
                .map(copy -> "Vertex failed, vertexName=" + plan.place(copy).vertex.getName() + ",")
                .anyMatch(failure::contains);
    outcome.broadcastFailed = outcome.cutOff || outcome.outOfMemory;
    for (List<Operator<?>> feeders : plan.inputs(operator)) {
      RunRecord.Input input = new RunRecord.Input();
      input.broadcast = Stages.ran(task) && hashed.contains(outcome.inputs.size());
      input.rows = failure.isEmpty() ? rows(task, feeders) : null;
      input.partial = input.rows != null && !countsAllRows(plan, feeders);
      outcome.inputs.add(input);
    }
    outcome.outputRows =
        failure.isEmpty() && countsAllRows(plan, copies) ? rows(task, copies) : null;
    if (outcome.inputs.stream().anyMatch(input -> input.rows != null) && stoppedEarly(task)) {
      outcome.inputs.forEach(input -> input.partial |= !input.broadcast);
    }
    return outcome;
  }

  @Override
  public void describeTasks(RunRecord.Join outcome, Configuration conf) {
    outcome.tasks = outcome.stage == null ? null : TezTimes.tasks(stage);
  }

  /** If any hash table of a vertex is empty, its tasks may stop reading what they stream. */
  private boolean stoppedEarly(TezTask task) {
    for (Operator<?> join : TezPlan.operators(plan.place(operator).vertex)) {
      if (!hashed.isEmpty() && Operators.isMapJoin(join)) {
        for (int position : hashedBy(join, Strategy.MAP)) {
          if (Long.valueOf(0).equals(rows(task, plan.inputs(join).get(position)))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  @Override
  public List<Operator<?>> copies() {
    return copies;
  }

  @Override
  public boolean isGuarded() {
    return guards().findAny().isPresent();
  }

  private Stream<BudgetMonitor> guards() {
    return copies.stream()
        .map(copy -> ((MapJoinDesc) copy.getConf()).getMemoryMonitorInfo())
        .filter(BudgetMonitor.class::isInstance)
        .map(BudgetMonitor.class::cast);
  }

  private @Nullable Long rows(TezTask task, List<Operator<?>> feeders) {
    if (task.getTezCounters() == null || feeders.isEmpty()) {
      return null;
    }
    CounterGroup counters = task.getTezCounters().getGroup("HIVE");
    long rows = 0;
    // The copies of an operator in the branches of a union share one counter.
    Set<String> names = new HashSet<>();
    for (Operator<?> feeder : feeders) {
      boolean counts = !feeder.getName().equals("DUMMY_STORE");
      names.add(rowCounter(counts ? withoutCopies(feeder) : Operators.parents(feeder).get(0)));
    }
    for (String name : names) {
      TezCounter counter = counters.findCounter(name, false);
      if (counter == null) {
        return null;
      }
      rows += counter.getValue();
    }
    return rows;
  }
}
