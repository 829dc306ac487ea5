package io.joinpilot.it.bench;

import io.joinpilot.it.fixture.DuckDb;
import io.joinpilot.it.fixture.HiveSession;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** What it-tests/benchmark starts. */
@Command(
    name = "it-tests/benchmark",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    subcommands = {
      QueryBenchmark.class,
      DemoBenchmark.class,
      SkewBenchmark.class,
      RangeBenchmark.class,
      PartitionBenchmark.class,
      NeighbourBenchmark.class,
      Soak.class,
      CompileBenchmark.class,
      S3Benchmark.class,
      MemoryBenchmark.class
    })
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmarks())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  static double median(List<Double> values) {
    double[] sorted = values.stream().mapToDouble(Double::doubleValue).sorted().toArray();
    return (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
  }

  /** Of each, after a run of each to warm up. */
  static double[] mediansInTurn(List<DoubleSupplier> ways, int runs) {
    List<List<Double>> turns =
        Stream.generate(() -> ways.stream().map(DoubleSupplier::getAsDouble).toList())
            .limit(runs + 1L)
            .toList()
            .subList(1, runs + 1);
    return IntStream.range(0, ways.size())
        .mapToDouble(way -> median(turns.stream().map(turn -> turn.get(way)).toList()))
        .toArray();
  }

  static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (double) (System.nanoTime() - start) / 1e9;
  }

  /** The same table in both, from a SELECT whose {@code %s} has the numbers k from 0. */
  static void create(
      HiveSession hive, DuckDb duckDb, String table, String select, int thousands, int files) {
    String numbers =
        "(SELECT 1000L * a + b k FROM (SELECT posexplode(split(space(%d), ' ')) AS (a, x)) t"
                .formatted(thousands - 1)
            + " LATERAL VIEW posexplode(split(space(999), ' ')) u AS b, y DISTRIBUTE BY k DIV 100) n";
    hive.set("mapreduce.job.reduces", "" + files);
    hive.run("CREATE TABLE " + table + " STORED AS ORC AS " + select.formatted(numbers));
    duckDb.run(
        "CREATE TABLE "
            + table
            + " AS "
            + select.formatted("range(" + 1000 * thousands + ") n(k)"));
  }
}
