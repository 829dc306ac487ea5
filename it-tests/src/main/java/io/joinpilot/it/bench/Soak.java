package io.joinpilot.it.bench;

import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.JdbcRows;
import io.joinpilot.it.fixture.ServerUsage;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Many statements of all kinds at once, to see whether the server holds more and more. */
@Command(
    name = "soak",
    description =
        "Heap, threads and temporary files over many mixed statements. Exits with 1 if they grow.",
    showDefaultValues = true)
final class Soak implements Callable<Integer> {
  private static final int CONNECTIONS = 8;
  private static final int ROUNDS = 4;
  private static final double MOST_GROWTH = 1.1;
  private static final int SPARE = 10;

  /** The fixture's file system answers JoinPilot late about the last table. */
  private static final List<String> TABLES = List.of("a", "b", "slow_for_joinpilot");

  private static final List<String> HINTS =
      List.of(
          "",
          "/*+ BROADCAST(y) */",
          "/*+ SHUFFLE(y) */",
          "/*+ SHUFFLE(y), SKEW(x) */",
          "/*+ RANGE_JOIN(y) */");

  @Option(names = "--statements")
  private int statements = 2_000;

  private final AtomicInteger cancelled = new AtomicInteger();
  private final AtomicInteger ran = new AtomicInteger();

  @Override
  public Integer call() throws Exception {
    // Stock Hive keeps its last thousand cost-based planners, idle threads, and each statement's
    // log buffer for a minute.
    HiveOptions options =
        HiveOptions.defaults()
            .withFullJit()
            .withPluginInAuxlib()
            .with("joinpilot.lookup.timeout", "200ms")
            .with("hive.cbo.enable", "false")
            .with("hive.server2.operation.log.purgePolicy.timeToLive", "1s")
            .with("hive.server2.async.exec.keepalive.time", "1s")
            .with("hive.execution.engine", "mr")
            .with("mapreduce.task.io.sort.mb", "8")
            .withJvmArg("-Dfixture.log.level=WARN");
    ExecutorService threads = Executors.newCachedThreadPool();
    try (HiveServer server = HiveServer.start(options)) {
      List<Callable<Boolean>> connections = new ArrayList<>();
      try (HiveSession hive = server.connect()) {
        TABLES.forEach(
            table ->
                hive.run(
                    "CREATE TABLE "
                        + table
                        + " STORED AS ORC AS SELECT k, k % 4 g FROM (SELECT posexplode(split(space(99), ' ')) AS (k, x)) n"));
      }
      for (int id = 0; id < CONNECTIONS; id++) {
        connections.add(rounds(server, id, threads));
      }
      ServerUsage usage = new ServerUsage(server);
      List<long[]> rounds = new ArrayList<>();
      System.out.println("| Statements | Heap | Threads | Temporary files |\n|---|---|---|---|");
      for (int round = 1; round <= ROUNDS; round++) {
        for (Future<Boolean> done : threads.invokeAll(connections)) {
          done.get();
        }
        Thread.sleep(
            4_000); // Until the look-ups in the background, and Hive's idle threads, have ended.
        long[] now = {
          usage.liveBytes(),
          usage.threads(""),
          usage.filesUnder("scratch") + usage.filesUnder("local-scratch")
        };
        System.out.printf(
            Locale.ROOT,
            "| %d | %d MB | %d | %d |%n",
            round * statements / ROUNDS,
            now[0] >> 20,
            now[1],
            now[2]);
        rounds.add(now);
      }
      System.out.println(
          ran
              + " ran to their end, and "
              + cancelled
              + " were cancelled; the rest were EXPLAIN or table functions.");
      return IntStream.range(0, 3)
              .allMatch(
                  measure ->
                      (double) rounds.get(ROUNDS - 1)[measure]
                          <= MOST_GROWTH * (double) rounds.get(1)[measure] + SPARE)
          ? 0
          : 1;
    } finally {
      threads.shutdownNow();
    }
  }

  /**
   * One connection is on Tez: in local mode, several disturb each other. Tez keeps each job's files
   * until its session ends, so that one connects anew in each round.
   */
  private Callable<Boolean> rounds(HiveServer server, int id, ExecutorService threads)
      throws SQLException {
    Random random = new Random(id);
    if (id > 0) {
      Connection lasting = connect(server, id);
      return () -> round(lasting, id, random, threads);
    }
    return () -> {
      try (Connection onTez = connect(server, id)) {
        return round(onTez, id, random, threads);
      }
    };
  }

  private static Connection connect(HiveServer server, int id) throws SQLException {
    Connection connection = DriverManager.getConnection(server.url(), "user" + id, "");
    try (Statement settings = connection.createStatement()) {
      for (String setting :
          List.of(
              "hive.semantic.analyzer.hook=" + Setup.HOOK,
              "hive.query.lifetime.hooks=" + Setup.HOOK,
              "joinpilot.auto=" + (id % 2 == 0),
              "joinpilot.log.dir=" + server.root().resolve("log"),
              "mapreduce.job.reduces=2",
              "hive.execution.engine=" + (id == 0 ? "tez" : "mr"))) {
        settings.execute("SET " + setting);
      }
    }
    return connection;
  }

  private boolean round(Connection connection, int id, Random random, ExecutorService threads)
      throws Exception {
    for (int count = 0;
        count
            < statements / ROUNDS / CONNECTIONS + (id < statements / ROUNDS % CONNECTIONS ? 1 : 0);
        count++) {
      try (Statement statement = connection.createStatement()) {
        runOne(statement, random, threads);
      }
    }
    return true;
  }

  private void runOne(Statement statement, Random random, ExecutorService threads)
      throws Exception {
    String hint = HINTS.get(random.nextInt(HINTS.size()));
    String table = TABLES.get(random.nextInt(20) == 0 ? 2 : random.nextInt(2));
    String sql =
        "SELECT %s count(*) FROM %s x JOIN b y ON %s"
            .formatted(
                hint,
                table,
                hint.contains("RANGE") ? "x.g BETWEEN y.g AND y.g + 0.5" : "x.g = y.g");
    int kind = random.nextInt(100);
    if (kind < 3) {
      Future<Boolean> running = threads.submit(() -> statement.execute(sql));
      Thread.sleep(random.nextInt(1_500));
      statement.cancel();
      try {
        running.get();
      } catch (ExecutionException stopped) {
        cancelled.incrementAndGet();
      }
    } else if (kind < 15) {
      List<List<String>> rows = JdbcRows.read(statement.executeQuery(sql));
      if (!rows.equals(List.of(List.of("2500")))) {
        throw new IllegalStateException(sql + " gave " + rows);
      }
      ran.incrementAndGet();
    } else {
      statement.execute(
          kind < 20 ? "EXPLAIN SELECT joinpilot_stats('" + table + "')" : "EXPLAIN " + sql);
    }
  }
}
