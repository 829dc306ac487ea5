package io.joinpilot.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveVersion;
import io.joinpilot.it.support.HivePlan;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Steered;
import io.joinpilot.it.support.Told;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A join's strategy decides which tasks run the steps after it, and how many there are. */
@Tag("portable")
class TaskFaultsIT {
  private static final String CARTESIAN_EDGE = "hive.tez.cartesian-product.enabled";
  private static final String INTO_FEW_FILES =
      "INSERT INTO few_files PARTITION (p) SELECT 1, b.k FROM many_splits a JOIN day_numbers b ON a.k = b.k";

  @BeforeAll
  static void createTables() {
    Lab.once(
        "task faults", "CREATE TABLE day_numbers STORED AS ORC AS SELECT k" + Numbers.upTo(150));
  }

  @Test
  void aTableWithNoPartitionToRead() {
    Lab.on("tez")
        .sql(
            "CREATE TABLE one_day (k int) PARTITIONED BY (p int) STORED AS ORC",
            "INSERT INTO one_day PARTITION (p = 1) VALUES (1)");
    new Steered(
            "SELECT d.k, count(*) FROM one_day f JOIN day_numbers d ON f.k = d.k WHERE f.p = 2 GROUP BY ROLLUP(d.k)",
            "null 0")
        .isRefused(Lab.on("tez").withNoSmallTables(), "shuffle", "day_numbers", "no partition");
  }

  @OnBothEngines
  void moreDynamicPartitionsThanOneTaskMayWrite(String engine) {
    String table = "by_day_" + engine;
    String insert =
        "INSERT INTO "
            + table
            + " PARTITION (p) SELECT a.k, b.k FROM day_numbers a JOIN day_numbers b ON a.k = b.k WHERE a.k < 12";
    // Hive 3.1 never sorts the rows first. The limit stands for the default of 100, as partitions
    // are slow to make.
    Pilot pilot =
        Lab.on(engine)
            .withNoSmallTables()
            .set("hive.exec.dynamic.partition.mode", "nonstrict")
            .set("hive.exec.max.dynamic.partitions.pernode", 10)
            .sql("CREATE TABLE " + table + " (v int) PARTITIONED BY (p int)");
    assertThat(pilot.stock(insert).strategies()).containsExactly("shuffle");
    pilot.withoutHook(insert);

    Told ran = pilot.set("joinpilot.broadcast", "day_numbers").run(insert);

    assertThat(ran.run().joins.get(0).strategy).isEqualTo("map");
    assertThat(pilot.run("SELECT count(v), sum(p) FROM " + table).rows())
        .containsExactly(List.of("24", "132"));
  }

  @Test
  void aJoinInTheSecondBranchOfAMultiInsert() {
    String insert =
        "FROM f INSERT OVERWRITE DIRECTORY '%s' SELECT id INSERT INTO second_branch SELECT id WHERE id IN (SELECT k FROM day_numbers)"
            .formatted(Lab.server().root().resolve("first_branch"));
    Pilot pilot = Lab.on("mr").withNoSmallTables().sql("CREATE TABLE second_branch (id int)");
    assertThat(pilot.stock(insert).strategies()).containsExactly("shuffle");

    Told ran = pilot.set("joinpilot.broadcast", "day_numbers").run(insert);

    assertThat(ran.join().requests.get(0).reason).contains("first branch");
    assertThat(pilot.run("SELECT count(id) FROM second_branch").rows())
        .containsExactly(List.of("150"));
  }

  @Test
  void groupsOfABinaryKeyOverAUnion() {
    Lab.on("tez")
        .sql(
            "CREATE TABLE blobs STORED AS ORC AS SELECT k, CAST(repeat('z', 8 + k) AS binary) b"
                + Numbers.upTo(9));
    new Steered(
            "SELECT count(*), min(n) FROM (SELECT count(*) n FROM (SELECT f.b FROM blobs f JOIN day_numbers d ON f.k = d.k UNION ALL SELECT b FROM blobs) u GROUP BY b) g",
            "9 2")
        .shuffle(Lab.on("tez"), "day_numbers");
  }

  @Test
  void aCartesianEdgeFromASideWithNoRow() {
    String sql =
        "SELECT a.k, count(*) FROM day_numbers a CROSS JOIN (SELECT count(*) n FROM day_numbers HAVING count(*) > 500) b GROUP BY ROLLUP(a.k)";
    Pilot pilot = Lab.on("tez");
    assertThat(pilot.stock(sql).strategies()).containsExactly("map");

    new Steered(sql, "null 0")
        .hasTheRows(pilot.set(CARTESIAN_EDGE, true).set("joinpilot.shuffle", "*"), "shuffle");
  }

  @Test
  void aSemiJoinWithNoKeyGetsNoCartesianEdge() {
    String sql = "SELECT a.k FROM day_numbers a %s JOIN day_numbers b ON a.k > b.k";
    Pilot pilot = Lab.on("tez").set(CARTESIAN_EDGE, true).set("joinpilot.shuffle", "*");

    // Each task would keep a row that matches its own share of the other side.
    assertThat(pilot.explain(sql.formatted("LEFT SEMI")).hivePlan().text()).doesNotContain("XPROD");
    assertThat(pilot.explain(sql.formatted("INNER")).hivePlan().text()).contains("XPROD");
  }

