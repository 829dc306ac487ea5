package io.joinpilot.it.bench;

import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.TpchData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times EXPLAIN with and without JoinPilot, turn about, on one server. */
@Command(name = "compile", description = "What the hook adds to compile time.")
final class CompileBenchmark implements Callable<Integer> {
  /** As the manual advises. At Hadoop's 120, the larger queries are left to Hive. */
  static final int ADVISED_COUNTERS = 1200;

  @Option(names = "--runs", defaultValue = "40", description = "0 leaves TPC-H out.")
  private int runs;

  @Option(
      names = "--shape-runs",
      defaultValue = "7",
      description = "0 leaves the deep and the wide plan out.")
  private int shapeRuns;

  @Option(names = "--partition-runs", defaultValue = "5")
  private int partitionRuns;

  @Option(names = "--partitions", defaultValue = "10000", description = "0 leaves that table out.")
  private int partitions;

  @Option(names = "--engines", split = ",")
  private List<String> engines = List.of("tez", "mr");

  static HiveOptions serverOptions() {
    return HiveOptions.defaults()
        .withFullJit()
        .withHeap("8g")
        .withPluginOnClassPath()
        .with("tez.counters.max", String.valueOf(ADVISED_COUNTERS))
        // Adding partitions by direct SQL fails on a schema that DataNucleus has made.
        .with("hive.metastore.try.direct.sql.ddl", "false");
  }

  @Override
  public Integer call() throws IOException {
    try (HiveServer server = HiveServer.start(serverOptions());
        HiveSession hive = server.connect()) {
      TpchData.load(hive, "tpch", 0.01, server.root(), System.err::println);
      hive.run("USE tpch");
      hive.set("joinpilot.log.dir", server.root().resolve("log").toString());

      CompileTimes times = new CompileTimes(hive, engines);
      times.addWithoutRules("No rules", false);
      times.addWithRules("10,000 rules", rules(server.root(), 10_000));
      times.addWithoutRules("auto", true);
      times.printHeading();
      List<String> tpch = IntStream.of(3, 5, 9, 10, 18).mapToObj(TpchData::query).toList();
      if (runs > 0) {
        times.compare("TPC-H 3, 5, 9, 10, 18", tpch, runs);
      }
      if (shapeRuns > 0) {
        times.compare("50 nested expressions", List.of(nested(50)), shapeRuns);
        times.compare("4,000 columns", List.of(wide(hive, 4_000)), shapeRuns);
      }
      if (partitions > 0) {
        createPartitions(hive);
        String join = "SELECT count(*) FROM parted p JOIN nation n ON p.k = n.n_nationkey";
        times.compare(partitions + " partitions", List.of(join), partitionRuns);
      }
    }
    return 0;
  }

  /**
   * The last rule matches no table here, but has every input sized from its files to find that out.
   */
  static Path rules(Path folder, int count) throws IOException {
    String rules =
        IntStream.range(1, count)
            .mapToObj(
                i ->
                    "- { name: r%d, when: { table: db%d.*, rows: '< 1M' }, then: broadcast }\n"
                        .formatted(i, i))
            .collect(Collectors.joining());
    String sized = "- { name: sized, when: { stats: fresh, memory: '> 1000GB' }, then: stream }\n";
    return Files.writeString(
        folder.resolve(count + ".yaml"), "version: 1\nrules:\n" + rules + sized);
  }

  /** Each level reads the one beneath it three times. */
  private static String nested(int depth) {
    String query = "SELECT n_nationkey id, n_name s FROM nation";
    for (int level = 0; level < depth; level++) {
      query =
          "SELECT id, max(CASE WHEN id = 1 THEN s WHEN id = 2 THEN upper(s) ELSE lower(s) END) s FROM (%s) t GROUP BY id"
              .formatted(query);
    }
    return "SELECT t.s, r.r_name FROM (" + query + ") t JOIN region r ON t.id = r.r_regionkey";
  }

  private static String wide(HiveSession hive, int columns) {
    // Derby has no room for the list of the columns that have statistics.
    hive.set("hive.stats.autogather", "false");
    hive.run(
        IntStream.range(0, columns)
            .mapToObj(column -> "c" + column + " string")
            .collect(Collectors.joining(", ", "CREATE TABLE wide (k bigint, ", ") STORED AS ORC")));
    return "SELECT * FROM wide w JOIN nation n ON w.k = n.n_nationkey";
  }

  private void createPartitions(HiveSession hive) {
    hive.run("CREATE TABLE parted (k bigint) PARTITIONED BY (p int) STORED AS ORC");
    for (int first = 0; first < partitions; first += 1_000) {
      System.err.println("Adding partitions from " + first);
      hive.run(
          IntStream.range(first, Math.min(partitions, first + 1_000))
              .mapToObj(p -> " PARTITION (p = " + p + ")")
              .collect(Collectors.joining("", "ALTER TABLE parted ADD", "")));
    }
  }
}
