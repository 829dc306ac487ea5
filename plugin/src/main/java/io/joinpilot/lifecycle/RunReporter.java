package io.joinpilot.lifecycle;

import io.joinpilot.config.Settings;
import io.joinpilot.decide.Request;
import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.Metric;
import io.joinpilot.hive.mr.MeasuringResolver;
import io.joinpilot.hive.read.Stages;
import io.joinpilot.hive.steer.Change;
import io.joinpilot.hive.steer.FaultBarrier;
import io.joinpilot.hive.steer.Terms;
import io.joinpilot.hive.table.Tables;
import io.joinpilot.log.BranchRecord;
import io.joinpilot.log.ConsoleLines;
import io.joinpilot.log.DecisionLog;
import io.joinpilot.log.LogRecord;
import io.joinpilot.log.PlanIds;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.Retention;
import io.joinpilot.log.RunRecord;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.ql.exec.ConditionalTask;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.plan.ConditionalResolver;

/** Tells of a compiled statement: its plan, each conditional's choice, and how it ended. */
final class RunReporter {
  private final Statement statement;
  private final FinalJoins finalJoins;
  private final FaultBarrier faults;
  private final PlanRecord plan;
  private final Connection.Entry entry;
  private final Console console;
  private final PlanEffects effects;
  private final Survey survey;
  private boolean toldOfLoss;
  private long startNanos = System.nanoTime();
  private boolean succeeded;

  RunReporter(Statement statement, FinalJoins finalJoins, Tables tables, FaultBarrier faults) {
    this.statement = statement;
    this.finalJoins = finalJoins;
    this.faults = faults;
    console = new Console(statement.settings.console);
    effects = new PlanEffects(statement);
    survey = new Survey(statement, finalJoins, tables);
    plan = finalJoins.whole();
    entry = new Connection.Entry(statement.access.isEnforced() ? finalJoins.visible() : plan);
  }

  void announce() {
    Optional<String> loss = effects.loss(plan);
    toldOfLoss = loss.isPresent();
    for (Optional<String> warning :
        Arrays.asList(
            loss,
            statement.settings.log.flatMap(DecisionLog::takeProblem),
            effects.takeProblem())) {
      warning.ifPresent(plan.warnings::add);
      warning
          .filter(text -> !entry.plan.warnings.contains(text))
          .ifPresent(entry.plan.warnings::add);
    }
    console.plan(entry.plan, effects.gain(plan));
    statement.settings.log.ifPresent(
        folder ->
            plan.rulesInForce =
                RulesInForce.ifNewToday(folder, finalJoins.decisions.sources.ruleSets));
    faults.first().ifPresent(plan.warnings::add);
    finalJoins.joins.forEach(join -> finalJoins.decisions.sources.countMatches(join.decided));
    write(plan);
    statement.settings.log.ifPresent(
        folder ->
            statement.settings.retention.ifPresent(
                days -> Retention.apply(folder, days, LocalDate.now(ZoneOffset.UTC))));

    Connection.current().remember(entry);
    if (!statement.hasLifetimeHook()) {
      survey.begin();
    }
    Metric.DROPPED_RECORDS.add(DecisionLog.takeDropCount());
    if (finalJoins.isExplain) {
      return;
    }
    Metric.FAULTS.add(0);
    Metric.JOINS_STEERED.add(
        plan.joins.stream().filter(join -> !PlanIds.deciders(join).isEmpty()).count());
    Metric.JOINS_REFUSED.add(
        plan.joins.stream()
            .filter(join -> join.requests.stream().anyMatch(r -> r.outcome.equals("refused")))
            .count());
    finalJoins
        .stages
        .byTask()
        .forEach(
            (task, stage) -> {
              if (task instanceof ConditionalTask) {
                BranchWatcher.attach(
                    (ConditionalTask) task,
                    (resolver, chosen) -> branched(resolver, stage, chosen),
                    faults);
              }
            });
  }

