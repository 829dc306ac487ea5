package io.joinpilot.report;

import static java.util.stream.Collectors.toList;

import io.joinpilot.cache.Lru;
import io.joinpilot.feedback.Comparison;
import io.joinpilot.feedback.Effect;
import io.joinpilot.feedback.StatementRuns;
import io.joinpilot.feedback.TimedRun;
import io.joinpilot.join.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the plans of a whole log did to their statements' run times, in bounded memory. */
public final class LogEffects {
  private static final int MOST_STATEMENTS = 5_000;

  private final Ranking<Runs> statements = new Ranking<>(MOST_STATEMENTS, runs -> runs.count);

  public void add(LoggedStatement statement) {
    statement
        .run()
        .flatMap(run -> TimedRun.of(statement.plan(), run))
        .ifPresent(
            run ->
                statements.tally(run.statement(), () -> new Runs(statement.plan().sql)).add(run));
  }

  boolean forgot() {
    return statements.forgot();
  }

  /** The greatest saving or loss first. Deciders of one plan share its time evenly. */
  public List<OfRule> byRule() {
    Map<String, OfRule> rules = new TreeMap<>();
    for (Runs runs : statements.ranked()) {
      for (Effect effect : runs.recent.effects()) {
        long saved = effect.savedMillisPerRun() * runs.of(effect);
        for (String decider : effect.deciders) {
          rules.computeIfAbsent(decider, OfRule::new).add(effect, saved / effect.deciders.size());
        }
      }
    }
    return rules.values().stream()
        .sorted(Comparator.comparingLong(rule -> -(rule.saved + rule.lost)))
        .collect(toList());
  }

  /**
   * Plans that are slower than Hive's own, or than the plan before them; the greatest loss first.
   */
  List<Change> slower() {
    List<Change> slower = new ArrayList<>();
    for (Runs runs : statements.ranked()) {
      List<Effect> effects = runs.recent.effects();
      for (Effect effect : effects) {
        if (effect.is(Comparison.Verdict.SLOWER)) {
          Optional<Effect> own =
              effects.stream().filter(other -> other.deciders.isEmpty()).reduce((a, b) -> b);
          own.ifPresent(hives -> slower.add(new Change(runs, hives, effect, effect.toHivesOwn)));
        }
      }
      if (!effects.get(effects.size() - 1).is(Comparison.Verdict.SLOWER)) {
        runs.lastChange().filter(change -> change.verdict.equals("slower")).ifPresent(slower::add);
      }
    }
    slower.sort(Comparator.comparingLong(change -> -change.lost));
    return slower;
  }

  /** Each statement's last plan against the one before it; the most run first. */
  List<Change> changed() {
    List<Change> changed = new ArrayList<>();
    statements.ranked().forEach(runs -> runs.lastChange().ifPresent(changed::add));
    return changed;
  }

  private static final class Runs {
    final String sql;
    final StatementRuns recent = new StatementRuns();
    final Map<String, Long> byPlan = new Lru<>(16);
    long count;

    Runs(String sql) {
      this.sql = Names.clip(sql);
    }

    void add(TimedRun run) {
      recent.add(run);
      byPlan.merge(run.planId, 1L, Long::sum);
      count++;
    }

    long of(Effect effect) {
      return byPlan.getOrDefault(effect.latest.planId, (long) effect.runs);
    }

    Optional<Change> lastChange() {
      List<Effect> effects = recent.effects();
      int last = effects.size() - 1;
      return last < 1
          ? Optional.empty()
          : Optional.of(
              new Change(this, effects.get(last - 1), effects.get(last), recent.lastChange()));
    }
  }

  /** The plans that one rule, setting, the hints or auto had a hand in. */
  public static final class OfRule {
    public final String name;
    public long saved;
    public long lost;
    public int faster;
    public int slower;
    public int unclear;

    /** One of those that got slower. */
    public @Nullable String example;

    OfRule(String name) {
      this.name = name;
    }

    void add(Effect effect, long millis) {
      saved += Math.max(0, millis);
      lost += Math.max(0, -millis);
      faster += effect.is(Comparison.Verdict.FASTER) ? 1 : 0;
      unclear += effect.is(Comparison.Verdict.UNCLEAR) ? 1 : 0;
      if (effect.is(Comparison.Verdict.SLOWER) && slower++ == 0) {
        example = effect.latest.fingerprint;
      }
    }
  }

  /** One plan of a statement against another. */
  static final class Change {
    final String fingerprint;
    final String sql;
    final String fromPlan;
    final String fromDecider;
    final long fromMillis;
    final String toPlan;
    final String toDecider;
    final long toMillis;
    final String engine;
    final long runs;
    final long runsBefore;
    final @Nullable Double ratio;
    final String verdict;
    final long lost;

    Change(Runs statement, Effect from, Effect to, Comparison comparison) {
      fingerprint = to.latest.fingerprint;
      sql = statement.sql;
      fromPlan = from.latest.planId;
      fromDecider = from.decidedBy();
      fromMillis = from.medianMillis;
      toPlan = to.latest.planId;
      toDecider = to.decidedBy();
      toMillis = to.medianMillis;
      runs = statement.of(to);
      runsBefore = statement.of(from);
      engine = to.latest.engine;
      ratio = Words.rounded(comparison.ratio);
      verdict = Words.of(comparison.verdict);
      lost = Math.round((double) (runs * toMillis) * (1 - 1 / comparison.ratio));
    }
  }
}
