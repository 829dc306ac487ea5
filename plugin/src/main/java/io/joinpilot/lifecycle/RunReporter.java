package io.joinpilot.lifecycle;

import io.joinpilot.decide.Request;
import io.joinpilot.hive.read.Stages;
import io.joinpilot.hive.steer.FaultBarrier;
import io.joinpilot.log.BranchRecord;
import io.joinpilot.log.ConsoleLines;
import io.joinpilot.log.DecisionLog;
import io.joinpilot.log.LogRecord;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.ql.exec.ConditionalTask;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.session.SessionState;

/** Tells of a compiled statement: its plan, each conditional's choice, and how it ended. */
final class RunReporter {
  private final Statement statement;
  private final FinalJoins finalJoins;
  private final FaultBarrier faults;
  private final PlanRecord plan;
  private final Connection.Entry entry;
  private long startNanos = System.nanoTime();
  private boolean succeeded;

  RunReporter(Statement statement, FinalJoins finalJoins, FaultBarrier faults) {
    this.statement = statement;
    this.finalJoins = finalJoins;
    this.faults = faults;
    plan = finalJoins.whole();
    entry = new Connection.Entry(statement.access.isEnforced() ? finalJoins.visible() : plan);
  }

  void announce() {
    List<String> lines = ConsoleLines.plan(entry.plan);
    statement
        .settings
        .log
        .flatMap(DecisionLog::takeProblem)
        .ifPresent(
            problem -> {
              plan.warnings.add(problem);
              lines.add(ConsoleLines.warning(problem));
            });
    statement.settings.log.ifPresent(
        folder ->
            plan.rulesInForce = RulesInForce.ifNewToday(folder, finalJoins.decisions.ruleSets));
    faults.first().ifPresent(plan.warnings::add);
    finalJoins.joins.forEach(join -> finalJoins.decisions.countMatches(join.decided));
    write(plan);
    lines.forEach(RunReporter::print);
    Connection.current().remember(entry);
    if (finalJoins.isExplain) {
      return;
    }
    finalJoins
        .stages
        .byTask()
        .forEach(
            (task, stage) -> {
              if (task instanceof ConditionalTask) {
                BranchWatcher.attach(
                    (ConditionalTask) task, chosen -> branched(stage, chosen), faults);
              }
            });
  }

  private void branched(PlanRecord.Stage stage, List<Task<?>> chosen) {
    BranchRecord record = statement.stamp(new BranchRecord(), finalJoins.attempt);
    record.stage = stage.id;
    record.chosen = Stages.ids(chosen);
    record.skipped = new ArrayList<>(stage.branches);
    record.skipped.removeAll(record.chosen);
    record.reason = BranchWatcher.reason(finalJoins, stage, chosen, statement.conf);
    write(record);
    entry.branches.add(record);
    if (stage.kind.equals(Stages.JOIN_CONDITIONAL)) {
      print(ConsoleLines.branch(record, plan));
    }
  }

  void begin() {
    startNanos = System.nanoTime();
  }

  void end(boolean failed) {
    succeeded = !failed;
    RunRecord record = statement.stamp(new RunRecord(), finalJoins.attempt);
    record.status = failed ? "failed" : "succeeded";
    record.millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    record.stagesRun = finalJoins.stages.started();
    record.backupsRun = finalJoins.stages.backupsStarted();
    for (FinalJoin join : finalJoins.joins) {
      RunRecord.Join outcome = join.planned.outcome();
      outcome.id = join.id;
      for (int position = 0; position < outcome.inputs.size(); position++) {
        outcome.inputs.get(position).alias = join.alias(position);
      }
      record.joins.add(outcome);
    }
    write(record);
    entry.run = record;
    ConsoleLines.run(record, plan).forEach(RunReporter::print);
    if (finalJoins.decisions.mayAskAnything()) {
      statement.history().learn(plan, record);
    }
  }

  boolean hasStarted() {
    return !finalJoins.stages.started().isEmpty();
  }

  boolean hasSucceeded() {
    return succeeded;
  }

  /** The signatures of the inputs that we had hashed, where that ran out of memory. */
  List<String> inputsOutOfMemory() {
    List<String> signatures = new ArrayList<>();
    for (FinalJoin join : finalJoins.joins) {
      if (!join.decidedBy().equals(Request.HIVE) && join.planned.outcome().broadcastFailed) {
        join.planned.hashed.forEach(
            in -> signatures.add(join.decided.site.inputs().get(in).signature()));
      }
    }
    return signatures;
  }

  private void write(LogRecord record) {
    statement.settings.log.ifPresent(folder -> DecisionLog.append(folder, record));
  }

  private static void print(String line) {
    SessionState.getConsole().printInfo(line);
  }
}
