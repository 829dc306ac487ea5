package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveVersion;
import io.joinpilot.it.support.HivePlan;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Strategies and statements that nothing was asked of stay as stock Hive plans them. */
@Tag("portable")
class HivesOwnPlanIT {
  private static final String INNER = "SELECT f.id, d.id AS did FROM f JOIN d1 d ON f.k = d.k";
  private static final String SORTED =
      INNER.replace("FROM f", "FROM f_sorted f").replace("d1", "d1_sorted");
  private static final String FULL = INNER.replace("JOIN", "FULL OUTER JOIN");

  @BeforeAll
  static void createTables() {
    String sorted = " (id int, k int) CLUSTERED BY (k) SORTED BY (k) INTO 2 BUCKETS STORED AS ORC";
    Lab.once(
        "sorted",
        "CREATE TABLE f_sorted" + sorted,
        "CREATE TABLE d1_sorted" + sorted,
        "CREATE TABLE d1_version1" + sorted + " TBLPROPERTIES ('bucketing_version'='1')",
        "CREATE TABLE own_out (id int, did int)",
        "INSERT INTO f_sorted SELECT id, k FROM f",
        "INSERT INTO d1_sorted SELECT id, k FROM d1",
        "INSERT INTO d1_version1 SELECT id, k FROM d1");
  }

  @Test
  void bucketMapJoin() {
    Pilot pilot = withBuckets("tez");
    staysStock(pilot, SORTED, "bucket_map");

    assertThat(
            pilot.set("joinpilot.broadcast", "d1_sorted").explain(SORTED).hivePlan().strategies())
        .containsExactly("map");
    Lab.assertRowsOf(INNER, pilot.run(SORTED).rows());
  }

  @OnBothEngines
  void sortMergeBucketJoin(String engine) {
    Pilot pilot = withBuckets(engine).withNoSmallTables();
    staysStock(pilot, SORTED, "sort_merge_bucket");

    assertThat(
            pilot.set("joinpilot.broadcast", "d1_sorted").explain(SORTED).hivePlan().strategies())
        .containsExactly("map");
    Lab.assertRowsOf(INNER, pilot.run(SORTED).rows());
    assertThat(pilot.set("joinpilot.shuffle", "d1_sorted").explain(SORTED).hivePlan().strategies())
        .containsExactly("shuffle");
    Lab.assertRowsOf(INNER, pilot.run(SORTED).rows());
  }

  @Test
  void autoReadsASortMergeJoinThatHiveMayTurnIntoAMapJoin() {
    Pilot pilot =
        withBuckets("mr")
            .set("hive.auto.convert.sortmerge.join.to.mapjoin", true)
            .set("hive.auto.convert.join.noconditionaltask.size", 10)
            .set("joinpilot.auto", true);

    Lab.assertRowsOf(INNER, pilot.run(SORTED).rows());
  }

  @OnBothEngines
  void tablesOfTwoBucketingVersionsShuffle(String engine) {
    String sql = SORTED.replace("d1_sorted", "d1_version1");
    Pilot pilot = withBuckets(engine).set("hive.optimize.bucketmapjoin.sortedmerge", false);
    assertThat(pilot.stock(sql).strategies()).doesNotContain("shuffle");
    assertThat(pilot.set("joinpilot.shuffle", "d1_version1").explain(sql).hivePlan().strategies())
        .containsExactly("shuffle");
    Lab.assertRowsOf(INNER, pilot.run(sql).rows());
  }

  @Test
  void partitionedHashJoin() {
    Pilot pilot = withPartitionedHash();
    staysStock(pilot, INNER, "partitioned_hash");
    assertThat(pilot.set("joinpilot.shuffle", "d1").explain(INNER).hivePlan().strategies())
        .containsExactly("shuffle");
  }

  @OnBothEngines
  void fullOuterJoin(String engine) {
    staysStock(Lab.on(engine), FULL, "shuffle");
  }

