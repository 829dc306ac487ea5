package io.joinpilot.it.bench;

import io.joinpilot.it.fixture.DuckDb;
import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** One join at several degrees of skew: stock Hive, its own skew join, and auto. */
@Command(
    name = "skew",
    description = "The longest task and the total time of a skewed join.",
    showDefaultValues = true)
final class SkewBenchmark implements Callable<Integer> {
  private static final int REDUCERS = 16;
  private static final int FILES = 32;
  private static final int PEOPLE = 500_000;
  private static final long BUDGET = 10_000_000;
  private static final String VISITS =
      "SELECT k id, CASE WHEN k %% 100 < %d THEN 0 ELSE k * 7919 %% "
          + PEOPLE
          + " END person, k %% 997 paid FROM %s";
  private static final String JOIN =
      "SELECT count(*), sum(v.paid * p.born), max(concat(p.nick, v.id)) FROM visits%d v JOIN people p ON v.person = p.person";

  @Option(names = "--rows", description = "Thousands of rows on the skewed side.")
  private int thousands = 4_000;

  @Option(names = "--runs")
  private int runs = 3;

  @Option(names = "--engines", split = ",")
  private List<String> engines = List.of("tez", "mr");

  @Option(
      names = "--skews",
      split = ",",
      description = "Percent of the rows that have the hot key.")
  private List<Integer> skews = List.of(20, 50, 80);

  @Override
  public Integer call() throws IOException {
    HiveOptions options = QueryBenchmark.serverOptions().withJvmArg("-Dfixture.tasks.level=INFO");
    try (HiveServer server = HiveServer.start(options);
        HiveSession hive = server.connect();
        DuckDb duckDb = new DuckDb()) {
      hive.set("hive.execution.engine", "tez");
      Benchmarks.create(
          hive,
          duckDb,
          "people",
          "SELECT k person, k %% 80 born, concat('p', k) nick FROM %s",
          PEOPLE / 1000,
          8);
      for (int skew : skews) {
        Benchmarks.create(
            hive,
            duckDb,
            "visits" + skew,
            VISITS.formatted(skew, "%s").replace(" % ", " %% "),
            thousands,
            FILES);
      }
      // A mapper for each file, as a cluster would have, and no table small enough to hash.
      Map.of(
              "mapreduce.job.reduces", "" + REDUCERS,
              "mapreduce.input.fileinputformat.split.maxsize", "1000000",
              "hive.input.format", "org.apache.hadoop.hive.ql.io.HiveInputFormat",
              "tez.grouping.min-size", "1",
              "tez.grouping.max-size", "100000")
          .forEach(hive::set);
      System.out.println(
          "| Engine | Hot key | Setup | Longest task | Total |\n|---|---|---|---|---|");
      for (String engine : engines) {
        hive.set("hive.execution.engine", engine);
        for (int skew : skews) {
          String sql = JOIN.formatted(skew);
          compete(
              new Contest(hive, engine + " " + skew, sql, duckDb.rows(sql)), server, engine, skew);
        }
      }
    }
    return 0;
  }

  private void compete(Contest contest, HiveServer server, String engine, int skew)
      throws IOException {
    List<String> setups = new ArrayList<>(List.of("stock", "auto"));
    if (engine.equals("mr")) {
      setups.add(1, "Hive's skew join");
    }
    Map<String, List<double[]>> times = new LinkedHashMap<>();
    for (int run = skew == skews.get(0) ? -1 : 0; run < runs; run++) {
      for (String name : setups) {
        contest.hive().set("hive.optimize.skewjoin", String.valueOf(name.contains("skew")));
        Setup setup =
            (name.equals("auto") ? Setup.AUTO : Setup.STOCK)
                .withBudget(BUDGET)
                .withoutSmallTables();
        long start = Files.size(server.serverLog());
        double total = contest.time(setup);
        if (run >= 0) {
          times
              .computeIfAbsent(name, key -> new ArrayList<>())
              .add(new double[] {TaskTimes.longest(server.serverLog(), start), total});
        }
      }
    }
    times.forEach(
        (name, all) ->
            System.out.printf(
                Locale.ROOT,
                "| %s | %d%% | %s | %.2f s | %.1f s |%n",
                engine,
                skew,
                name,
                Benchmarks.median(all.stream().map(time -> time[0]).toList()),
                Benchmarks.median(all.stream().map(time -> time[1]).toList())));
  }
}
