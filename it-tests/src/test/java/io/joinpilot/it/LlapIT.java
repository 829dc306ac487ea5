package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.support.HivePlan;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every task runs in an LLAP daemon, which has no class of JoinPilot's. */
@Tag("yarn")
class LlapIT {
  private static final String JOIN = "SELECT a.id, b.id FROM f a LEFT JOIN d1 b ON a.k = b.k";

  @BeforeAll
  static void start() {
    Lab.restart(HiveOptions.defaults().withLlap());
    Lab.once(
        "events",
        "CREATE TABLE events STORED AS ORC AS SELECT k id, if(k % 2 = 0, -1, k) k"
            + Numbers.upTo(300_000));
  }

  @AfterAll
  static void stop() {
    Lab.stop();
  }

  @Test
  void withNothingAskedThePlanIsHivesOwn() {
    Pilot pilot = Lab.on("tez");
    assertThat(pilot.explain(JOIN).hivePlan().stableText())
        .contains("Execution mode: vectorized, llap")
        .isEqualTo(pilot.stock(JOIN).stableText());
  }

  @Test
  void aMapJoinBecomesAShuffle() {
    Pilot pilot = Lab.on("tez").set("joinpilot.shuffle", "d1");
    assertThat(pilot.stock(JOIN).strategies()).containsExactly("map");
    assertThat(pilot.explain(JOIN).hivePlan().strategies()).containsExactly("shuffle");
    Told ran = pilot.run(JOIN);
    Lab.assertRowsOf(JOIN, ran.rows());
    assertThat(ran.run().joins).extracting(join -> join.strategy).containsExactly("shuffle");
  }

  @Test
  void aBroadcastFarOverHivesThresholdPassesTheDaemonsOwnMemoryCheck() {
    String sql = "SELECT count(*), count(e.k) FROM d3 d LEFT JOIN events e ON d.id = e.id";
    Pilot pilot = Lab.on("tez").withNoSmallTables().set("joinpilot.broadcast", "events");
    assertThat(pilot.stock(sql).hashed()).isEmpty();
    assertThat(pilot.explain(sql).hivePlan().hashed()).containsExactly("e");
    Told ran = pilot.run(sql);
    assertThat(ran.rows()).containsExactly(List.of("20", "20"));
    assertThat(ran.plans()).hasSize(1);
  }

  @Test
  void anInputWithNoBoundIsLeftToHiveAsNoGuardCanRunThere() {
    String sql =
        "SELECT count(*), count(w.pad) FROM d3 d LEFT JOIN"
            + " (SELECT id, repeat('x', id + 1) pad FROM d1) w ON d.id = w.id";
    Pilot pilot = Lab.on("tez").withNoSmallTables().set("joinpilot.broadcast", "d1");
    HivePlan stock = pilot.stock(sql);
    assertThat(pilot.explain(sql).hivePlan().stableText()).isEqualTo(stock.stableText());
    Told ran = pilot.run(sql);
    assertThat(ran.rows()).containsExactly(List.of("20", "20"));
    assertThat(ran.join().requests.get(0).reason).contains("LLAP");
  }

  @Test
  void aLimitInOneBranchEndsNoTaskOfAnother() {
    // More files than the daemon has executors.
    Pilot pilot =
        Lab.on("tez")
            .withNoSmallTables()
            .set("mapreduce.job.reduces", 12)
            .sql(
                "CREATE TABLE many_files STORED AS ORC AS SELECT id FROM events WHERE id < 3000 DISTRIBUTE BY id",
                "CREATE TABLE first_row (id int)",
                "CREATE TABLE every_row (id int)");
    String insert =
        "FROM (SELECT m.id FROM many_files m LEFT JOIN d3 d ON m.id = d.id) j INSERT INTO first_row SELECT id LIMIT 1 INSERT INTO every_row SELECT id";
    assertThat(pilot.set("mapreduce.job.reduces", 1).stock(insert).strategies())
        .containsExactly("shuffle");

    // Tez's own defaults, to go back to: a setting that was never set is reset to no text.
    pilot.sql("SET tez.grouping.min-size=52428800", "SET tez.grouping.max-size=1073741824");
    Told ran =
        pilot
            .set("tez.grouping.min-size", 1)
            .set("tez.grouping.max-size", 1)
            .set("joinpilot.broadcast", "d3")
            .run(insert);

    assertThat(ran.join().strategy).isEqualTo("map");
    assertThat(pilot.run("SELECT count(DISTINCT id) FROM every_row").rows())
        .containsExactly(List.of("3000"));
    assertThat(pilot.run("SELECT id FROM first_row").rows()).hasSize(1);
  }

  @Test
  void spreadingIsRefusedAndTheStatementRuns() {
    String sql = "SELECT count(*), count(d.id) FROM events e LEFT JOIN d3 d ON e.k = d.id";
    Told ran = Lab.on("tez").withNoSmallTables().set("joinpilot.spread", "events").run(sql);
    assertThat(ran.rows()).containsExactly(List.of("300000", "10"));
    assertThat(ran.outcomes()).containsExactly("joinpilot.spread spread e refused");
    assertThat(ran.join().requests.get(0).reason).contains("LLAP");
  }

  @Test
  void aRuntimeFilterReachesTheScan() {
    String sql = "SELECT count(*) FROM events e JOIN d3 d ON e.k = d.id";
    Pilot pilot =
        Lab.on("tez").withNoSmallTables().rules("name: f, when: { table: events }, then: filter");
    assertThat(pilot.stock(sql).text()).doesNotContain("in_bloom_filter");
    assertThat(pilot.explain(sql).hivePlan().text()).contains("in_bloom_filter");
    assertThat(pilot.run(sql).rows()).containsExactly(List.of("10"));
  }

  @Test
  void aPlanNearTezsLimitOfCountersDoesNotGrow() {
    String sql =
        "SELECT count(*) FROM f a JOIN d1 b ON a.k = b.k JOIN d2 c ON a.k2 = c.k2"
            + " JOIN d3 d ON a.id = d.id";
    // The limit that Hadoop gives a session by default.
    try (Pilot pilot = Pilot.withAddJar(Lab.server(), "tez")) {
      pilot.set("tez.counters.max", 120).set("hive.llap.execution.mode", "all");
      pilot.set("hive.llap.io.enabled", false).set("joinpilot.shuffle", "*");
      Lab.assertRowsOf(sql, pilot.withoutHook(sql).rows());
      Told ran = pilot.run(sql);
      Lab.assertRowsOf(sql, ran.rows());
      assertThat(ran.join().requests.get(0).reason).contains("raise tez.counters.max");

      pilot.set("tez.counters.max", 1_200);
      assertThat(pilot.explain(sql).join().requests.get(0).reason)
          .as("the open session keeps its limit")
          .contains("raise tez.counters.max");
    }
  }

  @Test
  void theTableFunctionsAnswer() {
    Pilot pilot = Lab.on("tez").set("joinpilot.shuffle", "d1");
    assertThat(pilot.hive().run("SELECT joinpilot_explain('" + JOIN + "')").rows())
        .singleElement()
        .matches(row -> row.contains("shuffle"));
    assertThat(pilot.hive().run("SELECT row_count FROM (SELECT joinpilot_stats('d1')) s").rows())
        .containsExactly(List.of("50"));
    String inTask = "SELECT sum(s.row_count) FROM d3 LATERAL VIEW joinpilot_stats('d1') s";
    assertThat(pilot.hive().run(inTask).rows()).containsExactly(List.of("1000"));
  }
}
