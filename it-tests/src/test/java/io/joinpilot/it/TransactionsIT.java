package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.StatementFailed;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Steered;
import io.joinpilot.it.support.Told;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A server with ACID tables, the results cache, and a rule file of its own. */
@Order(Lab.OWN_SERVER)
@Tag("slow")
class TransactionsIT {
  private static final String ACID =
      " (k int, v string) STORED AS ORC TBLPROPERTIES ('transactional'='true')";

  @TempDir private static Path folder;
  private static HiveServer server;

  @BeforeAll
  static void start() throws IOException {
    Lab.stop();
    Path rules =
        Files.writeString(
            folder.resolve("rules.yaml"),
            "version: 1\nrules:\n  - { name: servers, when: { reads: guarded }, then: shuffle }\n");
    server =
        HiveServer.start(
            HiveOptions.defaults()
                .with("joinpilot.rules", rules.toString())
                .with("hive.support.concurrency", "true")
                .with("hive.txn.manager", "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager")
                // Hive caches no results for a user that it impersonates.
                .with("hive.server2.enable.doAs", "false")
                .with("hive.query.results.cache.enabled", "true"));
    try (Pilot pilot = Pilot.withAddJar(server, "tez")) {
      pilot.sql(
          "CREATE TABLE changes" + ACID,
          "INSERT INTO changes VALUES (2, 'new'), (3, 'gone'), (4, 'added')");
      pilot.sql("CREATE TABLE guarded" + ACID, "INSERT INTO guarded VALUES (2, 'a')");
    }
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void aTableThatOneJobWouldReadTwice() {
    try (Pilot pilot = Pilot.withAddJar(server, "tez")) {
      pilot.sql(
          "CREATE TABLE written_once" + ACID,
          "INSERT INTO written_once VALUES (9, '')",
          "CREATE TABLE written_often" + ACID);
      for (int key = 1; key <= 3; key++) {
        pilot.sql("INSERT INTO written_often VALUES (" + key + ", '')");
      }
      pilot.set("hive.execution.engine", "mr").set("hive.query.results.cache.enabled", false);
      for (String union :
          List.of(
              "written_once UNION ALL SELECT k FROM written_often",
              "written_often UNION ALL SELECT k FROM written_once")) {
        new Steered(
                "SELECT count(b.k) FROM (SELECT k FROM "
                    + union
                    + ") u LEFT JOIN written_often b ON u.k = b.k",
                "3")
            .isRefused(pilot.set("joinpilot.shuffle", ""), "map", "written_often", "transactional");
      }
    }
  }

  @OnBothEngines
  void mergeAndUpdateAreSteeredBothWays(String engine) {
    for (String setting : List.of("joinpilot.broadcast", "joinpilot.shuffle")) {
      boolean broadcast = setting.endsWith("broadcast");
      String table = "t_" + engine + "_" + broadcast;
      String merge =
          "MERGE INTO "
              + table
              + " t USING changes c ON t.k = c.k WHEN MATCHED AND c.v = 'gone' THEN DELETE"
              + " WHEN MATCHED THEN UPDATE SET v = c.v";
      String update =
          "UPDATE "
              + table
              + " SET v = 'seen' WHERE k IN (SELECT k - 1 FROM changes WHERE v = 'new')";
      try (Pilot pilot = Pilot.withAddJar(server, engine)) {
        pilot.sql(
            "CREATE TABLE " + table + ACID,
            "INSERT INTO " + table + " VALUES (1, 'a'), (2, 'b'), (3, 'c')");
        (broadcast ? pilot.withNoSmallTables() : pilot).set(setting, "changes");

        for (String sql : List.of(merge, update)) {
          assertThat(pilot.stock(sql).strategies()).doesNotContain(broadcast ? "map" : "shuffle");
          Told explained = pilot.explain(sql);
          assertThat(explained.hivePlan().strategies())
              .as(explained.console())
              .containsExactly(broadcast ? "map" : "shuffle");
          assertThat(pilot.run(sql).join().decidedBy).isEqualTo(setting);
        }

        assertThat(Lab.sorted(pilot.run("SELECT * FROM " + table).rows()))
            .containsExactly("[1, seen]", "[2, new]");
      }
    }
  }

  @Test
  void onMapReduceAnInsertGetsNoConditionalWhoseBranchWouldLoseItsRows() {
    try (Pilot pilot = Pilot.withAddJar(server, "mr").set("joinpilot.broadcast", "doubtful")) {
      pilot.sql(
          "CREATE TABLE filled" + ACID,
          "CREATE TABLE doubtful (k int) STORED AS SEQUENCEFILE",
          "SET hive.stats.autogather=false",
          "INSERT INTO doubtful VALUES (2), (3)");

      Told ran =
          pilot
              .withNoSmallTables()
              .run(
                  "INSERT INTO filled SELECT c.k, c.v FROM changes c JOIN doubtful d ON c.k = d.k");

      assertThat(ran.join().requests.get(0).reason).contains("can have no backup");
      assertThat(Lab.sorted(pilot.run("SELECT * FROM filled").rows()))
          .containsExactly("[2, new]", "[3, gone]");
    }
  }

  @Test
  void norDoesAJoinWhoseJobAlsoRunsAnotherInsert() {
    try (Pilot pilot = Pilot.withAddJar(server, "mr").set("joinpilot.broadcast", "unsure")) {
      pilot
          .withNoSmallTables()
          .sql(
              "CREATE TABLE beside" + ACID,
              "CREATE TABLE matched (k int)",
              "CREATE TABLE source AS SELECT k" + Numbers.upTo(400),
              "CREATE TABLE unsure (k int) STORED AS SEQUENCEFILE",
              "SET hive.stats.autogather=false",
              "INSERT INTO unsure VALUES (2)");

      String joining = " INSERT INTO matched SELECT k WHERE k IN (SELECT k FROM unsure)";
      String plain = " INSERT INTO beside SELECT k, 'v' WHERE k >= 0";

      pilot.run("FROM source" + joining + plain);
      pilot.run("FROM source" + plain + joining);

      assertThat(pilot.run("SELECT count(k + 1) FROM beside").rows())
          .containsExactly(List.of("800"));
    }
  }

  @Test
  void anOverwriteWithNoPartitionToReadEmptiesItsTable() {
    try (Pilot pilot = Pilot.withAddJar(server, "tez").withNoSmallTables()) {
      pilot.sql(
          "CREATE TABLE overwritten" + ACID,
          "INSERT INTO overwritten VALUES (99, 'old')",
          "CREATE TABLE no_days (k int) PARTITIONED BY (p int) STORED AS ORC");

      pilot
          .set("joinpilot.broadcast", "changes")
          .run(
              "INSERT OVERWRITE TABLE overwritten SELECT c.k, c.v FROM no_days n JOIN changes c ON n.k = c.k");

      assertThat(pilot.run("SELECT * FROM overwritten").rows()).isEmpty();
    }
  }

  /** Hive hashes the smaller table, which is the target, and its local task has no ROW__ID. */
  private static String mergeThatFailsInStockHive(Pilot pilot, String target) {
    pilot.sql(
        "CREATE TABLE " + target + ACID,
        "INSERT INTO " + target + " VALUES (2, 'old')",
        "CREATE TABLE IF NOT EXISTS many_changes AS SELECT k, 'new' v" + Numbers.upTo(2_000));
    String merge =
        "MERGE INTO %s t USING many_changes c ON t.k = c.k WHEN MATCHED THEN UPDATE SET v = c.v"
            .formatted(target);
    assertThatThrownBy(() -> pilot.withoutHook(merge)).isInstanceOf(StatementFailed.class);
    return merge;
  }

  @ParameterizedTest
  @CsvSource({"by_auto, joinpilot.auto, true", "by_setting, joinpilot.broadcast, by_setting"})
  void aRequestOrAutoKeepsHiveFromAPlanThatIsSureToFail(String target, String key, String value) {
    try (Pilot pilot = Pilot.withAddJar(server, "mr")) {
      String merge = mergeThatFailsInStockHive(pilot, target);

      pilot.set(key, value).run(merge);

      assertThat(pilot.run("SELECT v FROM " + target).rows()).containsExactly(List.of("new"));
    }
  }

  @Test
  void anExpressionOfAMergeIsKeptAndTheMergeIsAppliedOnce() {
    try (Pilot pilot = Pilot.withAddJar(server, "tez").withNoSmallTables()) {
      pilot.sql("CREATE TABLE parsed" + ACID, "INSERT INTO parsed VALUES (2, ' 4')");

      Told ran =
          pilot
              .set("joinpilot.broadcast", "parsed")
              .run(
                  "MERGE INTO parsed t USING changes c ON t.k = c.k"
                      + " WHEN MATCHED THEN UPDATE SET v = CAST(concat(t.v, c.k, ' ') AS int)"
                      + " WHEN NOT MATCHED THEN INSERT VALUES (c.k, c.v)");

      assertThat(ran.join().strategy).as(ran.console()).isEqualTo("map");
      assertThat(Lab.sorted(pilot.run("SELECT * FROM parsed").rows()))
          .containsExactly("[2, 42]", "[3, gone]", "[4, added]");
    }
  }

  @Test
  void aHintInTheSubqueryOfAnUpdateOrADeleteHolds() {
    try (Pilot pilot = Pilot.withAddJar(server, "tez")) {
      pilot.sql("CREATE TABLE hinted" + ACID, "INSERT INTO hinted VALUES (2, 'b')");
      for (String change : List.of("DELETE FROM hinted", "UPDATE default.hinted SET v = 'x'")) {
        Told explained =
            pilot.explain(change + " WHERE k IN (SELECT /*+ SHUFFLE(c) */ k FROM changes c)");
        assertThat(explained.outcomes()).as(change).containsExactly("hint shuffle c applied");
      }
    }
  }

  @Test
  void aConnectionCannotEscapeTheServersRules() {
    String sql = "SELECT c.v FROM changes c JOIN guarded g ON c.k = g.k";
    try (Pilot pilot = Pilot.withAddJar(server, "tez")) {
      assertThat(pilot.stock(sql).strategies()).containsExactly("map");
      pilot
          .set("joinpilot.mode", "off")
          .rules("name: mine, when: { table: guarded }, then: broadcast");

      Told told = pilot.explain(sql);

      assertThat(told.outcomes())
          .containsExactly("servers shuffle g applied", "mine broadcast g overridden");
      pilot.set("hive.execution.engine", "mr").set("hive.optimize.correlation", true);
      assertThat(pilot.set("joinpilot.rules", "").explain(sql).hivePlan().strategies())
          .containsExactly("shuffle");
    }
  }

  @Test
  void aCachedResultRunsNoJoinAndTheFunctionsAreNeverCached() {
    String join = "SELECT count(*) FROM changes a JOIN changes b ON a.k = b.k";
    try (Pilot pilot = Pilot.withAddJar(server, "tez").set("joinpilot.shuffle", "changes")) {
      pilot.set("hive.query.results.cache.nontransactional.tables.enabled", true);
      List<String> calls =
          List.of(
              "SELECT count(*) FROM (SELECT joinpilot_history()) h",
              "SELECT count(*) FROM guarded LATERAL VIEW joinpilot_history() h");
      calls.forEach(call -> assertThat(pilot.run(call).rows()).containsExactly(List.of("0")));

      assertThat(pilot.run(join).join().strategy).isEqualTo("shuffle");
      Told cached = pilot.run(join);

      assertThat(cached.rows()).containsExactly(List.of("3"));
      assertThat(cached.console()).isEmpty();
      calls.forEach(call -> assertThat(pilot.run(call).rows()).containsExactly(List.of("1")));
      assertThat(
              pilot
                  .run(
                      "SELECT joinpilot_explain('DELETE FROM guarded WHERE k IN (SELECT k FROM changes)')")
                  .rows())
          .hasSize(1);
      assertThat(pilot.run("SELECT * FROM guarded").rows()).hasSize(1);
    }
  }
}
