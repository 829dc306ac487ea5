package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.ServerUsage;
import io.joinpilot.it.support.HivePlan;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.LogTail;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.log.LogRecord;
import io.joinpilot.log.PlanRecord;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Order(Lab.OWN_SERVER)
@Tag("slow")
class ManyConnectionsIT {
  private static final int CONNECTIONS = 16;
  private static final int ROUNDS = 3;

  /** Class loaders that Hadoop's comparator cache, DataNucleus's pool and a live thread keep. */
  private static final int KEPT_BY_HIVE = 4;

  private static final int EACH_IN_A_ROUND = 105;
  private static final String EXPLAIN = "EXPLAIN SELECT a.k FROM a JOIN b ON a.k = b.k";

  /**
   * So that whatever stays in memory is ours. Stock Hive's cost-based optimizer caches its last
   * thousand planners, each with its session's class loader, and an idle thread keeps one too. Each
   * statement's log buffer of 256 KB stays for a minute.
   */
  private static final HiveOptions KEEPS_NOTHING =
      HiveOptions.defaults()
          .with("hive.cbo.enable", "false")
          .with("hive.server2.operation.log.purgePolicy.timeToLive", "1s")
          .with("hive.server2.thrift.min.worker.threads", "1")
          .with("hive.server2.thrift.worker.keepalive.time", "1s")
          .with("hive.server2.async.exec.keepalive.time", "1s");

  @BeforeAll
  static void stopTheSharedServer() {
    Lab.stop();
  }

  @Test
  void compileAtOnceWithoutCrossingLosingOrGrowing(@TempDir Path log) throws Exception {
    HiveOptions options =
        KEEPS_NOTHING
            .withPluginOnClassPath()
            .with(Pilot.ANALYZER_HOOKS, Pilot.HOOK)
            .with("joinpilot.log.dir", log.toString())
            .with("hive.explain.user", "false")
            .with("hive.driver.parallel.compilation", "true")
            .withFullJit();
    ExecutorService threads = Executors.newFixedThreadPool(CONNECTIONS);
    try (HiveServer server = HiveServer.start(options)) {
      createTables(server);
      List<Callable<Integer>> connections = new ArrayList<>();
      for (int id = 0; id < CONNECTIONS; id++) {
        connections.add(connection(server, log, id));
      }
      List<long[]> usage = new ArrayList<>();
      int compiled = 0;
      for (int round = 0; round < ROUNDS; round++) {
        for (Future<Integer> done : threads.invokeAll(connections)) {
          compiled += done.get();
        }
        Thread.sleep(3_000); // Until the idle threads of Hive's pools have ended.
        usage.add(
            new long[] {new ServerUsage(server).liveBytes(), new ServerUsage(server).threads("")});
      }

      int expected = compiled;
      List<LogRecord> records = new LogTail(log).await(all -> all.size() >= expected);
      assertThat(records).hasSize(expected).hasSizeGreaterThan(5_000);
      assertThat(records.stream().map(record -> record.queryId).distinct()).hasSize(expected);
      assertThat(records)
          .allMatch(
              record -> ((PlanRecord) record).joins.get(0).decidedBy.equals("of-" + record.user));
      for (int measure = 0; measure < 2; measure++) {
        assertThat(usage.get(ROUNDS - 1)[measure])
            .as(List.of("heap", "threads").get(measure))
            .isLessThan(usage.get(ROUNDS - 2)[measure] * 115 / 100);
      }
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  void repeatedAddJarLeavesNoThreadOrClassLoader() throws Exception {
    try (HiveServer server = HiveServer.start(KEEPS_NOTHING)) {
      createTables(server);
      int sessions = 12;
      for (int session = 0; session < sessions; session++) {
        try (Pilot pilot = Pilot.withAddJar(server, session % 2 == 0 ? "tez" : "mr")) {
          assertThat(
                  pilot
                      .rules(
                          "name: r, when: { rows: '< 9' }, then: shuffle",
                          "name: sampled, when: { key_skew: '> 99%' }, then: warn")
                      .run(EXPLAIN)
                      .join()
                      .decidedBy)
              .isEqualTo("r");
        }
      }
      // Hive's ended threads hold a loader until they are finalized, which takes two collections.
      for (int tries = 0;
          tries < 30
              && (new ServerUsage(server).threads("joinpilot") > 0
                  || new ServerUsage(server).instancesOf("io.joinpilot.config.ServerSite")
                      > KEPT_BY_HIVE);
          tries++) {
        Thread.sleep(1_000);
      }
      assertThat(new ServerUsage(server).threads("joinpilot")).isZero();
      assertThat(new ServerUsage(server).instancesOf("io.joinpilot.config.ServerSite"))
          .isLessThanOrEqualTo(KEPT_BY_HIVE);
    }
  }

  private static void createTables(HiveServer server) {
    try (HiveSession hive = server.connect()) {
      hive.run("CREATE TABLE a STORED AS ORC AS SELECT 1 k");
      hive.run("CREATE TABLE b STORED AS ORC AS SELECT 1 k");
    }
  }

  /** A third of the connections hash a, a third hash b, and the rest shuffle. */
  private static Callable<Integer> connection(HiveServer server, Path log, int id) {
    Pilot pilot = new Pilot(server.connect("user" + id), server.root(), log);
    String hashed = List.of("a", "b", "").get(id % 3);
    pilot.set("hive.execution.engine", id % 2 == 0 ? "tez" : "mr");
    pilot.rules(
        "name: of-user%d, when: { table: %s }, then: %s"
            .formatted(
                id, hashed.isEmpty() ? "a" : hashed, hashed.isEmpty() ? "shuffle" : "broadcast"));
    return () -> {
      for (int statement = 0; statement < EACH_IN_A_ROUND; statement++) {
        assertThat(String.join("", new HivePlan(pilot.hive().run(EXPLAIN).text()).hashed()))
            .isEqualTo(hashed);
      }
      return EACH_IN_A_ROUND;
    };
  }
}