  private void branched(
      ConditionalResolver resolver, PlanRecord.Stage stage, List<Task<?>> chosen) {
    BranchRecord record = statement.stamp(new BranchRecord(), finalJoins.attempt);
    record.stage = stage.id;
    record.chosen = Stages.ids(chosen);
    record.skipped = new ArrayList<>(stage.branches);
    record.skipped.removeAll(record.chosen);
    record.reason = BranchWatcher.reason(finalJoins, resolver, stage, chosen, statement.conf);
    write(record);
    if (resolver instanceof MeasuringResolver && !finalJoins.areWhollyVisible()) {
      // The log has its copy already.
      record.reason = FinalJoin.WITHHELD;
    }
    entry.branches.add(record);
    if (stage.kind.equals(Stages.JOIN_CONDITIONAL)) {
      console.tell(ConsoleLines.branch(record, plan));
    }
  }

  void begin() {
    faults.guard(survey::beforeRun);
    startNanos = System.nanoTime();
  }

  void end(boolean failed) {
    if (finalJoins.isExplain) {
      return;
    }
    succeeded = !failed;
    RunRecord record = statement.stamp(new RunRecord(), finalJoins.attempt);
    record.status = failed ? "failed" : "succeeded";
    record.millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    record.stagesRun = finalJoins.stages.started();
    record.stageMillis = finalJoins.stages.millis();
    finalJoins.stages.queuedMillis().ifPresent(millis -> record.queuedMillis = millis);
    record.backupsRun = finalJoins.stages.backupsStarted();
    for (FinalJoin join : finalJoins.joins) {
      RunRecord.Join outcome = join.outcome();
      faults.guard(() -> join.planned.describeTasks(outcome, statement.conf));
      record.joins.add(outcome);
    }
    record.planId = plan.planId;
    faults.guard(() -> survey.addTo(record, plan));
    statement.timeLimit.renew(statement.settings.lookupTimeout);
    if (!failed
        && (statement.settings.auto
            || plan.joins.stream().anyMatch(join -> !join.requests.isEmpty()))) {
      record.inputBytes = finalJoins.bytesOfLargestJoin();
    }
    effects.learn(plan, record);
    write(record);
    entry.run = record;
    Metric.JOINS_CUT_OFF.add(record.joins.stream().filter(join -> join.cutOff).count());
    ConsoleLines.run(record, plan).forEach(console::tell);
    if (failed && plan.holdout && finalJoins.decisions.mayAskAnything()) {
      Console.warn(
          "this run had Hive's own plan, as "
              + Settings.HOLDOUT
              + " held it out; the statement's next runs are steered");
    }
    effects.loss(plan).filter(loss -> !toldOfLoss).ifPresent(Console::warn);
    faults.tell();
  }

  boolean hasStarted() {
    return !finalJoins.isExplain && !finalJoins.stages.started().isEmpty();
  }

  boolean hasSucceeded() {
    return succeeded;
  }

  /**
   * By signature, with the reason. Hive usually retries only once, so after one failure nothing
   * else of doubtful size is hashed either.
   */
  Map<String, String> notToTryAgain() {
    Map<String, String> failed = new HashMap<>();
    Map<String, String> inputs = new HashMap<>();
    for (FinalJoin join : finalJoins.joins) {
      RunRecord.Join outcome = join.planned.outcome();
      failed.putAll(failedRewrites(join));
      for (int position : join.planned.hashed) {
        String input = join.decided.site.inputs().get(position).signature();
        if (outcome.cutOff) {
          failed.put(input, "its hash table was cut off at the budget in the last attempt");
        } else if (outcome.outOfMemory && !join.decidedBy().equals(Request.HIVE)) {
          failed.put(input, "its hash table ran out of memory in the last attempt");
        } else if (join.planned.isGuarded()
            && join.decided.site.inputs().get(position).maxMemory() > statement.settings.budget) {
          inputs.put(
              input, "its size is in doubt, and the statement may not be tried a third time");
        }
      }
    }
    inputs.putAll(failed);
    return failed.isEmpty() ? failed : inputs;
  }

  private Map<String, String> failedRewrites(FinalJoin join) {
    Map<String, String> failed = new HashMap<>();
    for (Task<?> task : finalJoins.stages.byTask().keySet()) {
      for (Change change : join.decided.alterations()) {
        HiveApi.failure(task)
            .map(Throwable::toString)
            .flatMap(change::whyNotAgain)
            .ifPresent(why -> failed.put(Terms.keyOf(join.decided.site, change.rewrite), why));
      }
    }
    return failed;
  }

  private void write(LogRecord record) {
    statement.settings.log.ifPresent(folder -> DecisionLog.append(folder, record));
  }
}