  @Test
  void moreFilesThanAJobMayCreate() {
    String insert = INTO_FEW_FILES + " JOIN day_numbers c ON a.j = c.k";
    // With more reducers, Hive 3.1's own plan loses rows to its two bucketing versions.
    Pilot pilot = withManySplits().withNoSmallTables().set("mapreduce.job.reduces", 1);
    assertThat(pilot.stock(insert).strategies())
        .containsExactlyInAnyOrder("shuffle", "conditional");
    pilot.withoutHook(insert);

    pilot.set("joinpilot.broadcast", "day_numbers").run(insert);

    assertThat(pilot.explain(insert).plan().joins)
        .hasSize(2)
        .allMatch(join -> join.requests.get(0).reason.contains("hive.exec.max.created.files"));
    assertThat(pilot.run("SELECT count(v), sum(p) FROM few_files").rows())
        .containsExactly(List.of("1200", "1200"));
  }

  @Test
  void filesThatAreNotCombinedEachCountAsAMapper() {
    Pilot pilot =
        withManySplits()
            .withNoSmallTables()
            .set("mapreduce.input.fileinputformat.split.maxsize", 256_000_000)
            .set("joinpilot.broadcast", "day_numbers");
    assertThat(pilot.explain(INTO_FEW_FILES).hivePlan().strategies()).containsExactly("map");

    pilot.set("hive.input.format", "org.apache.hadoop.hive.ql.io.HiveInputFormat");

    assertThat(pilot.explain(INTO_FEW_FILES).hivePlan().strategies()).containsExactly("shuffle");
  }

  @Test
  void hivesOwnMapJoinStaysHoweverManyFilesItMayCreate() {
    Pilot pilot = withManySplits();
    assertThat(pilot.stock(INTO_FEW_FILES).hashed()).containsExactly("b");

    pilot.rules("name: facts, when: { table: many_splits }, then: stream");

    assertThat(pilot.explain(INTO_FEW_FILES).hivePlan().hashed()).containsExactly("b");
  }

  private static Pilot withManySplits() {
    String half = "INSERT INTO many_splits SELECT k % 3, k % 5" + Numbers.upTo(300);
    Lab.once(
        "many splits",
        "CREATE TABLE many_splits (k int, j int)",
        half,
        half,
        "CREATE TABLE few_files (v int) PARTITIONED BY (p int)");
    return Lab.on("mr")
        .set("hive.exec.dynamic.partition.mode", "nonstrict")
        .set("mapreduce.input.fileinputformat.split.maxsize", 300)
        .set("hive.exec.max.created.files", 10);
  }

  /** Only planned, as the failure takes five minutes of mappers to reach. */
  @Test
  void moreWritersThanATransactionMayHave() {
    Assumptions.assumeTrue(
        HiveVersion.underTest().compareTo(HiveVersion.V4_1) < 0,
        "the later runtimes lack the libraries of transactions");
    String insert =
        "INSERT INTO many_writers SELECT a.k FROM a_task_a_byte a JOIN day_numbers b ON a.k = b.k";
    Lab.on("tez")
        .sql(
            "CREATE TABLE a_task_a_byte (k int)",
            "INSERT INTO a_task_a_byte SELECT k" + Numbers.upTo(1100));
    try (Pilot pilot = Pilot.withAddJar(Lab.server(), "mr")) {
      pilot
          .withNoSmallTables()
          .set("hive.support.concurrency", true)
          .set("hive.txn.manager", "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager")
          .sql(
              "CREATE TABLE many_writers (k int) STORED AS ORC TBLPROPERTIES ('transactional'='true')")
          .set("mapreduce.input.fileinputformat.split.maxsize", 1);
      assertThat(pilot.stock(insert).strategies()).containsExactly("shuffle");

      assertThat(
              pilot
                  .set("joinpilot.broadcast", "day_numbers")
                  .explain(insert)
                  .join()
                  .requests
                  .get(0)
                  .outcome)
          .isEqualTo(HiveVersion.underTest() == HiveVersion.V3_1 ? "refused" : "applied");
    }
  }

  @OnBothEngines
  void aBinaryKeyIsHashedAsTextForAWindowAndNotForBuckets(String engine) {
    Lab.once(
        "binary buckets",
        "CREATE TABLE day_bytes STORED AS ORC AS SELECT k, CAST(CAST(k AS string) AS binary) b FROM day_numbers",
        "CREATE TABLE byte_buckets (b binary, n bigint) CLUSTERED BY (b) INTO 4 BUCKETS");
    String from = " FROM day_bytes a JOIN day_numbers d ON a.k = d.k";
    // With a reducer for each bucket, the group's shuffle also fills the buckets.
    Pilot pilot = Lab.on(engine).set("joinpilot.shuffle", "*").set("mapreduce.job.reduces", 4);
    String insert = "INSERT OVERWRITE TABLE byte_buckets SELECT b, count(*)" + from + " GROUP BY b";

    assertThat(pilot.explain("SELECT count(*) OVER (PARTITION BY b)" + from).hivePlan().text())
        .contains("partition columns: hex(");
    HivePlan plan = pilot.explain(insert).hivePlan();
    assertThat(plan.strategies()).containsExactly("shuffle");
    assertThat(plan.text()).doesNotContain("hex(");
  }
}
