package io.joinpilot.it.skew;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.joinpilot.it.fixture.HiveVersion;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Joins whose result is much larger than their inputs, and keys that only NULLs or casts make hot.
 */
@Tag("portable")
@Tag("slow")
class OutputIT {
  private static final String MULTIPLIED =
      "SELECT count(a.id + b.id) FROM repeats a JOIN repeats_too b ON a.coarse = b.coarse";

  @BeforeAll
  static void load() {
    String columns =
        " STORED AS ORC AS SELECT k id, if(k % 100 = 0, 0, k) hot, k % 200 coarse, if(k % 5 < 3, NULL, k) sparse,"
            + " if(k % 10 < 7, 'n/a', CAST(k AS string)) text, CAST(k AS bigint) big"
            + Numbers.upTo(120_000);
    Lab.once(
        "repeats",
        "CREATE TABLE repeats" + columns,
        "CREATE TABLE repeats_too" + columns,
        "ANALYZE TABLE repeats COMPUTE STATISTICS FOR COLUMNS",
        "ANALYZE TABLE repeats_too COMPUTE STATISTICS FOR COLUMNS");
  }

  private static Pilot shuffling(String engine) {
    return Lab.on(engine).withNoSmallTables().set("mapreduce.job.reduces", 8);
  }

  /** Each reducer writes a file of its own. */
  private static void isEven(Pilot pilot, String join, int rows) {
    Told ran =
        pilot
            .sql("DROP TABLE IF EXISTS shared_out")
            .run(
                "CREATE TABLE shared_out STORED AS ORC AS SELECT a.id, b.id other FROM repeats a "
                    + join);
    List<String> figures =
        pilot
            .withoutHook(
                "SELECT sum(n), max(n) FROM (SELECT count(*) n FROM shared_out GROUP BY INPUT__FILE__NAME) files")
            .rows()
            .get(0);
    assertThat(figures.get(0)).isEqualTo(String.valueOf(rows));
    assertThat(Integer.parseInt(figures.get(1)))
        .as(ran.console())
        .isLessThanOrEqualTo(2 * rows / 8);
  }

  @OnBothEngines
  void aKeyThatIsFrequentOnBothSidesIsWarnedOfAndSpread(String engine) {
    String join = "JOIN repeats_too b ON a.hot = b.hot";
    int rows = 1_200 * 1_200 + 118_800;

    assertThat(shuffling(engine).explain("SELECT a.id, b.id FROM repeats a " + join).console())
        .contains("one reducer makes");
    isEven(shuffling(engine).set("joinpilot.auto", true), join, rows);
    isEven(shuffling(engine).set("joinpilot.spread", "repeats"), join, rows);
  }

  @OnBothEngines
  void textThatIsNoNumberIsSpreadAsNull(String engine) {
    Map.of("joinpilot.spread", "repeats", "joinpilot.auto", "true")
        .forEach(
            (setting, value) -> {
              // With room for a hash table, auto would rather have no shuffle at all.
              Pilot pilot =
                  shuffling(engine).set(setting, value).set("joinpilot.memory.budget", "2MB");
              if (HiveVersion.underTest().compareTo(HiveVersion.V4_0) > 0) {
                // Otherwise stock Hive itself refuses to compare a string with a bigint.
                pilot.set("hive.strict.checks.type.safety", false);
              }
              isEven(pilot, "LEFT JOIN repeats_too b ON a.text = b.big", 120_000);
            });
  }

  @OnBothEngines
  void theNullKeysOfAFullOuterJoinAreSpread(String engine) {
    String join = "FULL JOIN repeats_too b ON a.sparse = b.id";
    isEven(shuffling(engine).set("joinpilot.spread", "repeats"), join, 120_000 + 72_000);
    isEven(shuffling(engine).set("joinpilot.auto", true), join, 120_000 + 72_000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "repeats a FULL JOIN repeats_too b ON a.sparse = b.id LEFT JOIN d1 ON a.id = d1.id + 1000000",
        "repeats a LEFT JOIN d1 ON a.id = d1.id + 1000000 FULL JOIN repeats_too b ON a.sparse = b.id"
      })
  void aFullOuterJoinIsSpreadBesideOtherJoinsOnTez(String from) {
    Pilot pilot =
        shuffling("tez").rules("name: nulls, when: { join: full, reads: repeats }, then: spread");
    String sql = "SELECT count(*), count(a.id), count(b.id), count(d1.id) FROM " + from;

    assertThat(pilot.explain(sql).hivePlan().text()).contains("joinpilot_salt");
    assertThat(pilot.run(sql).rows()).containsExactly(List.of("192000", "120000", "120000", "0"));
  }

