package io.joinpilot.it.differential;

import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.StatementFailed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs a statement without the hook, and then steered in each way that changes its plan. */
final class Comparison {
  private static final String HOOKS = "hive.semantic.analyzer.hook";
  private static final List<String> SHORT_CUTS =
      List.of(
          "hive.auto.convert.join",
          "hive.auto.convert.sortmerge.join",
          "hive.optimize.bucketmapjoin",
          "hive.optimize.bucketmapjoin.sortedmerge",
          "hive.vectorized.execution.enabled");
  private static final int ROWS_SHOWN = 3;

  /** The rule file of each way to steer. The one for auto has no rules. */
  private final Map<String, Path> ways = new LinkedHashMap<>();

  Comparison(Path folder) throws IOException {
    for (String way : List.of("broadcast", "shuffle", "auto")) {
      String rule = way.equals("auto") ? "" : "{name: all, when: {reads: '*'}, then: " + way + "}";
      ways.put(
          way,
          Files.writeString(folder.resolve(way + ".yaml"), "version: 1\nrules: [" + rule + "]\n"));
    }
  }

  /** Leaves the hook off. */
  Tally run(HiveSession hive, JoinStatement statement, String label) {
    Tally tally = new Tally();
    List<String> changing;
    List<String> stockRows;
    try {
      String stockPlan = plan(hive, statement);
      tally.joins = stockPlan.contains("Join Operator") ? 1 : 0;
      changing = tally.joins == 0 ? List.of() : waysThatChange(hive, statement, stockPlan);
      stockRows = changing.isEmpty() ? List.of() : statement.rows(hive);
    } catch (StatementFailed e) {
      tally.failedInStockHive = tally.joins;
      return tally;
    }
    for (String way : changing) {
      tally.steeredRuns++;
      steer(hive, way);
      String difference = difference(hive, statement, stockRows);
      hive.set(HOOKS, "");
      if (!difference.isEmpty()) {
        tally.differences.add(
            "%s, %s differs%s: %s\n  %s"
                .formatted(
                    label,
                    way,
                    doubt(hive, statement, stockRows),
                    difference,
                    statement.sql().replaceAll("\\s+", " ")));
      }
    }
    return tally;
  }

  /** Stock Hive can be the wrong one, or give any of several right answers. */
  private static String doubt(HiveSession hive, JoinStatement statement, List<String> stockRows) {
    if (!difference(hive, statement, stockRows).isEmpty()) {
      return " (so does stock Hive, run again)";
    }
    Map<String, String> changed = new HashMap<>();
    for (String key : SHORT_CUTS) {
      changed.put(key, String.valueOf(hive.get(key)));
      hive.set(key, "false");
    }
    boolean differs = !difference(hive, statement, stockRows).isEmpty();
    changed.forEach(hive::set);
    return differs ? " (so does stock Hive's plainest plan)" : "";
  }

  private List<String> waysThatChange(HiveSession hive, JoinStatement statement, String stockPlan) {
    Set<String> plans = new HashSet<>(Set.of(stockPlan));
    List<String> changing = new ArrayList<>();
    for (String way : ways.keySet()) {
      steer(hive, way);
      try {
        if (plans.add(plan(hive, statement))) {
          changing.add(way);
        }
      } catch (StatementFailed toBeReportedByItsRun) {
        changing.add(way);
      }
    }
    hive.set(HOOKS, "");
    return changing;
  }

  private void steer(HiveSession hive, String way) {
    hive.set(HOOKS, "io.joinpilot.JoinPilotHook");
    hive.set("joinpilot.rules", String.valueOf(ways.get(way)));
    hive.set("joinpilot.auto", String.valueOf(way.equals("auto")));
  }

  private static String plan(HiveSession hive, JoinStatement statement) {
    return hive.run("EXPLAIN " + statement.sql())
        .text()
        .replaceAll("Dag(Id|Name):.*|hive_\\d{4}-[\\d_-]+", "");
  }

  /** Empty if the rows are the same. */
  private static String difference(HiveSession hive, JoinStatement statement, List<String> stock) {
    try {
      List<String> rows = statement.rows(hive);
      return rows.equals(stock)
          ? ""
          : "%d rows for %d; new: %s; missing: %s"
              .formatted(rows.size(), stock.size(), without(rows, stock), without(stock, rows));
    } catch (StatementFailed e) {
      return "it fails: " + String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    }
  }

  private static List<String> without(List<String> rows, List<String> others) {
    Set<String> known = new HashSet<>(others);
    return rows.stream().filter(row -> !known.contains(row)).limit(ROWS_SHOWN).toList();
  }
}