  @Test
  void fullOuterPartitionedHashJoin() {
    Assumptions.assumeTrue(HiveVersion.underTest() != HiveVersion.V3_1, "new in Hive 4");
    staysStock(withPartitionedHash(), FULL, "partitioned_hash");
    for (String mixed :
        List.of(
            FULL + " LEFT JOIN d2 ON f.k2 = d2.k2",
            INNER + " FULL OUTER JOIN d2 ON f.k2 = d2.k2")) {
      Pilot pilot = withPartitionedHash();
      HivePlan stock = pilot.stock(mixed);
      assertThat(stock.strategies()).containsOnly("partitioned_hash");
      pilot.set("joinpilot.shuffle", "no_such_table");
      assertThat(pilot.explain(mixed).hivePlan().stableText()).isEqualTo(stock.stableText());
      Lab.assertRowsOf(mixed, pilot.run(mixed).rows());
    }
    Told shuffled = withPartitionedHash().set("joinpilot.shuffle", "d1").explain(FULL);
    assertThat(shuffled.hivePlan().strategies()).containsExactly("shuffle");
    assertThat(shuffled.outcomes()).containsExactly("joinpilot.shuffle shuffle d applied");
  }

  @OnBothEngines
  void writesAndMultiWayJoins(String engine) {
    staysStock(Lab.on(engine), "CREATE TABLE never_made AS " + INNER, "map");
    staysStock(Lab.on(engine), "INSERT INTO own_out " + INNER, "map");
    staysStock(
        Lab.on(engine).set("hive.merge.nway.joins", true), INNER + " JOIN d2 ON f.k = d2.k", "map");
    staysStock(Lab.on(engine), INNER + " UNION ALL SELECT id, k FROM d2 WHERE false", "map");
  }

  @OnBothEngines
  void explainAnalyze(String engine) {
    Pilot pilot = Lab.on(engine);
    String stock = pilot.stock("ANALYZE " + INNER).stableText();
    assertThat(stock).contains("Map Join Operator").containsPattern("Num rows: \\d+/600");
    assertThat(pilot.run("EXPLAIN ANALYZE " + INNER).hivePlan().stableText()).isEqualTo(stock);
    // With rules in force, MapReduce also has counts for the local task, where stock Hive has none.
    pilot.set("joinpilot.broadcast", "no_such_table");
    String ruled = pilot.run("EXPLAIN ANALYZE " + INNER).hivePlan().stableText();
    String job = "Map Operator Tree";
    assertThat(ruled.substring(ruled.indexOf(job))).isEqualTo(stock.substring(stock.indexOf(job)));

    Told hinted =
        pilot.run("EXPLAIN ANALYZE " + INNER.replace("SELECT", "SELECT /*+ SHUFFLE(d) */"));
    assertThat(hinted.hivePlan().strategies()).containsExactly("shuffle");
    assertThat(hinted.console().lines().filter(line -> line.contains("decided by hint")))
        .hasSize(2);
  }

  private static Pilot withBuckets(String engine) {
    return Lab.on(engine)
        .set("hive.disable.unsafe.external.table.operations", false)
        .set("hive.optimize.bucketmapjoin.sortedmerge", true);
  }

  /** Each of the many reducers' shares fits under a threshold that the whole input does not. */
  private static Pilot withPartitionedHash() {
    return Lab.on("tez")
        .set("hive.optimize.dynamic.partition.hashjoin", true)
        .set("hive.stats.fetch.column.stats", true)
        .set("mapreduce.job.reduces", 10)
        .set("hive.auto.convert.join.noconditionaltask.size", 400);
  }

  private static void staysStock(Pilot pilot, String sql, String strategy) {
    HivePlan stock = pilot.stock(sql);
    assertThat(stock.strategies()).as("%s", stock).containsOnly(strategy);
    Told unasked = pilot.explain(sql);
    assertThat(unasked.hivePlan().stableText()).isEqualTo(stock.stableText());
    assertThat(unasked.join().decidedBy).isEqualTo("hive");
    pilot.set("joinpilot.broadcast", "no_such_table");
    assertThat(pilot.explain(sql).hivePlan().stableText()).isEqualTo(stock.stableText());
  }
}
