package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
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
  void aFilterThatStatisticsCannotJudgeLowersTheCostAndNotTheMemory() {
    String sql = "SELECT a.id, b.id FROM f a JOIN f b ON a.k = b.k WHERE %s.id %% 7 = 1";
    Pilot pilot = Lab.on("tez").withNoSmallTables().set("joinpilot.auto", true);

    for (String filtered : List.of("a", "b")) {
      Told told = pilot.explain(sql.formatted(filtered));
      assertThat(told.hivePlan().hashed()).containsExactly(filtered);
      assertThat(told.input("a").memory).isEqualTo(told.input("b").memory);
    }
  }

  @OnBothEngines
  void aSecondRunGoesByTheRowsOfTheFirst(String engine) {
    // Statistics cannot judge this filter, which leaves 6 of the 600 rows.
    String sql = "SELECT a.id, b.id FROM f a JOIN f b ON a.k = b.k2 WHERE b.id % 100 = 1";
    Pilot pilot = Lab.on(engine).set("joinpilot.auto", true).set("joinpilot.memory.budget", "10KB");

    Told first = pilot.run(sql);
    Told second = pilot.run(sql);

    assertThat(first.decisions().get(0)).startsWith("shuffle").contains("auto");
    assertThat(second.join().decidedBy).isEqualTo("history");
    assertThat(second.input("b").rows).isEqualTo(6);
    assertThat(pilot.explain(sql).hivePlan().hashed()).containsExactly("b");
    Lab.assertRowsOf(sql, second.rows());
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
