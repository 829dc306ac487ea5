package io.joinpilot.hive.mr;

import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Works;
import io.joinpilot.hive.read.PlanGraph;
import io.joinpilot.hive.read.PlannedJoin;
import io.joinpilot.hive.read.Stages;
import io.joinpilot.join.Strategy;
import io.joinpilot.join.Words;
import io.joinpilot.log.RunRecord;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.MapRedStats;
import org.apache.hadoop.hive.ql.QueryDisplay;
import org.apache.hadoop.hive.ql.exec.ConditionalTask;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.MapredLocalWork;
import org.apache.hadoop.hive.ql.plan.MapredWork;
import org.apache.hadoop.hive.ql.plan.SMBJoinDesc;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.mapred.Counters;
import org.jspecify.annotations.Nullable;

/** A join in one MapReduce job. */
public final class MapReduceJoin extends PlannedJoin {
  private static final int LOCAL_TASK_OUT_OF_MEMORY = 3;

  private final Task<?> job;

  /** The local task that builds the job's hash tables, or else the job. */
  private final Task<?> first;

  private final PlanGraph plan;

  private MapReduceJoin(PlanGraph plan, Operator<?> join, Task<?> job, Strategy strategy) {
    super(join, job.getId(), strategy, hashedBy(join, strategy));
    this.plan = plan;
    this.job = job;
    List<Task<?>> before = Operators.copy(job.getParentTasks());
    this.first =
        before.stream().filter(t -> t.getWork() instanceof MapredLocalWork).findFirst().orElse(job);
  }

  static PlannedJoin of(
      PlanGraph plan, Operator<?> join, Task<?> job, Optional<ConditionalTask> chooser) {
    MapReduceJoin plain = new MapReduceJoin(plan, join, job, strategy(join));
    if (!chooser.isPresent()) {
      return plain;
    }
    List<MapReduceJoin> mapJoins = new ArrayList<>();
    Set<Integer> hashed = new TreeSet<>();
    for (Task<?> branch : chooser.get().getListTasks()) {
      Optional<Operator<?>> copy =
          branch.equals(job) ? Optional.empty() : ownJoin(Works.job(branch));
      copy.ifPresent(
          mapJoin ->
              mapJoins.add(new MapReduceJoin(plan, mapJoin, Works.job(branch), strategy(mapJoin))));
    }
    mapJoins.forEach(mapJoin -> hashed.addAll(mapJoin.hashed));
    return new PlannedJoin(join, chooser.get().getId(), Strategy.CONDITIONAL, hashed) {
      @Override
      public List<Operator<?>> copies() {
        return Stream.concat(Stream.of(plain), mapJoins.stream())
            .map(each -> each.operator)
            .collect(toList());
      }

      @Override
      public boolean isGuarded() {
        return mapJoins.stream()
            .anyMatch(branch -> !LocalTaskGuard.markers(branch.first).isEmpty());
      }

      @Override
      public void describeTasks(RunRecord.Join outcome, Configuration conf) {
        plain.describeTasks(outcome, conf);
      }

      @Override
      public Set<Integer> hashedInBranch(String branch) {
        return mapJoins.stream()
            .filter(b -> b.first.getId().equals(branch))
            .map(b -> b.hashed)
            .findFirst()
            .orElse(Collections.emptySet());
      }

      @Override
      public RunRecord.Join outcome() {
        Optional<MapReduceJoin> tried =
            mapJoins.stream().filter(b -> Stages.ran(b.first)).findFirst();
        if (tried.isPresent() && !Stages.ran(job)) {
          return tried.get().outcome();
        }
        RunRecord.Join outcome = plain.outcome();
        tried.ifPresent(branch -> branch.describeFailure(outcome, true));
        tried.ifPresent(b -> b.hashed.forEach(input -> outcome.inputs.get(input).broadcast = true));
        return outcome;
      }
    };
  }

  public static List<Operator<?>> operators(Task<?> job) {
    MapredWork work = (MapredWork) job.getWork();
    List<Operator<?>> operators = Operators.from(HiveApi.aliasToWork(work.getMapWork()).values());
    if (work.getReduceWork() != null) {
      operators.addAll(
          Operators.from(Collections.singletonList(work.getReduceWork().getReducer())));
    }
    return operators;
  }

