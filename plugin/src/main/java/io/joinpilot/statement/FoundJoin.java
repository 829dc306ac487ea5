package io.joinpilot.statement;

import io.joinpilot.decide.Choice;
import io.joinpilot.decide.Decision;
import io.joinpilot.decide.Request;
import io.joinpilot.decide.Verdict;
import io.joinpilot.hive.PlannedJoin;
import io.joinpilot.hive.Settled;
import io.joinpilot.hive.stats.TableRead;
import io.joinpilot.join.Strategy;
import io.joinpilot.join.Words;
import io.joinpilot.log.PlanRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** One join of the final plan, and what was decided for it. */
final class FoundJoin {
  private static final String WITHHELD = "the figures are of a table that you may not read";

  final int id;
  final PlannedJoin planned;
  final Settled settled;
  private final String hivesReason;
  private final boolean observing;

  FoundJoin(int id, PlannedJoin planned, Settled settled, String hivesReason, boolean observing) {
    this.id = id;
    this.planned = planned;
    this.settled = settled;
    this.hivesReason = hivesReason;
    this.observing = observing;
  }

  /** Whether the plan is as it is because of the decision. */
  boolean wasSteered() {
    return !observing && settled.decision.holdsIn(planned.strategy, planned.hashed);
  }

  String decidedBy() {
    return wasSteered() ? settled.decision.choice.source : Request.HIVE;
  }

  String alias(int position) {
    return settled.inputs.get(position).alias;
  }

  PlanRecord.Join describe(Predicate<TableRead> visible) {
    Decision decision = settled.decision;
    boolean whole = isWhollyVisible(visible);
    PlanRecord.Join join = new PlanRecord.Join();
    join.id = id;
    join.signature = settled.site.signature();
    join.type = Words.of(settled.site.type());
    join.keys = whole ? settled.keys : new ArrayList<>();
    join.stage = planned.stage;
    join.strategy = Words.of(planned.strategy);
    join.decidedBy = decidedBy();
    join.reason = whole ? reason() : WITHHELD;
    boolean open =
        planned.strategy == Strategy.CONDITIONAL && !(wasSteered() && settled.isBroadcast());
    for (int position = 0; position < settled.inputs.size(); position++) {
      PlanRecord.Input input = settled.inputs.get(position);
      if (!settled.site.inputs().get(position).reads().stream().allMatch(visible)) {
        input = new PlanRecord.Input();
        input.alias = alias(position);
        input.stats = "";
      }
      input.broadcast = !open && planned.hashed.contains(position);
      join.inputs.add(input);
    }
    // That a rule on rows or size matched is itself a statistic.
    if (!whole) {
      return join;
    }
    List<Verdict> verdicts =
        observing ? decision.observed() : decision.checkedAgainst(planned.strategy, planned.hashed);
    for (Verdict verdict : verdicts) {
      PlanRecord.Request request = new PlanRecord.Request();
      request.source = verdict.request.source;
      request.action = Words.of(verdict.request.action);
      request.input = alias(verdict.request.input);
      request.outcome = Words.of(verdict.outcome);
      request.reason = verdict.reason;
      join.requests.add(request);
    }
    return join;
  }

  List<String> warnings(Predicate<TableRead> visible) {
    List<String> warnings = new ArrayList<>();
    if (isWhollyVisible(visible)) {
      warnings.addAll(settled.keyWarnings);
      if (planned.strategy == Strategy.SHUFFLE) {
        warnings.addAll(settled.shuffleWarnings);
      }
      settled.site.reads().forEach(read -> read.lookupProblem().ifPresent(warnings::add));
    }
    return warnings;
  }

  private boolean isWhollyVisible(Predicate<TableRead> visible) {
    return settled.site.reads().allMatch(visible);
  }

  private String reason() {
    Choice choice = settled.decision.choice;
    if (observing && (choice.kind == Choice.Kind.BROADCAST || choice.kind == Choice.Kind.SHUFFLE)) {
      return hivesReason
          + "; "
          + choice.source
          + " would "
          + Words.of(choice.kind)
          + ": "
          + choice.reason;
    }
    if (!wasSteered() || choice.kind == Choice.Kind.REJECT) {
      return hivesReason;
    }
    if (choice.kind != Choice.Kind.HIVES_OWN) {
      return choice.reason;
    }
    return choice.reason.isEmpty() ? hivesReason : choice.reason + "; " + hivesReason;
  }
}
