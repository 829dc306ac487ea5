package io.joinpilot.it.bench;

import io.joinpilot.it.fixture.DuckDb;
import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Stock Hive, stock Hive with its thresholds at the budget, and auto, on the same queries. */
@Command(
    name = "queries",
    description = "Run times of stock Hive and joinpilot.auto.",
    showDefaultValues = true)
final class QueryBenchmark implements Callable<Integer> {
  @Option(names = "--scale")
  private double scale = 1;

  @Option(names = "--runs")
  private int runs = 5;

  @Option(
      names = "--enough",
      description = "Runs after which a query that auto has won by 20%% in each is left.")
  private int enough = Integer.MAX_VALUE;

  @Option(names = "--engines", split = ",")
  private List<String> engines = List.of("tez", "mr");

  @Option(names = "--layouts", split = ",")
  private List<Layout> layouts = List.of(Layout.values());

  @Option(names = "--raised", arity = "1", description = "Whether to time raised thresholds too.")
  private boolean raised = true;

  @Option(names = "--only", split = ",", description = "Names of queries, such as Q3,Q5.")
  private List<String> only = List.of();

  @Option(names = "--search", split = ",", description = "TPC-H queries to find the best plan of.")
  private List<String> search = List.of("Q3", "Q5", "Q10");

  @Option(
      names = "--learn",
      split = ",",
      description = "TPC-H queries to time a second run of. The misleading layouts' all have one.")
  private List<String> learn = List.of("Q9", "Q18");

  @Option(names = "--counters", description = "tez.counters.max, which is 120 unless it is set.")
  private int counters = CompileBenchmark.ADVISED_COUNTERS;

  @Option(names = "--out", description = "Folder for benchmark-table.md and benchmark.svg.")
  private Path out = Project.projectRoot().resolve("it-tests/target/benchmark");

  private final SizeErrors sizeErrors = new SizeErrors();

  static HiveOptions serverOptions() {
    return CompileBenchmark.serverOptions()
        .withHeap("12g")
        .with("hive.explain.user", "false")

        // Once it spills, the default sorter of Tez 0.10.4 can take minutes over a shuffle of
        // seconds.
        .with("tez.runtime.sorter.class", "LEGACY");
  }

  @Override
  public Integer call() throws IOException {
    Path data =
        Files.createDirectories(Project.projectRoot().resolve("it-tests/target/benchmark-data"));
    Scoreboard scores = new Scoreboard(scale, runs);
    HiveOptions options = serverOptions().with("tez.counters.max", String.valueOf(counters));
    try (HiveServer server = HiveServer.start(options);
        HiveSession hive = server.connect();
        DuckDb tpch = new DuckDb();
        DuckDb retail = new DuckDb()) {
      Set<Layout> loaded = EnumSet.noneOf(Layout.class);
      for (Layout layout : layouts) {
        // Each workload has a table named customer.
        DuckDb duckDb = layout.base() == Layout.TPCH ? tpch : retail;
        Setup.STOCK.applyTo(hive);
        hive.set("hive.execution.engine", "tez");
        for (Layout needed : List.of(layout.base(), layout)) {
          if (loaded.add(needed)) {
            needed.load(server, hive, duckDb, scale, data);
          }
        }
        hive.run("USE " + layout.database());
        for (String engine : engines) {
          hive.set("hive.execution.engine", engine);
          compete(hive, duckDb, layout, engine, scores, server.root());
        }
      }
    }
    System.out.println(scores.table());
    System.out.println(sizeErrors.table());
    return 0;
  }

  private void compete(
      HiveSession hive,
      DuckDb duckDb,
      Layout layout,
      String engine,
      Scoreboard scores,
      Path scratch)
      throws IOException {
    boolean warm = layout != layouts.get(0);
    for (Map.Entry<String, String> query : layout.queries().entrySet()) {
      if (only.isEmpty() || only.contains(query.getKey())) {
        String label = String.join(" ", layout.database(), engine, query.getKey());
        Contest contest = new Contest(hive, label, query.getValue(), duckDb.rows(query.getValue()));
        List<Setup> setups =
            new ArrayList<>(raised ? Setup.ALWAYS : List.of(Setup.STOCK, Setup.AUTO));
        setups.replaceAll(setup -> setup.withBudget(layout.budget()));
        if (engine.equals("tez")) {
          Path log = Files.createTempDirectory(scratch, "log");
          contest.teach(Setup.secondRun(log).withBudget(layout.budget()));
          sizeErrors.add(layout.database(), log);
          Files.writeString(
              Files.createDirectories(out).resolve("size-errors.md"), sizeErrors.table());
        }
        if (!warm) {
          contest.run(setups, 1);
          warm = true;
        }
        if (layout == Layout.TPCH && search.contains(query.getKey())) {
          setups.add(PlanSearch.best(contest, scratch));
        }
        if (layout.misleads() || (layout == Layout.TPCH && learn.contains(query.getKey()))) {
          setups.add(contest.teach(Setup.secondRun(Files.createTempDirectory(scratch, "log"))));
        }
        scores.add(
            layout.database() + ", " + engine, query.getKey(), contest.run(setups, runs, enough));
        scores.write(Files.createDirectories(out));
      }
    }
  }
}
