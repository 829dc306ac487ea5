package io.joinpilot.it.bench;

import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.StatementFailed;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Times one query under several setups, in turns, and checks its rows each time. */
record Contest(HiveSession hive, String label, String sql, List<List<String>> expected) {
  /** Median seconds by setup; infinity where it failed. Setups with one plan share their runs. */
  Map<String, Double> run(List<Setup> setups, int runs) {
    Map<Setup, String> plans = new LinkedHashMap<>();
    Map<String, Setup> distinct = new LinkedHashMap<>();
    for (Setup setup : setups) {
      plans.put(setup, plan(setup));
      distinct.putIfAbsent(plans.get(setup), setup);
    }
    Map<String, List<Double>> times = new HashMap<>();
    List<Setup> order = new ArrayList<>(distinct.values());
    for (int run = 0; run < runs; run++) {
      order.forEach(
          setup ->
              times.computeIfAbsent(plans.get(setup), p -> new ArrayList<>()).add(time(setup)));
      Collections.rotate(order, 1);
    }
    Map<String, Double> medians = new LinkedHashMap<>();
    plans.forEach(
        (setup, plan) ->
            medians.put(setup.name(), Benchmarks.median(times.getOrDefault(plan, List.of()))));
    return medians;
  }

  /** Runs the query once with the lifetime hook on, which is what JoinPilot learns by. */
  Setup teach(Setup setup) {
    hive.set("hive.query.lifetime.hooks", Setup.HOOK);
    time(setup);
    hive.set("hive.query.lifetime.hooks", "");
    return setup;
  }

  String plan(Setup setup) {
    setup.applyTo(hive);
    String plan = hive.run("EXPLAIN " + sql).text().replaceAll("Dag(Id|Name):.*", "");
    // What a conditional stage will choose does not show in the plan.
    return plan.contains("Conditional Operator") ? plan + setup.hooked() + setup.raised() : plan;
  }

  double time(Setup setup) {
    setup.applyTo(hive);
    List<List<String>> rows = new ArrayList<>();
    double seconds;
    try {
      seconds = Benchmarks.seconds(() -> rows.addAll(hive.run(sql).rows()));
    } catch (StatementFailed e) {
      System.err.println(label + " " + setup.name() + " failed: " + e);
      return Double.POSITIVE_INFINITY;
    }
    System.err.printf(Locale.ROOT, "%s %s: %.1f s%n", label, setup.name(), seconds);
    if (!sorted(rows).equals(sorted(expected))) {
      throw new IllegalStateException(label + " " + setup.name() + " gave other rows than DuckDB");
    }
    return seconds;
  }

  private static List<String> sorted(List<List<String>> rows) {
    return rows.stream()
        .map(row -> row.stream().map(Contest::rounded).toList().toString())
        .sorted()
        .toList();
  }

  /** The two engines divide decimals to different scales. */
  private static String rounded(@Nullable String cell) {
    return cell != null && cell.matches("-?\\d+\\.\\d+(E-?\\d+)?")
        ? String.format(Locale.ROOT, "%.3f", Double.parseDouble(cell))
        : Objects.toString(cell);
  }
}
