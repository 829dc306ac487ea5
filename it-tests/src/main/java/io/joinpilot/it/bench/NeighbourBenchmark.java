package io.joinpilot.it.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.ServerUsage;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * How long one statement's compiling holds up another connection's, as Hive compiles one at a time.
 */
@Command(
    name = "neighbour",
    description = "How long an EXPLAIN over gzip tables holds up another connection.",
    showDefaultValues = true)
final class NeighbourBenchmark implements Callable<Integer> {
  private static final int TABLES = 6;
  private static final int WARM_UPS = 12;
  private static final String JOIN =
      IntStream.range(1, TABLES)
          .mapToObj(table -> " JOIN t%d ON t%d.v = t%1$d.k".formatted(table, table - 1))
          .collect(joining("", "EXPLAIN SELECT count(*) FROM t0", ""));

  @Option(names = "--rows", description = "Millions of rows in each table.")
  private int millions = 7;

  @Option(names = "--runs")
  private int runs = 5;

  @Override
  public Integer call() throws IOException, InterruptedException {
    HiveOptions options = CompileBenchmark.serverOptions().with("joinpilot.lookup.timeout", "");
    try (HiveServer server = HiveServer.start(options);
        HiveSession hive = server.connect();
        HiveSession neighbour = server.connect()) {
      Path file = write(server.root().resolve("rows.gz"));
      for (int table = 0; table < TABLES; table++) {
        hive.run("CREATE TABLE t" + table + " (k int, v int)");
        hive.run("LOAD DATA LOCAL INPATH '" + file + "' INTO TABLE t" + table);
      }
      hive.set("mapreduce.job.reduces", "20");
      hive.set("hive.query.lifetime.hooks", Setup.HOOK);
      System.out.println(
          "| Setup | The neighbour's longest EXPLAIN SELECT 1 | The EXPLAIN itself |\n|---|---|---|");
      for (String setup : List.of("stock", "nothing asked", "auto")) {
        hive.set("hive.semantic.analyzer.hook", setup.equals("stock") ? "" : Setup.HOOK);
        hive.set("joinpilot.auto", String.valueOf(setup.equals("auto")));
        hive.set("joinpilot.log.dir", server.root().resolve("log").toString());
        List<Double> longest = new ArrayList<>();
        List<Double> own = new ArrayList<>();
        for (int warmUp = 0; warmUp < WARM_UPS; warmUp++) {
          hive.run(JOIN);
          neighbour.run("EXPLAIN SELECT 1");
        }
        for (int run = 0; run < runs; run++) {
          awaitLookUps(server);
          makeNew(server);
          CompletableFuture<Double> explained =
              CompletableFuture.supplyAsync(() -> Benchmarks.seconds(() -> hive.run(JOIN)));
          double most = 0;
          while (!explained.isDone()) {
            most = Math.max(most, Benchmarks.seconds(() -> neighbour.run("EXPLAIN SELECT 1")));
          }
          longest.add(most);
          own.add(explained.join());
        }
        System.out.printf(
            Locale.ROOT,
            "| %s | %.2f s | %.2f s |%n",
            setup,
            Benchmarks.median(longest),
            Benchmarks.median(own));
      }
    }
    return 0;
  }

  /** So that each run begins on an idle server. */
  private static void awaitLookUps(HiveServer server) throws IOException, InterruptedException {
    while (new ServerUsage(server).threads("joinpilot-files") > 0) {
      Thread.sleep(500);
    }
  }

  /** With another time, no file's sample is in a cache. */
  private static void makeNew(HiveServer server) throws IOException {
    for (int table = 0; table < TABLES; table++) {
      Files.setLastModifiedTime(
          server.root().resolve("warehouse/t" + table + "/rows.gz"), FileTime.from(Instant.now()));
    }
  }

  private Path write(Path file) throws IOException {
    Random random = new Random(2);
    try (Writer rows =
        new BufferedWriter(
            new OutputStreamWriter(new GZIPOutputStream(Files.newOutputStream(file)), UTF_8))) {
      for (int row = 0; row < millions * 1_000_000; row++) {
        rows.write(random.nextInt(100_000_000) + "\u0001" + random.nextInt(100_000_000) + "\n");
      }
    }
    return file;
  }
}
