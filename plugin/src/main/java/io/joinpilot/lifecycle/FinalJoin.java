package io.joinpilot.lifecycle;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.joinpilot.decide.Choice;
import io.joinpilot.decide.Outcome;
import io.joinpilot.decide.Request;
import io.joinpilot.decide.Verdict;
import io.joinpilot.estimate.Rows;
import io.joinpilot.hive.read.FiguresAtHand;
import io.joinpilot.hive.read.FinalPlan;
import io.joinpilot.hive.read.PlannedJoin;
import io.joinpilot.hive.steer.Change;
import io.joinpilot.hive.steer.DecidedJoin;
import io.joinpilot.hive.steer.Rewrite;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.hive.table.TableSize;
import io.joinpilot.join.Action;
import io.joinpilot.join.ConditionKind;
import io.joinpilot.join.Costly;
import io.joinpilot.join.Strategy;
import io.joinpilot.join.Words;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import io.joinpilot.rewrite.Rewrites;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** One join of the final plan, and what was decided for it. */
final class FinalJoin {
  static final String WITHHELD = "the figures are of a table that you may not read";

  final int id;
  final PlannedJoin planned;
  final DecidedJoin decided;
  private final FinalPlan plan;
  private final String hivesReason;
  private final boolean observing;
  private final List<Rewrite.Advice> advice = new ArrayList<>();
  private final List<String> planWarnings = new ArrayList<>();
  private final Rows pairs;

  FinalJoin(
      int id,
      FinalPlan plan,
      PlannedJoin planned,
      DecidedJoin decided,
      String hivesReason,
      boolean observing) {
    this.id = id;
    this.plan = plan;
    this.planned = planned;
    this.decided = decided;
    this.hivesReason = hivesReason;
    this.observing = observing;
    FiguresAtHand figures = new FiguresAtHand(decided.site);
    pairs = figures.pairs();
    for (Rewrite rewrite : Rewrites.ALL) {
      if (decided.changes.stream()
          .noneMatch(
              change ->
                  change.rewrite.equals(rewrite)
                      && (change.awaitsLookUp() || !found(change).isEmpty()))) {
        rewrite.advise(figures, planned.strategy, refusedInputs(rewrite)).ifPresent(advice::add);
      }
    }
    advice.forEach(each -> planWarnings.addAll(each.atHand()));
    if (Costly.multipliesRows(decided.outputRows, fanOut())) {
      planWarnings.add(
          "join "
              + id
              + " likely gives "
              + Words.count(Math.round(decided.outputRows))
              + " rows, "
              + Math.round(fanOut())
              + " times as many as its largest input has, because "
              + (decided.keys.isEmpty()
                  ? "it has no key"
                  : "both sides repeat the values of " + String.join(" and ", decided.keys))
              + "; if that is not meant, add the missing key column, or aggregate one side first");
    }
  }

  private Set<Integer> refusedInputs(Rewrite rewrite) {
    return decided.changes.stream()
        .filter(change -> change.rewrite.equals(rewrite))
        .flatMap(change -> change.verdicts.stream())
        .filter(verdict -> verdict.outcome == Outcome.REFUSED)
        .map(verdict -> verdict.request.input)
        .collect(toSet());
  }

  private double fanOut() {
    return decided.outputRows
        / (double)
            Math.max(
                1,
                decided.inputs.stream()
                    .mapToLong(input -> input.rows == null ? 0 : input.rows)
                    .max()
                    .orElse(0));
  }

  private List<PlanRecord.Rewrite> found(Change change) {
    return change.altersPlan()
        ? change.findIn(plan, planned, decided.site)
        : Collections.emptyList();
  }

  /** After compiling: the warnings that samples have added since the last call. */
  List<String> laterWarnings() {
    return advice.stream().flatMap(each -> each.later().stream()).collect(toList());
  }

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
    boolean whole = isWhollyVisible(visible);
    PlanRecord.Join join = new PlanRecord.Join();
    join.id = id;
    join.signature = decided.site.signature();
    join.type = Words.of(decided.site.type());
    join.condition = Words.of(decided.site.condition());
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
      input.broadcast = !open && planned.hashed.contains(position);
      join.inputs.add(input);
    }
    // That a rule on rows or size matched is itself a statistic.
    if (whole) {
      join.outputRows = TableSize.orNull(decided.outputRows);
      join.fanOut = Words.rounded(fanOut());
      join.pairs =
          decided.site.condition() == ConditionKind.EQUALITY
                  || decided.site.condition() == ConditionKind.NONE
              ? null
              : TableSize.orNull(pairs.likely);
      describeRequests(join);
    }
    return join;
  }

  private void describeRequests(PlanRecord.Join join) {
    List<Verdict> verdicts =
        new ArrayList<>(decided.decision.checkedAgainst(planned.strategy, planned.hashed));
    List<PlanRecord.Rewrite> rewrites = new ArrayList<>();
    for (Change change : decided.changes) {
      List<PlanRecord.Rewrite> found = found(change);
      rewrites.addAll(found);
      change.verdicts.forEach(
          verdict ->
              verdicts.add(
                  verdict.outcome == Outcome.APPLIED
                      ? change.checked(verdict, planned, found)
                      : verdict));
      if (!found.isEmpty()) {
        change.describe(join);
      }
    }
    join.rewrites = rewrites.isEmpty() ? null : rewrites;
    for (Verdict verdict :
        observing ? decided.verdicts().map(Verdict::observed).collect(toList()) : verdicts) {
      PlanRecord.Request request = new PlanRecord.Request();
      request.source = verdict.request.source;
      request.action = Words.of(verdict.request.action);
      request.input = alias(verdict.request.input);
      request.outcome = Words.of(verdict.outcome);
      request.reason = verdict.reason;
      join.requests.add(request);
    }
  }

  RunRecord.Join outcome() {
    RunRecord.Join outcome = planned.outcome();
    outcome.id = id;
    for (int position = 0; position < outcome.inputs.size(); position++) {
      outcome.inputs.get(position).alias = alias(position);
    }
    // The operator's count is of pairs that a later filter has yet to judge.
    outcome.outputRows =
        decided.site.node.pairs.kind == ConditionKind.NONE ? outcome.outputRows : null;
    decided.alterations().forEach(change -> change.describe(outcome));
    return outcome;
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
      warnings.addAll(planWarnings);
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
