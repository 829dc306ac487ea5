package io.joinpilot.lifecycle;
import java.util.Optional;

import io.joinpilot.decide.Choice;
import io.joinpilot.decide.Decision;
import io.joinpilot.decide.Planned;
import io.joinpilot.decide.Request;
import io.joinpilot.decide.Verdict;
import io.joinpilot.hive.read.FinalPlan;
import io.joinpilot.hive.read.PlannedJoin;
import io.joinpilot.hive.steer.DecidedJoin;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.join.Action;
import io.joinpilot.join.Strategy;
import io.joinpilot.join.Words;
import io.joinpilot.log.PlanRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** One join of the final plan, and what was decided for it. */
final class FinalJoin {
  static final String WITHHELD = "the figures are of a table that you may not read";

  final int id;
  final PlannedJoin planned;
  final DecidedJoin decided;
  private final String hivesReason;
  private final boolean observing;
  private final boolean spread;
  private final Set<Integer> filtered = new HashSet<>();
  private final Optional<SkewWarnings> skew; private final List<String> skewWarnings;

  FinalJoin(
      int id,
      FinalPlan plan,
      PlannedJoin planned,
      DecidedJoin decided,
      String hivesReason,
      boolean observing) {
    this.id = id;
    this.planned = planned;
    this.decided = decided;
    this.hivesReason = hivesReason;
    this.observing = observing;
    spread = decided.decision.relief.spread().isPresent() && planned.isSpread(plan);
    decided.filterNames.forEach(
        (input, name) -> {
          if (planned.isFiltered(plan, input, name)) {
            filtered.add(input);
          }
        });
    skew = planned.strategy == Strategy.SHUFFLE && !spread ? Optional.of(new SkewWarnings(decided.site)) : Optional.empty();
 skewWarnings = skew.map(SkewWarnings::atHand).orElse(Collections.emptyList()); }

 /** After compiling: the warnings that samples have added since the last call. */
 List<String> laterWarnings() { return skew.map(SkewWarnings::bySamples).orElse(Collections.emptyList()); }

  /** Whether the plan is as it is because of the decision. */
  boolean wasSteered() {
    return !observing && decided.decision.holdsIn(planned.strategy, planned.hashed);
  }

  String decidedBy() {
    return wasSteered() ? decided.decision.choice.source : Request.HIVE;
  }

  String alias(int position) {
    return decided.inputs.get(position).alias;
  }

  PlanRecord.Join describe(Predicate<TableRead> visible) {
    Decision decision = decided.decision;
    boolean whole = isWhollyVisible(visible);
    PlanRecord.Join join = new PlanRecord.Join();
    join.id = id;
    join.signature = decided.site.signature();
    join.type = Words.of(decided.site.type());
    join.keys = whole ? decided.keys : new ArrayList<>();
    join.stage = planned.stage;
    join.strategy = Words.of(planned.strategy);
    join.decidedBy = decidedBy();
    join.guarded = planned.isGuarded();
    join.reason = whole ? reason() : WITHHELD;
    boolean open =
        planned.strategy == Strategy.CONDITIONAL && !(wasSteered() && decided.isBroadcast());
    for (int position = 0; position < decided.inputs.size(); position++) {
      PlanRecord.Input input = decided.inputs.get(position);
      input.keySkew = decided.site.inputs().get(position).knownKeySkew();
      if (!decided.site.inputs().get(position).reads().stream().allMatch(visible)) {
        input = new PlanRecord.Input();
        input.alias = alias(position);
        input.stats = "";
      }
      input.filtered = filtered.contains(position);
      input.broadcast = !open && planned.hashed.contains(position);
      join.inputs.add(input);
    }
    // That a rule on rows or size matched is itself a statistic.
    if (!whole) {
      return join;
    }
    if (spread) {
      join.spread = new PlanRecord.SpreadKeys();
      join.spread.keys = decision.relief.spread().get().keys;
      join.spread.share = Words.rounded(decision.relief.spread().get().share);
    }
    List<Verdict> verdicts =
        observing
            ? decision.observed()
            : decision.checkedAgainst(
                new Planned(planned.strategy, planned.hashed, spread, filtered));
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
    for (Verdict verdict : decided.decision.verdicts) {
      if (verdict.request.action == Action.WARN) {
        warnings.add(
            "rule "
                + verdict.request.source
                + (verdict.reason.isEmpty() ? " matches this statement" : ": " + verdict.reason));
      }
    }
    if (isWhollyVisible(visible)) {
      warnings.addAll(decided.keyWarnings);
      warnings.addAll(skewWarnings);
      decided.site.reads().forEach(read -> read.lookupProblem().ifPresent(warnings::add));
    }
    return warnings;
  }

  private boolean isWhollyVisible(Predicate<TableRead> visible) {
    return decided.site.reads().allMatch(visible);
  }

  private String reason() {
    Choice choice = decided.decision.choice;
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
