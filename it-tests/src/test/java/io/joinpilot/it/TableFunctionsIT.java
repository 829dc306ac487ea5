package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.joinpilot.it.fixture.Result;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("portable")
class TableFunctionsIT {
  private static final String JOIN = "SELECT f.id, d.id FROM f JOIN d1 d ON f.k = d.k";

  @BeforeAll
  static void createTables() {
    Lab.once(
        "functions",
        "CREATE DATABASE fn",
        "CREATE TABLE fn.target (id int, did int)",
        "CREATE TABLE fn.saved (name string, n bigint)",
        "SET hive.stats.autogather=false",
        "CREATE TABLE fn.unanalyzed (k int) PARTITIONED BY (p int) STORED AS ORC",
        "INSERT INTO fn.unanalyzed PARTITION (p = 1) SELECT id FROM d3");
  }

  static List<String> column(Result result, String name) {
    int index =
        result.columns().stream().map(c -> c.replaceAll(".*\\.", "")).toList().indexOf(name);
    return Arrays.asList(result.rows().stream().map(row -> row.get(index)).toArray(String[]::new));
  }

  @ParameterizedTest
  @CsvSource({"tez, more", "tez, none", "mr, more", "mr, none"})
  void eachAnswersInTheServerAndInATask(String engine, String fetch) {
    Pilot pilot =
        Lab.on(engine)
            .set("hive.fetch.task.conversion", fetch)
            .rules("name: mine, when: { table: d1 }, then: shuffle");
    assertThat(pilot.stock(JOIN).hashed()).containsExactly("d");
    Told ran = pilot.run(JOIN);

    Result explain = pilot.run("SELECT joinpilot_explain('" + JOIN + "')").result();
    assertThat(List.of("hive_strategy", "hive_broadcast", "strategy", "stage", "decided_by"))
        .map(name -> column(explain, name).get(0))
        .containsExactly("map", "d", "shuffle", ran.join().stage, "mine");
    assertThat(explain.columnTypes().get(0)).isEqualToIgnoringCase("int");

    Result stats = pilot.run("SELECT joinpilot_stats('default.d?')").result();
    assertThat(column(stats, "table_name"))
        .containsExactly("default.d1", "default.d2", "default.d3");
    assertThat(column(stats, "row_count")).containsExactly("50", "30", "20");
    assertThat(column(stats, "analyze_statement")).containsOnlyNulls();

    Result rules = pilot.run("SELECT joinpilot_rules()").result();
    assertThat(List.of(column(rules, "name"), column(rules, "times_matched")))
        .containsExactly(List.of("mine"), List.of("1"));

    Result history = pilot.run("SELECT joinpilot_history()").result();
    int row = column(history, "query_id").indexOf(ran.plan().queryId);
    assertThat(column(history, "stage_run").get(row)).isEqualTo(ran.join().stage);
    assertThat(column(history, "status").get(row)).isEqualTo("succeeded");
  }

  @Test
  void explainSaysThatItDidNotWaitForTheFiles() {
    String call = "SELECT joinpilot_explain('SELECT f.id FROM f JOIN d1 ON f.k = d1.k')";
    Pilot pilot = Lab.on("tez").set("joinpilot.spread", "f");
    assertThat(
            column(pilot.set("joinpilot.lookup.timeout", "0s").run(call).result(), "reason").get(0))
        .endsWith("not all files were read within joinpilot.lookup.timeout");
    assertThat(
            column(pilot.set("joinpilot.lookup.timeout", "1m").run(call).result(), "reason").get(0))
        .doesNotContain("timeout");
  }

  @Test
  void aSettingThatIsNotInForceIsNoRule() {
    Pilot pilot =
        Lab.on("tez")
            .set("joinpilot.broadcast", "a.b.c")
            .set("joinpilot.spread", "''")
            .set("joinpilot.shuffle", "d1");
    assertThat(column(pilot.run("SELECT joinpilot_rules()").result(), "name"))
        .containsExactly("joinpilot.shuffle");
  }

  @OnBothEngines
  void workInALateralViewAndAnInsert(String engine) {
    Pilot pilot = Lab.on(engine);
    String lateral =
        "SELECT d3.id, s.row_count FROM d3 LATERAL VIEW joinpilot_stats('default.d1') s WHERE d3.id < 2";
    assertThat(Lab.sorted(pilot.run(lateral).rows())).containsExactly("[0, 50]", "[1, 50]");

    pilot.run(
        "INSERT OVERWRITE TABLE fn.saved SELECT table_name, row_count FROM (SELECT joinpilot_stats('default.f')) s");
    assertThat(pilot.run("SELECT * FROM fn.saved").rows())
        .containsExactly(List.of("default.f", "600"));
  }

  @Test
  void workUnderANameOfTheUsers() {
    Pilot pilot =
        Lab.on("tez").sql("CREATE FUNCTION fn.joins_of AS 'io.joinpilot.udtf.ExplainFunction'");
    assertThat(column(pilot.run("SELECT fn.joins_of('" + JOIN + ";')").result(), "strategy"))
        .containsExactly("map");
    assertThat(pilot.run("DESCRIBE FUNCTION EXTENDED joinpilot_stats").result().text())
        .contains("ANALYZE", "joinpilot_stats('sales.*')");
  }

  @Test
  void theAnalyzeStatementMendsTheTable() {
    Pilot pilot = Lab.on("tez");
    Result before = pilot.run("SELECT joinpilot_stats('fn.unan*')").result();
    assertThat(List.of(column(before, "stats"), column(before, "row_count")))
        .containsExactly(List.of("missing"), List.of("20"));

    pilot.run(column(before, "analyze_statement").get(0));

    Result after = pilot.run("SELECT joinpilot_stats('fn.unan*')").result();
    assertThat(column(after, "stats")).containsExactly("fresh");
    assertThat(column(after, "analyze_statement")).containsOnlyNulls();
  }

  @OnBothEngines
  void explainRunsNothing(String engine) {
    Pilot pilot = Lab.on(engine);
    assertThat(pilot.run("SELECT joinpilot_explain('INSERT INTO fn.target " + JOIN + "')").rows())
        .hasSize(1);
    assertThat(
            pilot
                .run(
                    "SELECT joinpilot_explain('CREATE TABLE fn.made AS SELECT f.id FROM f JOIN d1 ON f.k = d1.k')")
                .rows())
        .hasSize(1);
    for (String statement :
        List.of(
            "ANALYZE INSERT INTO fn.target " + JOIN,
            "EXPLAIN ANALYZE " + JOIN,
            "DROP TABLE fn.target")) {
      assertThatThrownBy(() -> pilot.run("SELECT joinpilot_explain('" + statement + "')"))
          .hasMessageContaining("Call it as");
    }
    assertThat(pilot.run("SELECT * FROM fn.target").rows()).isEmpty();
    assertThat(pilot.run("SHOW TABLES IN fn").result().text()).doesNotContain("made");
  }

  @Test
  void aWrongArgumentShowsTheRightCall() {
    Pilot pilot = Lab.on("tez");
    for (String call :
        List.of(
            "joinpilot_stats()",
            "joinpilot_stats(3)",
            "joinpilot_stats(s) FROM f",
            "joinpilot_stats('a.b.c')")) {
      assertThatThrownBy(() -> pilot.run("SELECT " + call))
          .hasMessageContaining("SELECT joinpilot_stats('sales.*')");
    }
    assertThatThrownBy(() -> pilot.run("SELECT joinpilot_rules('x')"))
        .hasMessageContaining("SELECT joinpilot_rules()");
  }
}
