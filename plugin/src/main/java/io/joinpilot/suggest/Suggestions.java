package io.joinpilot.suggest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.joinpilot.decide.Request;
import io.joinpilot.join.Action;
import io.joinpilot.join.Words;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.report.CostlyJoins;
import io.joinpilot.report.LogEffects;
import io.joinpilot.report.LoggedStatement;
import io.joinpilot.report.Names;
import io.joinpilot.report.Ranking;
import io.joinpilot.report.SkewedInputs;
import io.joinpilot.report.UnanalyzedTables;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Gathers evidence from statements, and writes the rule file that it supports. */
public final class Suggestions {
  /** Of each kind, which keeps the file under the 1 MB that a rule file may have. */
  private static final int MAX_SUGGESTIONS = 200;

  private static final int MAX_TABLES = 5_000;

  private final Ranking<FailedBroadcasts> failures =
      new Ranking<>(MAX_TABLES, FailedBroadcasts::count);
  private final Ranking<SmallSideShuffles> shuffles =
      new Ranking<>(MAX_TABLES, SmallSideShuffles::count);
  private final UnanalyzedTables unanalyzed = new UnanalyzedTables();
  private final SkewedInputs skewed = new SkewedInputs();
  private final CostlyJoins costly = new CostlyJoins();
  private final LogEffects effects = new LogEffects();
  private long statements;
  private long failuresWithoutTable;

  public void add(LoggedStatement statement) {
    statements++;
    unanalyzed.add(statement);
    skewed.add(statement);
    costly.add(statement);
    effects.add(statement);
    for (PlanRecord.Join join : statement.plan().joins) {
      for (PlanRecord.Input input : statement.failedBroadcasts(join)) {
        if (input.table == null) {
          failuresWithoutTable++;
        } else {
          String table = Names.of(input);
          failures.tally(table, () -> new FailedBroadcasts(table)).add(statement, input);
        }
      }
      SmallSideShuffles.Case.in(statement, join)
          .ifPresent(found -> shufflesOf(found.table).add(found, statement.time()));
      Set<String> requested = join.requests.stream().map(request -> request.input).collect(toSet());
      for (PlanRecord.Input input : join.inputs) {
        if (!statement.plan().explain && requested.contains(input.alias)) {
          shufflesOf(Names.of(input)).requested(statement.time());
        }
      }
    }
  }

  private SmallSideShuffles shufflesOf(String table) {
    return shuffles.tally(table, () -> new SmallSideShuffles(table));
  }

  /** The file's text, which is ASCII. */
  public String ruleFile() {
    RuleFileText file = new RuleFileText();
    file.comment("Suggested by JoinPilot from " + Names.counted(statements, "statement") + ".");
    file.comment("Try these rules with joinpilot.mode=observe before you enforce them.");
    if (failures.forgot() || shuffles.forgot() || unanalyzed.forgot()) {
      file.comment("The log names too many tables to count exactly: counts are lower bounds.");
    }
    Set<String> failed = new HashSet<>();
    failures.ranked().forEach(failure -> failed.add(failure.table));
    for (FailedBroadcasts failure : first(failures.ranked(), "stream rule", file)) {
      failure.writeTo(file);
    }
    List<SmallSideShuffles> repeated =
        shuffles.ranked().stream()
            .filter(shuffle -> shuffle.needsRule() && !failed.contains(shuffle.table))
            .collect(toList());
    for (SmallSideShuffles shuffle : first(repeated, "broadcast rule", file)) {
      shuffle.writeTo(file);
    }
    first(skewed.ranked(), "spread rule", file).forEach(input -> spread(input, file));
    Set<List<String>> indexed = new HashSet<>();
    first(costly.nestedLoops(), "index rule", file).forEach(loop -> index(loop, indexed, file));
    first(effects.byRule(), "verdict", file).forEach(rule -> drop(rule, file));
    if (failuresWithoutTable > 0) {
      file.comment(
          "No rule for "
              + Names.counted(failuresWithoutTable, "failed broadcast")
              + " of an input that comes from several tables; see the report.");
    }
    first(unanalyzed.ranked(), "ANALYZE statement", file).forEach(table -> analyze(table, file));
    return file.text();
  }

  private static void spread(SkewedInputs.Input input, RuleFileText file) {
    String evidence =
        "One key had "
            + Words.percent(input.share)
            + " of the rows of "
            + input.name
            + ", in "
            + Names.counted(input.shuffles, "shuffle")
            + ".";
    if (input.isTable && !input.refused) {
      file.rule(
          Action.SPREAD,
          input.name,
          Collections.singletonList(evidence),
          "key_skew: \">= " + Words.percent(SkewedInputs.SKEWED) + "\"");
    } else {
      file.comment(
          evidence
              + (input.refused
                  ? " Its hot keys cannot be spread; see the report."
                  : " A spread rule with 'reads' can name it."));
    }
  }

  private static void index(CostlyJoins.Row loop, Set<List<String>> written, RuleFileText file) {
    String evidence =
        loop.inputs
            + " tried about "
            + Words.count(requireNonNull(loop.pairs))
            + " pairs of rows, in "
            + Names.counted(loop.runs, "run")
            + ".";
    if (loop.indexable == null || !loop.fingerprint.matches("[0-9a-f]{16}")) {
      file.comment(evidence + " No rule is written for it; see the report.");
    } else if (written.add(Arrays.asList(loop.indexable, loop.condition, loop.fingerprint))) {
      file.rule(
          Action.INDEX,
          loop.indexable,
          Collections.singletonList(evidence),
          "condition: " + loop.condition,
          "fingerprint: \"" + loop.fingerprint + "\"");
    } else {
      file.comment(evidence + " A rule above indexes it too.");
    }
  }

  /** Auto goes back by itself. */
  private static void drop(LogEffects.OfRule rule, RuleFileText file) {
    if (rule.slower > 0 && !rule.name.equals(Request.AUTO) && !rule.name.equals(Request.HISTORY)) {
      file.closingComment(
          String.format(
              Locale.ROOT,
              "%s %s: it made %s slower than Hive's own plan, such as %s.",
              rule.lost > rule.saved ? "Drop" : "Narrow",
              rule.name,
              Names.counted(rule.slower, "statement"),
              rule.example),
          String.format(
              Locale.ROOT,
              "It lost %.1f s there, and saved %.1f s elsewhere.",
              (double) rule.lost / 1000,
              (double) rule.saved / 1000));
    }
  }

  private static void analyze(UnanalyzedTables.Table table, RuleFileText file) {
    String evidence =
        table.name
            + " had stale or missing statistics in "
            + Names.counted(table.statements, "statement");
    if (table.analyze == null) {
      file.closingComment(evidence + "; its name is not safe to paste.");
    } else {
      file.closingComment(evidence + ":", table.analyze);
    }
  }

  private static <T> List<T> first(List<T> ranked, String noun, RuleFileText file) {
    if (ranked.size() <= MAX_SUGGESTIONS) {
      return ranked;
    }
    int rest = ranked.size() - MAX_SUGGESTIONS;
    file.comment("Left out " + Names.counted(rest, noun) + " with less evidence.");
    return ranked.subList(0, MAX_SUGGESTIONS);
  }
}
