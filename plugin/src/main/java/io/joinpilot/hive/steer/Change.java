package io.joinpilot.hive.steer;

import io.joinpilot.decide.Choice;
import io.joinpilot.decide.Outcome;
import io.joinpilot.decide.Request;
import io.joinpilot.decide.Verdict;
import io.joinpilot.hive.compat.ConfSwitch;
import io.joinpilot.hive.read.FinalPlan;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.read.PlannedJoin;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.mr.MapRedTask;
import org.apache.hadoop.hive.ql.optimizer.physical.PhysicalContext;
import org.apache.hadoop.hive.ql.parse.ParseContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/**
 * What one rewrite does to one join. The engines call its steps in the order in which they stand
 * here. It may have been proposed in a rehearsal, so each step is given the join anew.
 */
public abstract class Change {
  public final Rewrite rewrite;

  /** For the requests that it serves or refuses, and for what {@code auto} adds of its own. */
  public final List<Verdict> verdicts = new ArrayList<>();

  protected Change(Rewrite rewrite) {
    this.rewrite = rewrite;
  }

  /** False if it only refuses. */
  public abstract boolean altersPlan();

  /** Notes what it needs of the join while Hive's plan is still whole. */
  public void prepare(JoinSite site) {}

  /** On MapReduce, while the join is still the reducer of this job. */
  public void beforeConversion(MapRedTask job, JoinSite site, PhysicalContext physical)
      throws SemanticException, IOException {}

  /** On Tez, once all joins are converted. */
  public void beforeRemedies(Operator<?> join, JoinSite site, ParseContext parse)
      throws SemanticException {}

  /** Before Hive vectorizes the plan. On MapReduce, only for a join that may still shuffle. */
  public void afterRemedies(Operator<?> join, JoinSite site) {}

  /** Returns whether it has replaced any operator. */
  public boolean inFinalPlan(PlannedJoin join, List<Task<?>> roots) {
    return false;
  }

  /** Whether it needs {@link #beforeRun}. The plan is then logged only after that. */
  public boolean awaitsLookUp() {
    return false;
  }

  /** No other statement waits for this one any more. The settings reach the tasks. */
  public void beforeRun(Terms terms, Choice choice, ConfSwitch settings) {}

  /** What the final plan has of it, for the log. */
  public abstract List<PlanRecord.Rewrite> findIn(FinalPlan plan, PlannedJoin join, JoinSite site);

  /** An applied request's verdict, given what {@link #findIn} found. */
  public Verdict checked(Verdict verdict, PlannedJoin join, List<PlanRecord.Rewrite> found) {
    return found.isEmpty()
        ? new Verdict(verdict.request, Outcome.REFUSED, "Hive's final plan left no place for it")
        : verdict;
  }

  /** Fills in any fields of its own, if the final plan has it. */
  public void describe(PlanRecord.Join record) {}

  /**
   * The reason for the next attempt to go without it, if it is what this failure of the run tells
   * of.
   */
  public Optional<String> whyNotAgain(String failure) {
    return Optional.empty();
  }

  /** Adds what it did in the run. */
  public void describe(RunRecord.Join record) {}

  protected final void settle(Request request, Outcome outcome, String reason) {
    verdicts.add(new Verdict(request, outcome, reason));
  }
}
