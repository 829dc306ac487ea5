package io.joinpilot.it.sandbox;

import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.Result;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One query, first as Hive plans it and then with a rule that asks for the other kind of join. */
public final class Demo {
  /** Big enough that Hive on Tez, left alone, shuffles orders. */
  public static final double SCALE = 0.2;

  public static final String QUERY =
      """
      SELECT o_orderpriority, count(*) AS items, sum(l_extendedprice) AS revenue
      FROM lineitem JOIN orders ON l_orderkey = o_orderkey
      GROUP BY o_orderpriority ORDER BY o_orderpriority""";
  private static final String CONSOLE_PREFIX = "JoinPilot:";

  private final HiveSession hive;
  private final PrintStream out;

  private record Run(PlanOutline plan, Result result, double seconds) {}

  Demo(HiveSession hive, PrintStream out) {
    this.hive = hive;
    this.out = out;
  }

  /** True if the rule changed the join and left the rows as they were. */
  boolean show() {
    hive.run("USE " + Sandbox.DATABASE);
    hive.set("hive.explain.user", "false");
    section("The query", QUERY.lines().toList());
    Run stock = run("Hive's own plan");

    String rule = stock.plan().hasMapJoin() ? "joinpilot.shuffle" : "joinpilot.broadcast";
    List<String> statements = new ArrayList<>(Sandbox.installStatements());
    statements.add("SET " + rule + "=" + Sandbox.DATABASE + ".orders");
    section("Turning JoinPilot on, with one rule", statements.stream().map(s -> s + ";").toList());
    statements.forEach(hive::run);
    Run steered = run("The plan with the rule");
    section(
        "What JoinPilot said",
        steered.result().console().stream()
            .filter(line -> line.contains(CONSOLE_PREFIX))
            .map(line -> line.substring(line.indexOf(CONSOLE_PREFIX)))
            .toList());

    boolean sameRows = stock.result().rows().equals(steered.result().rows());
    section(
        sameRows ? "The same rows both times" : "DIFFERENT ROWS: without the rule", lines(stock));
    if (!sameRows) {
      section("and with it", lines(steered));
    }
    section(
        "Time, after one run to warm up", List.of(time("without", stock), time("with", steered)));
    boolean planChanged = stock.plan().hasMapJoin() != steered.plan().hasMapJoin();
    if (!planChanged) {
      out.println("\nThe rule did not change the join.");
    }
    return sameRows && planChanged;
  }

  private Run run(String title) {
    PlanOutline plan = new PlanOutline(hive.run("EXPLAIN " + QUERY).text());
    section(title, plan.lines());
    hive.run(QUERY);
    long start = System.nanoTime();
    Result result = hive.run(QUERY);
    return new Run(plan, result, (System.nanoTime() - start) / 1e9);
  }

  private static List<String> lines(Run run) {
    return run.result().text().lines().toList();
  }

  private static String time(String label, Run run) {
    String join = run.plan().hasMapJoin() ? "map join" : "shuffle join";
    return String.format(
        Locale.ROOT, "%-17s %.2f s  (%s)", label + " the rule", run.seconds(), join);
  }

  private void section(String title, List<String> lines) {
    out.println();
    out.println(title);
    lines.forEach(line -> out.println("  " + line));
  }
}
