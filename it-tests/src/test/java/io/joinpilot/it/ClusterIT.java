package io.joinpilot.it;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.Project;
import io.joinpilot.it.fixture.Result;
import io.joinpilot.it.support.HivePlan;
import io.joinpilot.it.support.LogTail;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.ServerLog;
import io.joinpilot.it.support.Told;
import io.joinpilot.log.LogRecord;
import io.joinpilot.log.RunRecord;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.RemoteIterator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real containers and impersonation, with the jar, the rules and the log on HDFS. */
@Tag("yarn")
class ClusterIT {
  private static final String LOG = "/joinpilot/log";
  private static final String RULES =
      """
      version: 1
      rules:
        - { name: no-gamble, when: { stats: [stale, missing], memory: "> 100MB" }, then: stream }
        - { name: big-side, when: { table: many, join: inner }, then: broadcast }
        - { name: outer, when: { table: few, join: left }, then: shuffle }
      """;

  @TempDir private static Path work;
  private static HiveServer server;
  private static URI jar;

  @BeforeAll
  static void start() throws IOException {
    server =
        HiveServer.start(
            HiveOptions.defaults()
                .withYarn()
                .with("hive.server2.enable.doAs", "true")
                .with("hive.explain.user", "false")
                .with("hive.stats.column.autogather", "false")
                .with("joinpilot.rules", "hdfs:///joinpilot/rules.yaml")
                .with("joinpilot.log.dir", "hdfs://" + LOG));
    jar = server.upload(Project.pluginJar(), "/joinpilot/joinpilot.jar");
    server.upload(Files.writeString(work.resolve("rules.yaml"), RULES), "/joinpilot/rules.yaml");
    try (HiveSession hive = server.connect("ann")) {
      create(hive, "few", "1\n2\n");
      create(hive, "many", "1\n2\n2\n3\n4\n");
    }
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static void create(HiveSession hive, String table, String rows) throws IOException {
    hive.run("CREATE TABLE " + table + " (k int)");
    server.upload(
        Files.writeString(work.resolve(table), rows),
        server.root() + "/warehouse/" + table + "/rows");
  }

  private static HiveSession connect(String user, String engine) {
    HiveSession hive = server.connect(user);
    hive.run("ADD JAR " + jar);
    hive.set(Pilot.ANALYZER_HOOKS, Pilot.HOOK);
    hive.set(Pilot.LIFETIME_HOOKS, Pilot.HOOK);
    hive.set("joinpilot.console", "full");
    hive.set("hive.execution.engine", engine);
    return hive;
  }

  @Test
  void steeredPlansAndFunctionsRunInContainersAndEachUsersRecordsArrive() throws Exception {
    String sql =
        "SELECT a.k, c.k FROM few a JOIN many b ON a.k = b.k LEFT JOIN few c ON b.k + 1 = c.k";
    for (String[] session : new String[][] {{"bea", "tez"}, {"cy", "mr"}}) {
      try (HiveSession hive = connect(session[0], session[1])) {
        hive.set("hive.cbo.enable", "false");
        HivePlan plan = new HivePlan(hive.run("EXPLAIN " + sql).text());
        assertThat(plan.hashed()).containsExactly("b");
        assertThat(plan.strategies()).contains("shuffle");

        Result joined = hive.run(sql);
        assertThat(joined.rows().stream().map(List::toString).sorted())
            .containsExactly("[1, 2]", "[2, null]", "[2, null]");

        hive.set("hive.fetch.task.conversion", "none");
        Result inTask =
            hive.run(
                "SELECT s.row_count, e.strategy, r.name, h.decided_by FROM few"
                    + " LATERAL VIEW joinpilot_stats('many') s"
                    + " LATERAL VIEW joinpilot_explain('SELECT * FROM many LEFT JOIN few ON many.k = few.k') e"
                    + " LATERAL VIEW joinpilot_rules() r LATERAL VIEW joinpilot_history() h"
                    + " WHERE k = 1 AND r.priority = 1 AND h.status = 'succeeded' AND h.join_id = 1");
        assertThat(inTask.rows()).containsExactly(List.of("5", "shuffle", "no-gamble", "big-side"));
        assertThat(List.of(joined, inTask))
            .allMatch(result -> result.console().toString().contains("application_"));
      }
    }
    List<String> expected =
        List.of("bea plan", "bea plan", "bea run", "cy plan", "cy plan", "cy branch", "cy run");
    for (int tries = 0; tries < 40 && logged().size() < expected.size(); tries++) {
      Thread.sleep(500);
    }
    assertThat(logged()).containsExactlyInAnyOrderElementsOf(expected);
    RemoteIterator<LocatedFileStatus> files =
        server.fileSystem().listFiles(new org.apache.hadoop.fs.Path(LOG), true);
    while (files.hasNext()) {
      LocatedFileStatus file = files.next();
      assertThat(file.getOwner() + " " + file.getPermission())
          .isEqualTo(System.getProperty("user.name") + " rw-r-----");
    }
  }

  @Test
  void aBroadcastThatRunsStockHiveOutOfMemorySucceedsAtTheFirstAttempt() {
    String sql = "SELECT sum(length(w.pad) + m.k) FROM many m LEFT JOIN wide w ON m.k = w.k";
    try (HiveSession hive = connect("ann", "tez")) {
      // 1.2 GB of text in a file of a few kilobytes, which has no statistics as a table of its own.
      hive.run(
          "CREATE TABLE written STORED AS ORC AS SELECT pos k, repeat('x', 4000) pad"
              + " FROM (SELECT posexplode(split(space(299999), ' ')) AS (pos, x)) t");
      hive.run(
          "CREATE EXTERNAL TABLE wide (k int, pad string) STORED AS ORC LOCATION '"
              + server.root()
              + "/warehouse/written'");
      hive.set(Pilot.ANALYZER_HOOKS, "");
      assertThat(new HivePlan(hive.run("EXPLAIN " + sql).text()).hashed()).containsExactly("w");
      hive.set("hive.query.reexecution.enabled", "false");
      hive.set("tez.am.task.max.failed.attempts", "1");
      assertThatThrownBy(() -> hive.run(sql))
          .hasMessageFindingMatch("OutOfMemoryError|Java heap space");

      hive.set(Pilot.ANALYZER_HOOKS, Pilot.HOOK);
      Result steered = hive.run(sql);

      assertThat(steered.rows()).containsExactly(List.of("20012"));
      assertThat(Told.lines(steered.console()))
          .filteredOn(line -> line.contains("decided by no-gamble"))
          .hasSize(1);
    }
  }

  @Test
  void aWrongGuessIsCutOffAtTheBudgetOrRunsItsContainerOutOfMemoryAndTheStatementGoesOn() {
    // Nothing tells that each row is 8,000 bytes wide, and all of them 1.2 GB.
    String sql =
        "SELECT /*+ BROADCAST(w) */ sum(length(concat(w.pad, m.k))) FROM many m LEFT JOIN"
            + " (SELECT k, repeat('x', width) pad FROM narrow) w ON m.k = w.k";
    try (HiveSession hive = connect("ann", "tez")) {
      hive.run(
          "CREATE TABLE narrow STORED AS ORC AS SELECT k, 8000 + k % 1 width"
              + Numbers.upTo(150_000));
      for (String[] outcome :
          new String[][] {{"50MB", "was cut off"}, {"50GB", "could not be built"}}) {
        hive.set("joinpilot.memory.budget", outcome[0]);
        Result ran = hive.run(sql);

        assertThat(ran.rows()).containsExactly(List.of("40005"));
        assertThat(Told.lines(ran.console())).anyMatch(line -> line.contains(outcome[1]));
      }
    }
  }

  @Test
  void partitionsAreSkippedByTheKeysOfALocalTaskAndOfAnEarlierJob() throws IOException {
    try (HiveSession hive = connect("ann", "mr")) {
      hive.run("CREATE TABLE by_day (paid int) PARTITIONED BY (k int)");
      hive.run("ALTER TABLE by_day ADD PARTITION (k = 1) PARTITION (k = 2) PARTITION (k = 3)");
      for (int day = 1; day <= 3; day++) {
        server.upload(
            Files.writeString(work.resolve("day"), (day + "0\n").repeat(9)),
            server.root() + "/warehouse/by_day/k=" + day + "/rows");
      }
      Path rules =
          Files.writeString(
              work.resolve("days.yaml"),
              "version: 1\nrules:\n- { name: days, when: { table: by_day }, then: filter }\n");
      hive.set("joinpilot.rules", server.upload(rules, "/joinpilot/days.yaml").toString());
      for (String mapJoins : List.of("true", "false")) {
        hive.set("hive.auto.convert.join", mapJoins);
        Result ran = hive.run("SELECT d.paid FROM by_day d JOIN few f ON d.k = f.k");

        assertThat(ran.rows().stream().collect(groupingBy(row -> row.get(0), counting())))
            .isEqualTo(Map.of("10", 9L, "20", 9L));
        assertThat(Told.lines(ran.console()))
            .anyMatch(line -> line.contains("read 2 of the 3 partitions"));
      }
    }
  }

  @Test
  void aSpreadJoinSurvivesAFailedMapperAndTellsItsBusiestTask() throws Exception {
    String sql =
        "SELECT /*+ SKEW(h) */ count(*), sum(h.id) FROM hot h JOIN few f ON h.k = f.k WHERE fails_once(h.id)";
    try (HiveSession hive = connect("ann", "mr")) {
      hive.run("CREATE TABLE hot AS SELECT k id, 1 + k DIV 19000 k" + Numbers.upTo(20_000));
      hive.run("CREATE TEMPORARY FUNCTION fails_once AS 'io.joinpilot.it.extras.FailsOnce'");
      hive.set("hive.auto.convert.join", "false");
      hive.set("mapreduce.job.reduces", "2");
      hive.set("mapreduce.map.maxattempts", "2");
      assertThat(hive.run(sql).rows()).containsExactly(List.of("20000", "199990000"));
    }
    List<Double> shares = List.of();
    for (int tries = 0; tries < 40 && shares.isEmpty(); tries++) {
      Thread.sleep(500);
      shares =
          records().stream()
              .flatMap(
                  record -> record instanceof RunRecord run ? run.joins.stream() : Stream.empty())
              .map(join -> join.busiestShare)
              .filter(Objects::nonNull)
              .toList();
    }
    assertThat(shares).singleElement().matches(share -> share >= 0.5 && share < 0.8);
  }

  @Test
  void aSpreadJoinSurvivesMappersThatRunAgainInReusedContainers() throws IOException {
    String sql =
        "SELECT /*+ SKEW(h) */ count(*), sum(loses_map_outputs(h.id + f.k)) FROM hot_files h"
            + " JOIN few f ON h.k = f.k";
    try (HiveSession hive = connect("ann", "tez")) {
      hive.run("CREATE TABLE hot_files (id bigint, k int)");
      for (int file = 0; file < 6; file++) {
        int first = file * 1001;
        server.upload(
            Files.write(
                work.resolve("hot" + file),
                IntStream.range(first, first + 1001).mapToObj(id -> id + "\u00011").toList()),
            server.root() + "/warehouse/hot_files/" + file);
      }
      hive.run(
          "CREATE TEMPORARY FUNCTION loses_map_outputs AS 'io.joinpilot.it.extras.LosesMapOutputs'");
      hive.set("hive.auto.convert.join", "false");
      hive.set("mapreduce.job.reduces", "6");
      hive.set("hive.tez.input.format", "org.apache.hadoop.hive.ql.io.HiveInputFormat");
      hive.set("tez.grouping.min-size", "1");
      hive.set("tez.grouping.max-size", "1");
      // Two containers fit the cluster, so each runs several mappers, and most reducers must wait.
      hive.set("hive.tez.container.size", "4608");
      hive.set("hive.tez.java.opts", "-Xmx800m");
      ServerLog log = new ServerLog(server);

      Result ran = hive.run(sql);

      assertThat(Told.lines(ran.console())).anyMatch(line -> line.contains("spread h applied"));
      assertThat(log.lines())
          .as("a mapper that failed after it had finished")
          .anyMatch(Pattern.compile("Map 1: \\d\\(\\+\\d,-\\d\\)/6").asPredicate());
      assertThat(ran.rows()).containsExactly(List.of("6006", String.valueOf(6006 * 6007 / 2)));
    }
  }

  @Test
  void indexedJoinsRunInContainers() {
    String range =
        "SELECT /*+ RANGE_JOIN(s) */ count(*), count(s.lo) FROM points p LEFT JOIN spans s ON p.k BETWEEN s.lo AND s.hi";
    String either =
        "SELECT /*+ RANGE_JOIN(s), SHUFFLE(s) */ count(*) FROM points p JOIN spans s ON p.k = s.lo OR p.k = s.hi";
    try (HiveSession hive = connect("ann", "tez")) {
      hive.run("CREATE TABLE points AS SELECT k" + Numbers.upTo(2_000));
      hive.run("CREATE TABLE spans AS SELECT k * 10 lo, k * 10 + 4 hi FROM points WHERE k < 100");
      for (String engine : List.of("tez", "mr")) {
        hive.set("hive.execution.engine", engine);
        Result outer = hive.run(range);
        Result shuffled = hive.run(either);

        assertThat(outer.rows()).containsExactly(List.of("2000", "500"));
        assertThat(shuffled.rows()).containsExactly(List.of("200"));
        assertThat(List.of(outer, shuffled))
            .allSatisfy(
                ran ->
                    assertThat(ran.console().toString())
                        .contains("index s applied", "application_"));
      }
    }
  }

  private static List<LogRecord> records() throws IOException {
    Path copy = Files.createTempDirectory(work, "log").resolve("copy");
    server.download(LOG, copy);
    return new LogTail(copy).await(all -> true);
  }

  private static List<String> logged() throws IOException {
    return records().stream()
        .filter(record -> !record.user.equals("ann"))
        .map(record -> record.user + " " + record.event)
        .toList();
  }
}