  /** The join that a conditional's branch is there for, which comes after any other in its job. */
  static Optional<Operator<?>> ownJoin(Task<?> job) {
    return operators(job).stream().filter(Operators::isJoin).reduce((earlier, later) -> later);
  }

  private static Strategy strategy(Operator<?> join) {
    Object desc = join.getConf();
    if (!(desc instanceof MapJoinDesc)) {
      return Strategy.SHUFFLE;
    }
    if (desc instanceof SMBJoinDesc) {
      return Strategy.SORT_MERGE_BUCKET;
    }
    return ((MapJoinDesc) desc).isBucketMapJoin() ? Strategy.BUCKET_MAP : Strategy.MAP;
  }

  @Override
  public RunRecord.Join outcome() {
    RunRecord.Join outcome = new RunRecord.Join();
    if (Stages.ran(job)) {
      outcome.stage = stage;
      outcome.strategy = Words.of(strategy);
    }
    describeFailure(outcome, first.done() && !Stages.ran(job));
    for (int position = 0; position < inputCount(operator); position++) {
      RunRecord.Input input = new RunRecord.Input();
      input.broadcast = Stages.ran(first) && hashed.contains(position);
      input.rows = hashed.contains(position) ? null : rows(position);
      input.partial =
          input.rows != null
              && !countsAllRows(plan, Operators.parents(operator).subList(position, position + 1));
      outcome.inputs.add(input);
    }
    outcome.outputRows = countsAllRows(plan, copies()) ? rowsOut(operator) : null;
    return outcome;
  }

  @Override
  public void describeTasks(RunRecord.Join outcome, Configuration conf) {
    MapRedStats stats = outcome.stage == null ? null : statsOf(outcome.stage);
    if (stats == null || stats.getCounters() == null) {
      return;
    }
    boolean shuffled = Words.of(Strategy.SHUFFLE).equals(outcome.strategy);
    int tasks = shuffled ? stats.getNumReduce() : stats.getNumMap();
    if (tasks <= 0 && shuffled) {
      // Local mode counts no tasks, but runs as many reducers as were planned.
      tasks = ((MapredWork) job.getWork()).getReduceWork().getNumReduceTasks();
    }
    outcome.tasks = tasks > 0 ? Integer.valueOf(tasks) : null;
    outcome.busiestShare = shuffled ? Words.rounded(ReducerLoads.busiestShare(stats, conf)) : null;
  }

  private static @Nullable MapRedStats statsOf(String stage) {
    Map<String, MapRedStats> jobs = SessionState.get().getMapRedStats();
    return jobs == null ? null : jobs.get(stage);
  }

  /** A local task also fails when it is cancelled, or cannot read a file. */
  private void describeFailure(RunRecord.Join outcome, boolean gaveUp) {
    if (!hashed.isEmpty()) {
      String failure =
          HiveApi.failure(job).map(Throwable::toString).orElse("") + job.getDiagnosticsMessage();
      outcome.cutOff = LocalTaskGuard.markers(first).stream().anyMatch(File::exists);
      outcome.outOfMemory =
          tellsOfMemoryFailure(failure)
              || (!outcome.cutOff
                  && HiveApi.shown(first).map(QueryDisplay.TaskDisplay::getReturnValue).orElse(0)
                      == LOCAL_TASK_OUT_OF_MEMORY);
      outcome.broadcastFailed = gaveUp || outcome.outOfMemory;
    }
  }

  /** Only a job has counters, so what a local task hashes goes uncounted. */
  private @Nullable Long rows(int position) {
    List<Operator<?>> parents = Operators.parents(operator);
    return position < parents.size() ? rowsOut(withoutCopies(parents.get(position))) : null;
  }

  private @Nullable Long rowsOut(Operator<?> counted) {
    MapRedStats stats = Stages.ran(job) ? statsOf(stage) : null;
    if (stats == null || !stats.isSuccess() || stats.getCounters() == null) {
      return null;
    }
    // A reducer's join still points at the operator that its vectorized copy has replaced.
    for (Operator<?> running : operators(job)) {
      if (Objects.equals(running.getConf(), counted.getConf())) {
        for (Counters.Counter counter : stats.getCounters().getGroup("HIVE")) {
          if (counter.getName().equals(rowCounter(running))) {
            return counter.getValue();
          }
        }
      }
    }
    return null;
  }
}
