package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.support.HivePlan;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import io.joinpilot.log.PlanRecord;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code joinpilot.auto}, and what it learns from earlier runs. */
class AutoIT {
  /** Not as any other test writes it, or its fingerprint would have a history. */
  private static final String JOIN =
      "SELECT f.id, d.id AS unheard_of FROM f JOIN d1 d ON f.k = d.k";

  @OnBothEngines
  void hashesTheSmallerSideWhereHiveWouldShuffleAndGivesBothCosts(String engine) {
    Pilot pilot = Lab.on(engine).withNoSmallTables().set("joinpilot.auto", true);
    assertThat(pilot.stock(JOIN).strategies()).containsExactly("shuffle");

    Told told = pilot.explain(JOIN);

    assertThat(told.hivePlan().hashed()).containsExactly("d");
    assertThat(told.join().decidedBy).isEqualTo("auto");
    assertThat(told.join().reason).containsPattern("costs [\\d.]+ s, shuffle [\\d.]+ s");
    Lab.assertRowsOf(JOIN, pilot.run(JOIN).rows());
  }

  @OnBothEngines
  void overrulesABroadcastOfHivesThatCannotFit(String engine) {
    Pilot pilot = Lab.on(engine).set("joinpilot.auto", true).set("joinpilot.memory.budget", "1KB");
    assertThat(pilot.stock(JOIN).strategies()).containsExactly("map");
    assertThat(pilot.explain(JOIN).hivePlan().strategies()).containsExactly("shuffle");
  }

  @Test
  void aFilterThatStatisticsCannotJudgeLowersTheLikelySizeAndNotTheBound() {
    String sql = "SELECT a.id, b.id FROM f a JOIN f b ON a.k = b.k WHERE %s.id %% 7 = 1";
    Pilot pilot = Lab.on("tez").withNoSmallTables().set("joinpilot.auto", true);

    for (String filtered : List.of("a", "b")) {
      Told told = pilot.explain(sql.formatted(filtered));
      assertThat(told.hivePlan().hashed()).containsExactly(filtered);
      assertThat(told.input(filtered).rows).isLessThan(400);
      assertThat(told.input(filtered).rowsMax).isEqualTo(600);
    }
  }

  private static void createOrderLines() {
    Lab.once(
        "order_lines",
        "SET hive.stats.column.autogather=false",
        "CREATE TABLE order_lines STORED AS ORC AS SELECT k id, k % 20 k" + Numbers.upTo(300_000),
        "SET hive.stats.column.autogather=true");
  }

  @Test
  void aSmallerHashTableIsNotWorthPartingTwoOfHivesMapJoinsOnMapReduce() {
    createOrderLines();
    String sql =
        "SELECT count(*) FROM d1 a JOIN d2 b ON a.id = b.id"
            + " JOIN (SELECT * FROM order_lines WHERE id % 3 = 0) o ON o.id = a.k + b.k";
    Pilot pilot = Lab.on("mr").set("joinpilot.auto", true);
    HivePlan stock = pilot.stock(sql);
    assertThat(stock.strategies()).containsExactly("map", "map");
    assertThat(stock.joins().get(0).stage()).isEqualTo(stock.joins().get(1).stage());

    assertThat(pilot.explain(sql).hivePlan().stableText()).isEqualTo(stock.stableText());
  }

  @Test
  void groupsOfAGuessedNumberAreMeasuredOnMapReduceAndNotStreamed() {
    createOrderLines();
    // Guessed to be 300,000 groups, and so the larger input. There are 20.
    String sql =
        "SELECT count(*), sum(g.n) FROM order_lines a"
            + " JOIN (SELECT k, count(*) n FROM order_lines GROUP BY k) g ON a.k = g.k"
            + " WHERE a.id % 3 = 0";
    Pilot pilot = Lab.on("mr").withNoSmallTables().set("joinpilot.auto", true);

    assertThat(pilot.explain(sql).hivePlan().hashed()).isNotEmpty().doesNotContain("a");
    assertThat(pilot.run(sql).rows()).containsExactly(List.of("100000", "1500000000"));
  }