  @Test
  void copiesThatPassTheBudgetAreCutOffAndTheStatementRunsWithoutThem() {
    // No sample sees through the GROUP BY, so nothing tells that all of its rows have the listed
    // key.
    String sql =
        "SELECT count(*), sum(b.id) FROM repeats a JOIN (SELECT id, min(id DIV 1000000) + 7 zone FROM repeats_too GROUP BY id) b ON a.big = b.zone";
    Pilot pilot =
        shuffling("tez")
            .set("joinpilot.memory.budget", "1MB")
            .rules("name: listed, when: { table: repeats }, then: spread, values: [7]");

    Told ran = pilot.run(sql);

    assertThat(ran.rows()).containsExactly(List.of("120000", "7199940000"));
    assertThat(ran.runs()).extracting(run -> run.status).containsExactly("failed", "succeeded");
    assertThat(ran.join().requests.get(0).reason).contains("passed the budget in the last attempt");
  }

  @Test
  void aSecondFullOuterJoinOnTheSameKeyStillFindsItsMatches() {
    String sql =
        "SELECT count(*), count(x.sparse + c.id) FROM (SELECT a.sparse, b.hot FROM repeats a FULL JOIN repeats_too b ON a.sparse = b.id) x FULL JOIN repeats_too c ON x.sparse = c.id";

    Told ran = shuffling("tez").set("joinpilot.spread", "repeats").run(sql);

    assertThat(ran.rows()).containsExactly(List.of("264000", "48000"));
  }

  @ParameterizedTest
  @CsvSource({
    "CAST(a.text AS double) = b.id, a key of type double cannot be spread",
    "a.sparse = b.id AND a.id < 8, with an ON filter"
  })
  void aFullOuterJoinThatMayMeetMinusZeroOrHasAnOnFilterIsNotSpreadOnTez(String on, String reason) {
    Told told =
        shuffling("tez")
            .set("joinpilot.spread", "repeats")
            .explain("SELECT count(a.id + b.id) FROM repeats a FULL JOIN repeats_too b ON " + on);

    assertThat(told.console()).contains(reason);
    assertThat(told.hivePlan().text()).doesNotContain("joinpilot_salt");
  }

  @Test
  void aFullOuterJoinThatNeedsNoSpreadHasHivesPlanOnTez() {
    Pilot pilot = shuffling("tez").set("joinpilot.auto", true);
    String sql = "SELECT count(a.id + b.id) FROM repeats a FULL JOIN repeats_too b ON a.id = b.id";

    assertThat(pilot.explain(sql).hivePlan().stableText())
        .isEqualTo(pilot.stock(sql).stableText())
        .contains("vectorized");
  }

  @OnBothEngines
  void theResultShrinksWithAnInputThatASampleFindsSmall(String engine) {
    // Statistics cannot judge a LIKE, which leaves 1,200 of the rows.
    String sql =
        "SELECT count(a.id + b.id) FROM repeats a JOIN repeats_too b ON a.id = b.id WHERE CAST(b.big AS string) LIKE '%77'";

    Told told =
        shuffling(engine)
            .set("joinpilot.auto", true)
            .set("joinpilot.memory.budget", "1MB")
            .explain(sql);

    assertThat(told.input("b").rows).isBetween(600L, 2_400L);
    assertThat(told.join().outputRows).isBetween(600L, 2_400L);
  }

  @OnBothEngines
  void aJoinThatMultipliesRowsIsWarnedOfCanBeRejectedAndKeepsItsTasks(String engine) {
    Told unasked = shuffling(engine).explain(MULTIPLIED);
    assertThat(unasked.console()).contains("both sides repeat the values of a.coarse = b.coarse");
    assertThat(unasked.join().outputRows).isBetween(60_000_000L, 85_000_000L);

    assertThat(
            shuffling(engine)
                .set("joinpilot.auto", true)
                .explain(MULTIPLIED)
                .hivePlan()
                .strategies())
        .containsExactly("shuffle");

    Pilot strict =
        shuffling(engine)
            .rules(
                "name: blown-up, when: { fan_out: '>= 20', output_rows: '> 10M' }, then: reject");
    assertThatThrownBy(() -> strict.explain(MULTIPLIED)).hasMessageContaining("blown-up");
    Told plain =
        strict.run(
            "SELECT count(a.id + b.id) FROM repeats a JOIN repeats_too b ON a.coarse = b.id");
    assertThat(plain.console()).doesNotContain("warning");
    assertThat(plain.run().joins.get(0).outputRows).isEqualTo(120_000);
  }
}
