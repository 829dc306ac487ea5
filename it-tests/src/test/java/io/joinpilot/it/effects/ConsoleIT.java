package io.joinpilot.it.effects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.joinpilot.it.fixture.Result;
import io.joinpilot.it.fixture.StatementFailed;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.ServerLog;
import io.joinpilot.it.support.Told;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the console and joinpilot_explain tell. */
class ConsoleIT {
  private static final String SEVEN_TABLES =
      "SELECT count(*) FROM f LEFT JOIN d1 a ON f.k = a.k LEFT JOIN d2 b ON f.k2 = b.k2 LEFT JOIN d3 c ON f.s = c.s"
          + " LEFT JOIN d1 a_dimension_with_a_very_long_alias_indeed ON f.m = a_dimension_with_a_very_long_alias_indeed.m"
          + " LEFT JOIN d1 e ON f.dt = e.dt LEFT JOIN d1 g ON f.id = g.id";
  private static final String JOIN = "SELECT f.id FROM f JOIN d1 d ON f.k = d.k";

  @OnBothEngines
  void byDefaultOneLineForTheStatementAndOneForEachJoinThatWasAskedAbout(String engine) {
    Pilot pilot = Lab.on(engine).set("joinpilot.console", "");
    Told plain = pilot.explain(SEVEN_TABLES);
    assertThat(plain.console())
        .isEqualTo(
            "JoinPilot: statement " + plain.plan().fingerprint + ": 6 joins, Hive's own plan");

    Told asked =
        pilot
            .rules(
                "name: one, when: { table: d2 }, then: shuffle",
                "name: wrong-side, when: { table: f }, then: broadcast")
            .explain(SEVEN_TABLES);
    assertThat(asked.console().lines()).allMatch(line -> line.length() <= 150);
    assertThat(asked.console().lines().filter(line -> !line.startsWith("JoinPilot:   ")))
        .hasSize(3);
    assertThat(asked.console())
        .contains(
            "1 steered",
            "+ b: shuffle join by one",
            "wrong-side: broadcast refused: f is the preserved side");
  }

  @Test
  void theFullFormSaysNoReasonTwice() {
    Told told = Lab.on("tez").set("joinpilot.broadcast", "d2").explain(SEVEN_TABLES);
    assertThat(told.console())
        .containsOnlyOnce("within the budget")
        .containsOnlyOnce("by Hive's estimate")
        .contains("as for join 1")
        .doesNotContain("as for join 1; as for join 1");
  }

  @Test
  void aWarnRuleShowsEvenWithTheConsoleOffAndTheStatementRuns() {
    Pilot pilot =
        Lab.on("tez")
            .set("joinpilot.console", "off")
            .rules("name: old, when: { table: d1 }, then: warn, message: Use d2.");
    Result result = pilot.hive().run(JOIN);
    assertThat(Told.lines(result.console()))
        .containsExactly("JoinPilot: warning: rule old: Use d2.");
    Lab.assertRowsOf(JOIN, result.rows());
  }

  @Test
  void theHoldoutStopsForAStatementWhoseOwnPlanHasFailed() {
    Pilot pilot =
        Lab.on("mr")
            .sql(
                "CREATE TEMPORARY FUNCTION only_in_reducer AS 'io.joinpilot.it.extras.ExhaustedInMapper'")
            .set("joinpilot.holdout", "100%")
            .set("joinpilot.shuffle", "d1");
    String sql =
        "SELECT count(only_in_reducer(concat(f.s, d.s))) > 0 FROM f JOIN d1 d ON f.k = d.k";
    ServerLog log = new ServerLog(Lab.server());

    assertThatThrownBy(() -> pilot.run(sql)).isInstanceOf(StatementFailed.class);

    assertThat(log.lines()).anyMatch(line -> line.contains("joinpilot.holdout held it out"));
    Told next = pilot.run(sql);
    assertThat(next.rows()).containsExactly(List.of("true"));
    assertThat(next.plan().holdout).isFalse();
    try (Pilot other = Pilot.withAddJar(Lab.server(), "mr")) {
      other
          .sql(
              "CREATE TEMPORARY FUNCTION only_in_reducer AS 'io.joinpilot.it.extras.ExhaustedInMapper'")
          .set("joinpilot.log.dir", pilot.log().folder())
          .set("joinpilot.holdout", "100%")
          .set("joinpilot.shuffle", "d1");
      assertThat(other.hive().run(sql).rows())
          .as("a new session's first run")
          .containsExactly(List.of("true"));
    }
  }

