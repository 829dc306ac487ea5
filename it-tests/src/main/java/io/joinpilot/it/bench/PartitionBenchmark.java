package io.joinpilot.it.bench;

import static java.util.stream.Collectors.joining;

import io.joinpilot.it.fixture.DuckDb;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * On MapReduce, daily partitions joined to a few days of a calendar: stock Hive, the days listed by
 * hand, and auto.
 */
@Command(
    name = "partitions",
    description = "A join on a partition column, against the partitions listed by hand.",
    showDefaultValues = true)
final class PartitionBenchmark implements Callable<Integer> {
  private static final int DAYS = 360;
  private static final int EVERY = 30;
  private static final String JOIN =
      "SELECT count(*), sum(s.paid) FROM sales%d s JOIN calendar c ON s.d = c.d WHERE c.day_of_month = 0";

  @Option(
      names = "--sizes",
      split = ",",
      description = "Thousands of rows in all partitions together.")
  private List<Integer> sizes = List.of(360, 18_000);

  @Option(names = "--runs")
  private int runs = 11;

  @Override
  public Integer call() {
    try (HiveServer server = HiveServer.start(QueryBenchmark.serverOptions());
        HiveSession hive = server.connect();
        DuckDb duckDb = new DuckDb()) {
      System.out.println("| Rows | Stock | Days listed | auto |\n|---|---|---|---|");
      Benchmarks.create(
          hive,
          duckDb,
          "calendar",
          "SELECT CAST(k AS int) d, k %% " + EVERY + " day_of_month FROM %s",
          1,
          1);
      for (int size : sizes) {
        create(hive, duckDb, size);
        hive.set("hive.execution.engine", "mr");
        compete(hive, duckDb, size);
      }
    }
    return 0;
  }

  private static void create(HiveSession hive, DuckDb duckDb, int size) {
    Setup.STOCK.applyTo(hive);
    hive.set("hive.execution.engine", "tez");
    hive.set("hive.stats.column.autogather", "false");
    hive.set("hive.exec.max.dynamic.partitions.pernode", String.valueOf(DAYS));
    Benchmarks.create(
        hive,
        duckDb,
        "rows" + size,
        "SELECT k %% 997 paid, CAST(k %% " + DAYS + " AS int) d FROM %s",
        size,
        1);
    hive.run(
        "CREATE TABLE sales%1$d PARTITIONED BY (d) STORED AS ORC AS SELECT * FROM rows%1$d"
            .formatted(size));
    duckDb.run("CREATE VIEW sales%1$d AS FROM rows%1$d".formatted(size));
    hive.set("mapreduce.job.reduces", "-1");
  }

  private void compete(HiveSession hive, DuckDb duckDb, int size) {
    String sql = JOIN.formatted(size);
    String days =
        IntStream.range(0, DAYS / EVERY)
            .mapToObj(month -> String.valueOf(month * EVERY))
            .collect(joining(", ", " AND s.d IN (", ")"));
    Contest plain = new Contest(hive, size + "K rows", sql, duckDb.rows(sql));
    Contest listed =
        new Contest(hive, plain.label() + ", days listed", sql + days, plain.expected());
    List<DoubleSupplier> ways =
        List.of(
            () -> plain.time(Setup.STOCK),
            () -> listed.time(Setup.STOCK),
            () -> plain.time(Setup.AUTO));
    double[] seconds = Benchmarks.mediansInTurn(ways, runs);
    System.out.printf(
        Locale.ROOT,
        "| %,d | %.2f s | %.2f s | %.2f s |%n",
        1000L * size,
        seconds[0],
        seconds[1],
        seconds[2]);
  }
}