  @Test
  void groupsOfAGuessedNumberAreHashedOnTezAndNotAsManyRows() {
    createOrderLines();
    String sql =
        "SELECT count(*), sum(g.n), max(g.last) FROM order_lines a"
            + " JOIN (SELECT k, count(*) n, max(id) last FROM order_lines GROUP BY k) g ON a.k = g.k";
    Pilot pilot = Lab.on("tez").withNoSmallTables().set("joinpilot.auto", true);
    assertThat(pilot.stock(sql).strategies()).containsExactly("shuffle");

    assertThat(pilot.explain(sql).hivePlan().hashed()).containsExactly("order_lines");
    assertThat(pilot.run(sql).rows()).containsExactly(List.of("300000", "4500000000", "299999"));
  }

  @Test
  void aScanOfManyPartitionsThatBothSidesShareIsNotGivenUpForAMapJoin() {
    Lab.once(
        "daily_lines",
        "SET hive.stats.column.autogather=false",
        "SET hive.exec.dynamic.partition.mode=nonstrict",
        "CREATE TABLE daily_lines (id int) PARTITIONED BY (d int) STORED AS ORC",
        "INSERT INTO daily_lines PARTITION (d) SELECT k, k % 80" + Numbers.upTo(800),
        "SET hive.stats.column.autogather=true");
    String join = "SELECT a.id, b.n FROM daily_lines a JOIN (%s) b ON a.id = b.n";
    String grouped = join.formatted("SELECT max(id) n FROM daily_lines GROUP BY id % 7");
    Pilot pilot = Lab.on("tez").withNoSmallTables().set("joinpilot.auto", true);
    HivePlan stock = pilot.stock(grouped);
    assertThat(stock.text()).containsOnlyOnce("TableScan");
    assertThat(pilot.explain(grouped).hivePlan().strategies()).containsExactly("shuffle");

    for (String scannedApart :
        List.of(
            join.formatted("SELECT id + 1 n FROM daily_lines"),
            join.formatted("SELECT max(id) n FROM daily_lines WHERE d < 70 GROUP BY id % 7"))) {
      assertThat(pilot.stock(scannedApart).text().split("TableScan", -1)).hasSize(3);
      assertThat(pilot.explain(scannedApart).hivePlan().strategies()).containsExactly("map");
    }
  }

  @OnBothEngines
  void aSecondRunGoesByTheRowsOfTheFirst(String engine) {
    // Neither statistics nor a sample can judge this filter, which leaves 6 of the 600 rows.
    String sql =
        "SELECT a.id, b.id FROM f a JOIN (SELECT id, max(k2) k2 FROM f GROUP BY id HAVING sum(id) %% 100 = %d) b ON a.k = b.k2";
    Pilot pilot =
        Lab.on(engine)
            .withNoSmallTables()
            .set("joinpilot.auto", true)
            .set("joinpilot.memory.budget", "10KB");

    Told first = pilot.run(sql.formatted(1));
    Told second = pilot.run(sql.formatted(1));

    assertThat(first.run().joins.get(0).strategy).isEqualTo("shuffle");
    assertThat(List.of(second.input("f").rows, second.input("f").sizedBy))
        .containsExactly(6L, "history");
    assertThat(second.join().decidedBy).isNotEqualTo("history");
    assertThat(second.input("f").rowsMax).isEqualTo(600);
    assertThat(second.run().joins.get(0).strategy)
        .isEqualTo(engine.equals("tez") ? "map" : "shuffle");
    Lab.assertRowsOf(sql.formatted(1), second.rows());
    assertThat(pilot.explain(sql.formatted(2)).input("f").sizedBy).isEqualTo("guess");
  }

