package io.joinpilot.rewrite.filter;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.joinpilot.decide.Outcome;
import io.joinpilot.decide.Request;
import io.joinpilot.decide.Verdict;
import io.joinpilot.hive.read.FinalPlan;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.read.PlannedJoin;
import io.joinpilot.hive.steer.Change;
import io.joinpilot.hive.steer.Rewrite;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.mr.MapRedTask;
import org.apache.hadoop.hive.ql.optimizer.physical.PhysicalContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.jspecify.annotations.Nullable;

/**
 * The partition filters of one join on MapReduce. Their keys come from the very rows that are
 * joined: from the local task that hashes them, or from the files in which an earlier job hands
 * them to the join.
 */
final class PartitionChange extends Change {
  private final List<Planned> planned = new ArrayList<>();

  PartitionChange(Rewrite rewrite) {
    super(rewrite);
  }

  void serve(Request request, PartitionPlanner planner, JoinSite join) {
    Optional<String> obstacle = planner.whyNot(request.input);
    if (!obstacle.isPresent()
        && planned.stream().anyMatch(other -> other.filter.source == request.input)) {
      obstacle = Optional.of("the other input waits for this one, so its keys come too late");
    }
    if (obstacle.isPresent()) {
      settle(request, Outcome.REFUSED, obstacle.get());
      return;
    }
    PartitionFilter filter = planner.best(request.input);
    if (planned.stream().noneMatch(other -> other.filter.target == filter.target)) {
      planned.add(new Planned(filter, planner.usesLocalTask(filter)));
    }
    settle(
        request,
        Outcome.APPLIED,
        "it reads only the partitions that "
            + join.inputs().get(filter.source).alias()
            + " has keys for");
  }

  @Override
  public boolean altersPlan() {
    return !planned.isEmpty();
  }

  @Override
  public void prepare(JoinSite site) {
    planned.replaceAll(
        each ->
            new Planned(
                PartitionFilter.of(site, each.filter.target, each.filter.source)
                    .orElseThrow(IllegalStateException::new),
                each.usesLocalTask));
  }

  @Override
  public void beforeConversion(MapRedTask job, JoinSite site, PhysicalContext physical)
      throws SemanticException, IOException {
    for (Planned each : planned) {
      each.steps = new PartitionSteps(each.filter, job, site, physical);
      if (!each.usesLocalTask) {
        each.steps.addAfterWriters();
      }
    }
  }

  @Override
  public boolean inFinalPlan(PlannedJoin join, List<Task<?>> roots) {
    for (Planned each : planned) {
      if (each.steps != null) {
        each.steps.finish(each.usesLocalTask ? join.copies() : Collections.emptyList(), roots);
      }
    }
    return true;
  }

  private Stream<Planned> inPlan() {
    return planned.stream().filter(each -> each.steps != null && !each.steps.added.isEmpty());
  }

  @Override
  public List<PlanRecord.Rewrite> findIn(FinalPlan plan, PlannedJoin join, JoinSite site) {
    return inPlan()
        .map(
            each ->
                PlanRecord.Rewrite.of(
                    "filter", site.inputs().get(each.filter.target).alias(), "filtered"))
        .collect(toList());
  }

  @Override
  public Verdict checked(Verdict verdict, PlannedJoin join, List<PlanRecord.Rewrite> found) {
    return inPlan().anyMatch(each -> each.filter.target == verdict.request.input)
        ? verdict
        : new Verdict(
            verdict.request,
            Outcome.REFUSED,
            "in Hive's plan, the other input's keys do not come in time");
  }

  @Override
  public void describe(PlanRecord.Join record) {
    inPlan().forEach(each -> record.inputs.get(each.filter.target).filtered = true);
  }

  @Override
  public void describe(RunRecord.Join record) {
    inPlan()
        .forEach(
            each ->
                requireNonNull(each.steps)
                    .added
                    .forEach(
                        step ->
                            step.describe(
                                record.inputs.get(each.filter.target),
                                record.broadcastFailed && each.usesLocalTask)));
  }

  private static final class Planned {
    final PartitionFilter filter;
    final boolean usesLocalTask;
    @Nullable PartitionSteps steps;

    Planned(PartitionFilter filter, boolean usesLocalTask) {
      this.filter = filter;
      this.usesLocalTask = usesLocalTask;
    }
  }
}
