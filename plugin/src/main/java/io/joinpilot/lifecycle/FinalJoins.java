package io.joinpilot.lifecycle;

import static java.util.stream.Collectors.toList;

import io.joinpilot.config.Settings;
import io.joinpilot.decide.Choice;
import io.joinpilot.decide.Decision;
import io.joinpilot.hive.read.Compiled;
import io.joinpilot.hive.read.FinalPlan;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.read.JoinSites;
import io.joinpilot.hive.read.PlannedJoin;
import io.joinpilot.hive.read.Stages;
import io.joinpilot.hive.steer.DecidedJoin;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.hive.table.TableSize;
import io.joinpilot.join.Words;
import io.joinpilot.log.PlanIds;
import io.joinpilot.log.PlanRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The joins of a final plan, each held against what was asked for it. */
final class FinalJoins {
  final int attempt;
  final boolean isExplain;
  final Stages stages;
  final List<FinalJoin> joins = new ArrayList<>();
  final Decisions decisions;
  private final Statement statement;
  private final List<PlanRecord.Request> unmatched = new ArrayList<>();

  FinalJoins(
      Statement statement, int attempt, Compiled compiled, FinalPlan plan, Decisions decisions) {
    this.statement = statement;
    this.attempt = attempt;
    this.decisions = decisions;
    isExplain = compiled.explain.isPresent();
    stages = new Stages(compiled.roots, plan);
    JoinSites sites = new JoinSites(plan, statement.engine(), statement.conf, decisions);
    boolean observing = statement.settings.mode == Settings.Mode.OBSERVE;
    for (PlannedJoin join : plan.joinsInOrder()) {
      // A join that was not steered is decided now, so that its requests have an outcome too.
      DecidedJoin decided =
          decisions
              .of(plan.identity(join.operator))
              .orElseGet(
                  () ->
                      decisions
                          .tryToDecide(() -> decisions.decide(sites.read(join.operator)))
                          .orElseGet(
                              () -> new DecidedJoin(sites.read(join.operator), Decision.NONE)));
      sites.setLoad(join.operator, decided.loadIfCarriedOut(statement.settings.budget));
      String hivesReason = HivesReason.of(plan, join, decided.site, statement.conf);
      joins.add(new FinalJoin(joins.size() + 1, plan, join, decided, hivesReason, observing));
    }
  }

  /** Only for a plan that the user hears of, as a setting's glob is told of once. */
  void findUnmatched() {
    List<JoinSite> read = joins.stream().map(join -> join.decided.site).collect(toList());
    unmatched.addAll(Unmatched.hints(decisions.sources.hints, read));
    unmatched.addAll(Unmatched.settings(statement.settings, read));
  }

  /** For the log, which is the administrator's. */
  PlanRecord whole() {
    PlanRecord record = record(read -> true);
    record.planId = PlanIds.of(record);
    List<String> deciders = PlanIds.deciders(record);
    record.steeredBy = deciders.isEmpty() ? null : String.join(", ", deciders);
    return record;
  }

  /** For the user: without the figures of any table that is denied to them. */
  PlanRecord visible() {
    return record(statement.access::maySee);
  }

  /** By the files, so that runs compare whether or not their decisions needed a size. */
  @Nullable Long bytesOfLargestJoin() {
    return TableSize.orNull(
        joins.stream()
            .mapToDouble(
                join ->
                    join.decided.site.reads().mapToDouble(read -> read.latestSize().bytes).sum())
            .max()
            .orElse(0));
  }

  boolean areWhollyVisible() {
    return joins.stream()
        .flatMap(join -> join.decided.site.reads())
        .allMatch(statement.access::maySee);
  }

  Optional<String> rejection() {
    if (statement.settings.mode != Settings.Mode.ENFORCE) {
      return Optional.empty();
    }
    for (FinalJoin join : joins) {
      Choice choice = join.decided.decision.choice;
      if (choice.kind == Choice.Kind.REJECT) {
        String message = choice.reason.isEmpty() ? "" : ": " + choice.reason;
        return Optional.of(
            Words.oneLine(
                "JoinPilot: rule " + choice.source + " rejects this statement" + message));
      }
    }
    return Optional.empty();
  }

  private PlanRecord record(Predicate<TableRead> visible) {
    PlanRecord record = statement.stamp(new PlanRecord(), attempt);
    record.sql = statement.shape().text();
    record.explain = isExplain;
    record.mode = Words.of(statement.settings.mode);
    record.holdout = decisions.heldOut;
    record.budget = statement.settings.budget;
    record.stages = stages.describe();
    decisions.warnings.stream().distinct().forEach(record.warnings::add);
    for (FinalJoin join : joins) {
      record.joins.add(join.describe(visible));
      join.warnings(visible).stream()
          .filter(w -> !record.warnings.contains(w))
          .forEach(record.warnings::add);
    }
    record.unmatched.addAll(unmatched);
    return record;
  }
}