  @Test
  void aLongReasonIsNotCutOffAndObservingTellsWhatAutoWouldDo() {
    Pilot pilot = Lab.on("tez").set("joinpilot.console", "");
    Told refused =
        pilot
            .rules("name: " + "long-".repeat(12) + ", when: { table: f }, then: broadcast")
            .explain(SEVEN_TABLES);
    assertThat(refused.console().lines()).allMatch(line -> line.length() <= 150);
    assertThat(refused.console().replace("\nJoinPilot:  ", ""))
        .contains(refused.join().requests.get(0).reason);

    pilot.withNoSmallTables().set("joinpilot.rules", "").set("joinpilot.auto", true);
    assertThat(pilot.set("joinpilot.mode", "observe").explain(JOIN).console())
        .contains("shuffle join by hive; auto would broadcast");
  }

  @Test
  void streamAndRejectHoldInARunThatIsHeldOut() {
    Pilot pilot = Lab.on("tez").set("joinpilot.holdout", "100%");
    Told ran =
        pilot
            .rules("name: never, when: { table: d1 }, then: stream", "name: other, then: shuffle")
            .run(JOIN);
    assertThat(ran.input("d").broadcast).isFalse();
    assertThat(ran.outcomes()).contains("never stream d applied", "other shuffle d overridden");
    assertThatThrownBy(() -> pilot.rules("name: stop, then: reject").run(JOIN))
        .hasMessageContaining("rule stop rejects");
  }

  @OnBothEngines
  void aRefusalThatChangesThePlanNamesTheBudgetAndTheColumnToBlame(String engine) {
    String sql = "SELECT f.id, d.r FROM f JOIN (SELECT k, repeat(s, 900) r FROM d1) d ON f.k = d.k";
    Pilot pilot =
        Lab.on(engine).set("joinpilot.broadcast", "d1").set("joinpilot.memory.budget", "4KB");
    assertThat(pilot.stock(sql).hashed()).containsExactly("d1");
    Told told = pilot.explain(sql);
    assertThat(told.join().decidedBy).isEqualTo("joinpilot.memory.budget");
    assertThat(told.console()).contains("most of each row is from d1.s");
  }

  @OnBothEngines
  void aCteThatIsJoinedFourTimes(String engine) {
    String sql =
        "WITH dim AS (SELECT k, id FROM d1) SELECT /*+ MAPJOIN(a, b, c) */ f.id FROM f LEFT JOIN dim a ON f.k = a.k"
            + " LEFT JOIN dim b ON f.id = b.k LEFT JOIN dim c ON f.id + 1 = c.k LEFT JOIN dim e ON f.id + 2 = e.k";
    Pilot pilot = Lab.on(engine);
    assertThat(pilot.explain(sql).outcomes())
        .containsExactly(
            "hint broadcast d1 applied",
            "hint broadcast d1#2 applied",
            "hint broadcast d1#3 applied",
            "hint broadcast d1#4 applied");
    assertThat(
            pilot
                .run("SELECT hive_strategy FROM (SELECT joinpilot_explain('" + sql + "')) e")
                .rows())
        .hasSize(4)
        .containsOnly(List.of("map"));
  }

  @Test
  void doubledQuotesAreNotSilentlyDropped() {
    Pilot pilot = Lab.on("tez");
    assertThatThrownBy(
            () -> pilot.run("SELECT joinpilot_explain('" + JOIN + " WHERE d.dt = ''2020-01-09''')"))
        .hasMessageContaining("Hive does not read '' as a quote");
    assertThat(
            pilot
                .run("SELECT joinpilot_explain('" + JOIN + "' ' WHERE d.dt = \\'2020-01-09\\'')")
                .rows())
        .hasSize(1);
  }

  @Test
  void aMisspeltTableIsToldOfAStatementThatIsCompiledTwice() {
    Pilot pilot = Lab.on("tez").set("joinpilot.broadcast", "d1, dim_typo");
    assertThat(pilot.explain("SELECT CAST(d1.s AS int) FROM f JOIN d1 ON f.k = d1.k").console())
        .contains("dim_typo unmatched");
  }

  @Test
  void aMisspeltTableInASettingIsToldOnce() {
    Pilot pilot = Lab.on("tez").set("joinpilot.broadcast", "d1, dmi");
    assertThat(pilot.explain(JOIN).console())
        .containsOnlyOnce("unmatched")
        .contains("dmi unmatched");
    assertThat(pilot.explain(JOIN).console()).doesNotContain("unmatched");
  }
}