  @Test
  void aCountFlowsUpThePlanAndTwoBranchesOfAUnionEachKeepTheirOwn() {
    String branch = "SELECT a.id FROM f a JOIN d1 b ON a.k = b.k WHERE a.s LIKE '%s'";
    String sql =
        "SELECT u.id FROM (%s UNION ALL %s) u LEFT JOIN d2 ON u.id = d2.id"
            .formatted(branch.formatted("s_1"), branch.formatted("s%_"));
    Pilot pilot = Lab.on("tez").set("joinpilot.auto", true);

    PlanRecord first = pilot.run(sql).plan();
    PlanRecord second = pilot.explain(sql).plan();

    assertThat(second.joins).extracting(join -> join.signature).doesNotHaveDuplicates();
    assertThat(second.joins.subList(0, 2))
        .extracting(
            join ->
                join.inputs.stream()
                    .filter(in -> in.alias.matches("a(#2)?"))
                    .findFirst()
                    .orElseThrow()
                    .rows)
        .containsExactlyInAnyOrder(count("s LIKE 's_1'"), count("s LIKE 's%_'"));
    assertThat(rowsIntoLastJoin(second)).isNotEqualTo(rowsIntoLastJoin(first));
  }

  private static long rowsIntoLastJoin(PlanRecord plan) {
    return plan.joins.get(2).inputs.stream().mapToLong(input -> input.rows).sum();
  }

  private static long count(String condition) {
    return Long.parseLong(
        Lab.duckDb().rows("SELECT count(k) FROM f WHERE " + condition).get(0).get(0));
  }

  @OnBothEngines
  void aCountThatALimitMayHaveCutShortIsNotLearned(String engine) {
    String sql = "SELECT a.id FROM f a JOIN d1 b ON a.k = b.k WHERE a.id % 2 = 0 LIMIT 3";
    Pilot pilot = Lab.on(engine).set("joinpilot.broadcast", "d1");

    assertThat(pilot.run(sql).rows()).hasSize(3);
    assertThat(pilot.explain(sql).input("a").sizedBy).isEqualTo("guess");
  }

  @Test
  void aCountForOtherLiteralsDoesNotGetAroundTheBudget() {
    String sql = "SELECT a.id, b.id FROM f a JOIN f b ON a.k = b.k2 WHERE b.id < %d";
    Pilot pilot = Lab.on("tez").set("joinpilot.auto", true).set("joinpilot.memory.budget", "10KB");
    assertThat(pilot.run(sql.formatted(5)).join().strategy).isEqualTo("map");
    assertThat(pilot.explain(sql.formatted(590)).hivePlan().strategies())
        .containsExactly("shuffle");
  }

  @Test
  void aFailedBroadcastIsNotRepeatedAfterARestartUntilTheTableChanges()
      throws InterruptedException {
    Lab.once(
        "lessons",
        "CREATE TABLE doubtful (k int)",
        "SET hive.stats.autogather=false",
        "INSERT INTO doubtful SELECT k FROM d1");
    String sql = "SELECT f.id, t.k FROM f LEFT JOIN doubtful t ON f.k = t.k";
    Pilot before =
        Lab.on("mr")
            .set("joinpilot.broadcast", "doubtful")
            .set("hive.mapjoin.localtask.max.memory.usage", "0.00001")
            .set("hive.mapjoin.check.memory.rows", 1);
    assertThat(before.run(sql).run().backupsRun).hasSize(1);

    // After ADD JAR a connection has its own copy of our classes, and knows only what the log
    // holds.
    try (Pilot after = Pilot.withAddJar(Lab.server(), "mr")) {
      HiveSession hive = after.hive();
      hive.set("joinpilot.log.dir", before.log().folder().toString());
      hive.set("joinpilot.broadcast", "doubtful");
      Pilot restarted = new Pilot(hive, Lab.server().root(), before.log().folder());
      for (int tries = 0;
          tries < 100 && !restarted.explain(sql).join().decidedBy.equals("history");
          tries++) {
        Thread.sleep(100);
      }
      assertThat(restarted.explain(sql).hivePlan().strategies()).containsExactly("shuffle");

      hive.run("INSERT OVERWRITE TABLE doubtful SELECT k FROM d3");
      assertThat(restarted.explain(sql).hivePlan().hashed()).containsExactly("t");
    }
  }
}
