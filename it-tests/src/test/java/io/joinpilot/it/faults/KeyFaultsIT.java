package io.joinpilot.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveVersion;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Steered;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Keys that a hash table and a shuffle compare differently. */
@Tag("portable")
class KeyFaultsIT {
  @BeforeAll
  static void createTables() {
    Lab.once(
        "key faults",
        "CREATE TABLE zeros STORED AS ORC AS SELECT cast(s AS double) d, cast(s AS float) f, s, n"
            + " FROM (SELECT posexplode(array('0.0', '-0.0', 'NaN', '1')) AS (n, s)) t",
        "CREATE TABLE one_zero (i int) STORED AS ORC",
        "INSERT INTO one_zero VALUES (0), (7)",
        "CREATE TABLE lists STORED AS ORC AS"
            + " SELECT n, split(s, '-') k FROM (SELECT posexplode(array('1-2', '2')) AS (n, s)) t");
  }

  @Test
  void zerosOfBothSignsMatch() {
    for (String key : List.of("z.d", "z.f", "z.s")) {
      Steered join =
          new Steered(
              "SELECT z.s, o.i FROM zeros z JOIN one_zero o ON o.i = " + key, "0.0 0", "-0.0 0");
      Pilot pilot = Lab.on("tez").set("mapreduce.job.reduces", 1);
      if (key.equals("z.d") && HiveVersion.underTest() == HiveVersion.V4_0) {
        // Its shuffle is right if both zeros reach one reducer.
        join.stockHivePlans(pilot.withNoSmallTables(), "shuffle");
      }
      join.hasTheRows(pilot.set("joinpilot.broadcast", "one_zero"), "map");
    }
  }

  @Test
  void eachRowKeepsTheSignOfItsZero() {
    Steered join =
        new Steered(
            "SELECT a.d, b.n, b.d, b.s FROM zeros a JOIN zeros b ON a.d = b.d WHERE a.n < 2",
            "0.0 0 0.0 0.0",
            "0.0 1 -0.0 -0.0",
            "-0.0 0 0.0 0.0",
            "-0.0 1 -0.0 -0.0");
    join.hasTheRows(Lab.on("tez").set("joinpilot.broadcast", "zeros"), "map");
    join.hasTheRows(Lab.on("tez").set("joinpilot.shuffle", "zeros"), "shuffle");
  }

  @Test
  void nanKeysMatchAsInHivesOwnPlan() {
    String sql = "SELECT a.s FROM zeros a JOIN zeros b ON a.d = b.d WHERE a.n > 1";
    new Steered(sql, "1").isRefused(Lab.on("mr"), "map", "zeros", "NaN");
    new Steered(sql, "1", "NaN").shuffle(Lab.on("tez"), "zeros");
    new Steered(sql, "1", "NaN").broadcast(Lab.on("tez"), "zeros");
    Pilot unpacked = Lab.on("tez").set("hive.mapjoin.optimized.hashtable", false);
    new Steered(sql, "1", "NaN").isRefused(unpacked.withNoSmallTables(), "shuffle", "zeros", "NaN");
  }

  @Test
  void aNanKeyBesideADecimalKeyMatchesAsInHivesOwnPlan() {
    String sql =
        "SELECT a.s FROM zeros a JOIN zeros b ON a.f = b.f"
            + " AND CAST(a.n AS decimal(5,1)) = CAST(b.n AS decimal(5,1)) WHERE a.n > 1";
    Steered join = new Steered(sql, "1", "NaN");
    Pilot pilot = Lab.on("tez").set("hive.vectorized.execution.enabled", false);
    if (HiveVersion.underTest() == HiveVersion.V3_1) {
      new Steered(sql, "1").stockHivePlans(pilot, "map");
      join.isRefused(pilot.withNoSmallTables(), "shuffle", "zeros", "NaN");
    } else {
      join.broadcast(pilot, "zeros");
    }
  }

  @Test
  void aWholeNumberIsNeverNanSoItsJoinToADoubleIsSteered() {
    new Steered("SELECT z.s FROM zeros z JOIN one_zero o ON z.d = o.i + 1", "1")
        .shuffle(Lab.on("mr"), "zeros");
  }

  @Test
  void theFirstSecondOf1970BesideANullKey() {
    Lab.once(
        "moments",
        "CREATE TABLE moments (n int, t timestamp) STORED AS ORC",
        "INSERT INTO moments VALUES (1, NULL), (2, '1970-01-01 00:00:00')");
    String sql = "SELECT a.n, b.n FROM moments a LEFT JOIN moments b ON a.t %s b.t";

    new Steered(sql.formatted("="), "1 null", "2 2")
        .broadcast(Lab.on("mr").set("hive.cbo.enable", false), "moments");
    new Steered(sql.formatted("<=>"), "1 1", "2 2")
        .isRefused(
            Lab.on("mr").set("hive.cbo.enable", false).withNoSmallTables(),
            "shuffle",
            "moments",
            "timestamp");
  }

  @Test
  void aPartitionOfTheFirstDayOf1970BesideANullKey() {
    Assumptions.assumeTrue(HiveVersion.underTest() == HiveVersion.V3_1, "known of Hive 3.1");
    Lab.once(
        "first_days",
        "CREATE TABLE first_days (n int) PARTITIONED BY (d date)",
        "INSERT INTO first_days PARTITION (d = '1970-01-01') VALUES (1)",
        "INSERT INTO first_days PARTITION (d = '2021-01-01') VALUES (2)",
        "CREATE TABLE later_moments (n int, t timestamp) STORED AS ORC",
        "INSERT INTO later_moments VALUES (1, NULL), (2, '2020-01-01 00:00:00')");
    Pilot pilot =
        Lab.on("tez").set("hive.cbo.enable", false).set("joinpilot.shuffle", "first_days");
    String sql =
        "SELECT count(*), count(a.n) FROM (SELECT DISTINCT n, d FROM first_days) a RIGHT JOIN later_moments b ON a.d = b.t WHERE b.n > 0";

    assertThat(pilot.run(sql).rows()).containsExactly(List.of("2", "0"));
    assertThat(pilot.explain(sql).hivePlan().text()).doesNotContain("Dynamic Partitioning Event");
    assertThat(pilot.set("hive.auto.convert.join", false).stock(sql).text())
        .contains("Dynamic Partitioning Event");
  }

  @Test
  void decimalKeysOfTwoScales() {
    Lab.once(
        "two_scales",
        "CREATE TABLE two_scales (coarse decimal(6,2), fine decimal(12,4)) STORED AS ORC",
        "INSERT INTO two_scales VALUES (1.5, 1.5), (0, 0), (2.25, 3)",
        "CREATE TABLE fine_scale STORED AS ORC AS SELECT fine FROM two_scales");
    Pilot pilot = Lab.on("mr").set("joinpilot.broadcast", "fine_scale");
    String sql =
        "SELECT count(*) FROM two_scales a JOIN (SELECT fine FROM fine_scale LATERAL VIEW explode(array(1, 2)) e AS x) b ON a.coarse = b.fine";

    assertThat(pilot.run(sql).rows()).containsExactly(List.of("4"));
  }

  @Test
  void keysOfComplexTypes() {
    Assumptions.assumeTrue(HiveVersion.underTest() != HiveVersion.V3_1, "new in Hive 4");
    Steered join =
        new Steered("SELECT a.n FROM lists a JOIN lists b ON a.k = b.k AND b.n = 1", "1");
    join.isRefused(Lab.on("tez"), "map", "lists", "complex type");
    join.isRefused(Lab.on("mr").withNoSmallTables(), "shuffle", "lists", "complex type");
  }
}
