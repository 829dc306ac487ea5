package io.joinpilot.it.bench;

import io.joinpilot.it.fixture.DuckDb;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.TpchData;
import io.joinpilot.it.sandbox.Demo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The sandbox's demo on the benchmarks' server, to show that the demo's times are fair. */
@Command(
    name = "demo",
    description = "The demo's query and rule, with the benchmarks' settings.",
    showDefaultValues = true)
final class DemoBenchmark implements Callable<Integer> {
  private static final String RULES =
      "{version: 1, rules: [{name: demo, when: {table: tpch.orders}, then: broadcast}]}";

  @Option(names = "--runs")
  private int runs = 5;

  @Override
  public Integer call() throws IOException {
    try (HiveServer server = HiveServer.start(QueryBenchmark.serverOptions());
        HiveSession hive = server.connect();
        DuckDb duckDb = new DuckDb()) {
      TpchData.load(hive, "tpch", Demo.SCALE, server.root(), System.err::println);
      TpchData.load(duckDb, Demo.SCALE, server.root());
      hive.run("USE tpch");
      hive.set("hive.execution.engine", "tez");
      Path rules = Files.writeString(server.root().resolve("demo.yaml"), RULES);
      Setup steered = Setup.byRules("rule", rules.toString());
      Contest contest = new Contest(hive, "demo", Demo.QUERY, duckDb.rows(Demo.QUERY));
      double[] seconds =
          Benchmarks.mediansInTurn(
              List.of(() -> contest.time(Setup.STOCK), () -> contest.time(steered)), runs);
      System.out.printf(
          Locale.ROOT,
          "| Stock | With the rule | Ratio |%n|---|---|---|%n| %.2f s | %.2f s | %.2f |%n",
          seconds[0],
          seconds[1],
          seconds[0] / seconds[1]);
    }
    return 0;
  }
}
