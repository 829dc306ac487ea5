package io.joinpilot.it.bench;

import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.S3Server;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times EXPLAIN of a join of two partitioned tables on a slow S3, with and without JoinPilot. */
@Command(
    name = "s3",
    description = "What the hook adds to compile time on S3. ",
    showDefaultValues = true)
final class S3Benchmark implements Callable<Integer> {
  private static final byte[] ROWS = "1\n2\n3\n".getBytes(StandardCharsets.UTF_8);

  @Option(names = "--partitions", description = "Of each table.")
  private int partitions = 1_000;

  @Option(names = "--delay", description = "Milliseconds added to each request.")
  private int delay = 50;

  @Option(names = "--runs")
  private int runs = 5;

  @Option(names = "--engines", split = ",")
  private List<String> engines = List.of("tez", "mr");

  @Override
  public Integer call() throws IOException {
    try (S3Server s3 = new S3Server();
        HiveServer server = HiveServer.start(s3.reachedBy(CompileBenchmark.serverOptions()));
        HiveSession hive = server.connect()) {
      for (String table : List.of("sales", "refunds")) {
        System.err.println("Adding the partitions of " + table);
        IntStream.range(0, partitions).forEach(p -> s3.put(table + "/p=" + p + "/rows", ROWS));
        hive.run(
            "CREATE EXTERNAL TABLE %s (k int) PARTITIONED BY (p int) LOCATION '%s/%1$s'"
                .formatted(table, S3Server.BUCKET));
        hive.run(
            IntStream.range(0, partitions)
                .mapToObj(p -> " PARTITION (p = " + p + ")")
                .collect(Collectors.joining("", "ALTER TABLE " + table + " ADD", "")));
      }
      s3.link().delay(Duration.ofMillis(delay));
      CompileTimes times = new CompileTimes(hive, engines);
      times.addWithRules("With both inputs sized", CompileBenchmark.rules(server.root(), 1));
      times.printHeading();
      String join = "SELECT count(*) FROM sales s JOIN refunds r ON s.k = r.k";
      times.compare("2 tables of " + partitions + " partitions", List.of(join), runs);
    }
    return 0;
  }
}
