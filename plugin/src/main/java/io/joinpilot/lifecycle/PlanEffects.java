package io.joinpilot.lifecycle;

import static java.util.stream.Collectors.toList;

import io.joinpilot.feedback.Comparison;
import io.joinpilot.feedback.Effect;
import io.joinpilot.feedback.History;
import io.joinpilot.join.Words;
import io.joinpilot.log.PlanIds;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What past runs say of one statement's plans, in words for its user. */
final class PlanEffects {
  private final Statement statement;
  private final History history;

  PlanEffects(Statement statement) {
    this.statement = statement;
    this.history = statement.history();
  }

  /** Why auto must leave this statement to Hive, if it must. */
  Optional<String> whyAutoGoesBack() {
    return history
        .autosLoss(statement.fingerprint(), Words.of(statement.engine()))
        .map(
            loss ->
                "auto's plan "
                    + took(loss)
                    + ", so auto leaves this statement to Hive until its data has halved or doubled");
  }

  /** For the statement's line. */
  String gain(PlanRecord plan) {
    return of(plan)
        .filter(effect -> effect.is(Comparison.Verdict.FASTER))
        .map(
            effect ->
                String.format(
                    Locale.ROOT,
                    "%.1f times as fast as Hive's own, saving %.1f s a run",
                    1 / effect.toHivesOwn.ratio,
                    (double) effect.savedMillisPerRun() / 1000))
        .orElse("");
  }

  Optional<String> loss(PlanRecord plan) {
    return of(plan)
        .filter(effect -> effect.is(Comparison.Verdict.SLOWER))
        .map(effect -> "the plan of " + effect.decidedBy() + " is slower: it " + took(effect));
  }

  Optional<String> takeProblem() {
    return history.takeProblem();
  }

  /** Takes in the run, and adds to its record what is now known of the statement's plans. */
  void learn(PlanRecord plan, RunRecord run) {
    List<Effect> effects = history.learn(plan, run);
    if (effects.size() > 1) {
      run.effects = effects.stream().map(Effect::describe).collect(toList());
    }
  }

  private Optional<Effect> of(PlanRecord plan) {
    if (PlanIds.deciders(plan).isEmpty()) {
      return Optional.empty();
    }
    return history.effects(plan.fingerprint, plan.engine).stream()
        .filter(effect -> effect.latest.planId.equals(plan.planId))
        .findFirst();
  }

  private static String took(Effect effect) {
    return String.format(
        Locale.ROOT,
        "took %.1f times as long as Hive's own in %d runs",
        effect.toHivesOwn.ratio,
        effect.runs);
  }
}
