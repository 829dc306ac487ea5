package io.joinpilot.it.differential;

import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.StatementFailed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs a statement without the hook, and then steered in each way that changes its plan. */
final class Comparison {
  private static final String HOOKS = "hive.semantic.analyzer.hook";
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
  void run(HiveSession hive, JoinStatement statement, String label, Tally tally) {
    List<String> changing;
    List<String> stockRows;
    try {
      String stockPlan = plan(hive, statement);
      if (!stockPlan.contains("Join Operator")) {
        return;
      }
      tally.joins++;
      changing = waysThatChange(hive, statement, stockPlan);
      if (changing.isEmpty()) {
        return;
      }
      try {
        stockRows = statement.rows(hive);
      } catch (StatementFailed e) {
        tally.failedInStockHive++;
        return;
      }
    } catch (StatementFailed stockHiveCannotCompileIt) {
      return;
    }
    for (String way : changing) {
      tally.steeredRuns++;
      steer(hive, way);
      String difference;
      try {
        difference = difference(hive, statement, stockRows);
      } catch (Impatient.Hung hung) {
        tally.differences.add(label + ", " + way + " hangs");
        System.out.println(label + ", " + way + " hangs");
        throw hung;
      }
      hive.set(HOOKS, "");
      if (!difference.isEmpty()) {
        String repeatable =
            difference(hive, statement, stockRows).isEmpty()
                ? ""
                : " (so does stock Hive, run again)";
        String report = "%s, %s differs%s: %s".formatted(label, way, repeatable, difference);
        tally.differences.add(report);
        System.out.println(report + "\n  " + statement.sql().replaceAll("\\s+", " "));
      }
    }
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
