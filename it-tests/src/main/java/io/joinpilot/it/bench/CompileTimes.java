package io.joinpilot.it.bench;

import io.joinpilot.it.fixture.HiveSession;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/**
 * Times EXPLAIN under several setups. A server's speed drifts by more than the hook costs, so each
 * time is divided by stock Hive's for the same statement in the same round.
 */
final class CompileTimes {
  private static final String STOCK = "Stock";
  private static final String HOOK = "hive.semantic.analyzer.hook";
  private static final String RULES = "joinpilot.rules";
  private static final String AUTO = "joinpilot.auto";

  private final HiveSession hive;
  private final List<String> engines;
  private final Map<String, Map<String, String>> setups = new LinkedHashMap<>();
  private final Random random = new Random(0);

  CompileTimes(HiveSession hive, List<String> engines) {
    this.hive = hive;
    this.engines = engines;
    setups.put(STOCK, Map.of(HOOK, "", RULES, "", AUTO, "false"));
  }

  void addWithoutRules(String name, boolean auto) {
    setups.put(name, Map.of(HOOK, Setup.HOOK, RULES, "", AUTO, String.valueOf(auto)));
  }

  void addWithRules(String name, Path rules) {
    setups.put(name, Map.of(HOOK, Setup.HOOK, RULES, rules.toString(), AUTO, "false"));
  }

  void printHeading() {
    System.out.println("| Statements | Engine | " + String.join(" | ", setups.keySet()) + " |");
    System.out.println("|---".repeat(2 + setups.size()) + "|");
  }

  /** Prints a row for each engine. */
  void compare(String name, List<String> statements, int rounds) {
    // All of the warm-up comes first, or the first engine alone would time code not yet compiled.
    for (String engine : engines) {
      System.err.println("Warming up on " + engine);
      time(engine, statements, (rounds + 1) / 2);
    }
    for (String engine : engines) {
      List<Map<String, Double>> turns = time(engine, statements, rounds);
      double stock = Benchmarks.median(turns.stream().map(turn -> turn.get(STOCK)).toList());
      System.out.printf(Locale.ROOT, "| %s | %s | %.0f ms |", name, engine, 1000 * stock);
      setups.keySet().stream().skip(1).forEach(setup -> System.out.print(cell(turns, setup)));
      System.out.println();
    }
  }

  /** The median ratio, and the ranks around it that hold the true median 19 times in 20. */
  private static String cell(List<Map<String, Double>> turns, String setup) {
    List<Double> ratios =
        turns.stream()
            .map(
                turn -> turn.getOrDefault(setup, Double.NaN) / turn.getOrDefault(STOCK, Double.NaN))
            .sorted()
            .toList();
    int low = (int) Math.max(0, (ratios.size() - 1.96 * Math.sqrt(ratios.size())) / 2 - 1);
    return String.format(
        Locale.ROOT,
        " %.3f (%.3f to %.3f) |",
        Benchmarks.median(ratios),
        ratios.get(low),
        ratios.get(ratios.size() - 1 - low));
  }

  private List<Map<String, Double>> time(String engine, List<String> statements, int rounds) {
    hive.set("hive.execution.engine", engine);
    List<Map<String, Double>> turns = new ArrayList<>();
    List<String> order = new ArrayList<>(setups.keySet());
    for (int round = 0; round < rounds; round++) {
      for (String sql : statements) {
        Collections.shuffle(order, random);
        Map<String, Double> turn = new HashMap<>();
        for (String setup : order) {
          setups.getOrDefault(setup, Map.of()).forEach(hive::set);
          turn.put(setup, compileSeconds(sql));
        }
        turns.add(turn);
      }
    }
    return turns;
  }

  /** By the server's own clock, which leaves out printing the plan. */
  private double compileSeconds(String sql) {
    return hive.run("EXPLAIN " + sql).console().stream()
        .filter(line -> line.contains("Completed compiling"))
        .mapToDouble(line -> Double.parseDouble(line.replaceAll(".*Time taken: ([\\d.]+).*", "$1")))
        .findFirst()
        .orElseThrow();
  }
}
