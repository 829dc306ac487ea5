package io.joinpilot.it.skew;

import static io.joinpilot.it.skew.SkewedTables.pilot;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import io.joinpilot.log.RecordJson;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How hot keys are found, and what is said when none can be spread. */
class HotKeysIT {
  private static final String JOIN =
      "SELECT count(*), sum(p.born) FROM %s v %s JOIN people p ON v.person = p.person";
  private static final String RULE = "name: hot, when: { table: %s }, then: spread";

  @BeforeAll
  static void createTables() {
    SkewedTables.load();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ORC", "PARQUET", "TEXTFILE", "AVRO"})
  void aSortedFileDoesNotFoolTheSample(String format) {
    // Every key fills a run of rows, and the one that is hot comes last.
    String table = "sorted_" + format.toLowerCase(Locale.ROOT);
    SkewedTables.create(table, format, 100_000, "CAST(least(k DIV 500, 140) + 100 AS int) person");
    Told explained = pilot("tez").set("joinpilot.spread", table).explain(JOIN.formatted(table, ""));
    assertThat(explained.input("v").keySkew).isBetween(0.26, 0.34);
    assertThat(requireNonNull(explained.join().spread).keys).isEqualTo(1);
  }

  @Test
  void anAvroTableIsSampledByItsOwnSchemaAndNotByOneThatTheSessionReadBefore() {
    SkewedTables.create("hot_avro", "AVRO", 20_000, "CAST(least(k % 100, 50) AS int) person");
    SkewedTables.create("other_avro", "AVRO", 10, "CAST(k AS string) person, k other");
    Pilot pilot = pilot("tez").set("joinpilot.spread", "hot_avro");
    pilot.sql("SELECT * FROM other_avro");
    Told explained =
        pilot.explain(JOIN.formatted("hot_avro", "") + " JOIN other_avro o ON o.other = p.born");
    assertThat(explained.console()).contains("key skew 5");
  }

  @OnBothEngines
  void evenDataKeepsHivesPlan(String engine) {
    SkewedTables.create("even", "ORC", 120_000, "CAST(k DIV 500 AS int) person");
    String sql = JOIN.formatted("even", "LEFT");
    Told asked = pilot(engine).set("joinpilot.spread", "even").explain(sql);
    assertThat(asked.join().requests.get(0).reason).isEqualTo("no key of v is hot");
    Pilot auto = pilot(engine).set("joinpilot.auto", true);
    assertThat(auto.explain(sql).hivePlan().stableText())
        .isEqualTo(auto.stock(sql).stableText())
        .isEqualTo(asked.hivePlan().stableText());
  }

  @OnBothEngines
  void anOuterJoinWithNoKeyIsNotSpread(String engine) {
    String sql = "SELECT a.id, b.id FROM d1 a LEFT JOIN d2 b ON (a.k = b.k OR b.id = 3)";
    Told ran = pilot(engine).set("joinpilot.spread", "d1").run(sql);
    Lab.assertRowsOf(sql, ran.rows());
    assertThat(ran.outcomes()).containsExactly("joinpilot.spread spread a refused");
  }

  @Test
  void theSkewOfAUnionIsTheSameWhetherOrNotAnEarlierRuleAskedForItsSize() {
    SkewedTables.create(
        "outpaced", "ORC", 90_000, "CAST(k % 30000 AS int) person, CAST(k AS int) k");
    SkewedTables.create("one_hot", "ORC", 10_000, "CAST(k AS int) person, CAST(7 AS int) k");
    String sql =
        "SELECT count(*), sum(p.born), sum(d1.id) FROM (SELECT * FROM outpaced UNION ALL SELECT * FROM one_hot) v"
            + " JOIN people p ON v.person = p.person LEFT JOIN d1 ON v.k = d1.k";
    String bySkew = "name: hot, when: { join: left, key_skew: '> 50%' }, then: warn";
    String bySize = "name: huge, when: { rows: '> 1000000000' }, then: warn";
    for (String[] rules : List.of(new String[] {bySkew}, new String[] {bySize, bySkew})) {
      // New statistics each time, so that no earlier check of the files is remembered.
      Told explained =
          pilot("tez")
              .sql(
                  "ALTER TABLE outpaced UPDATE STATISTICS SET ('numRows'='%d')"
                      .formatted(rules.length))
              .rules(rules)
              .explain(sql);
      assertThat(explained.input("(one_hot, outpaced, p)").keySkew).isBetween(0.09, 0.11);
      assertThat(explained.outcomes()).isEmpty();
    }
  }

  @Test
  void aKeyThatTheFilterRemovesIsNotHot() {
    Told explained =
        pilot("tez")
            .set("joinpilot.spread", "visits")
            .explain(JOIN.formatted("visits", "") + " WHERE v.id % 10 > 5");
    assertThat(explained.outcomes()).containsExactly("joinpilot.spread spread v refused");
  }

  @Test
  void listedKeysAndThoseOfSkewedByAreSpreadAndNeverShown() {
    Lab.once(
        "declared",
        "CREATE TABLE declared (person int) SKEWED BY (person) ON (28765, 28766)",
        "INSERT INTO declared VALUES (28765), (28766), (5)");
    String sql = JOIN.formatted("declared", "");
    for (String values : List.of("", ", values: [28765, 28766, null]")) {
      Pilot pilot = pilot("tez").rules(RULE.formatted("declared") + values);
      Told explained = pilot.explain(sql);
      assertThat(requireNonNull(explained.join().spread).keys).isEqualTo(2);
      assertThat(
              explained.hivePlan().text()
                  + explained.console()
                  + RecordJson.write(explained.plan()))
          .doesNotContain("28765", "28766");
      assertThat(pilot.run(sql).rows()).containsExactly(List.of("3", "57542"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"guest", "1.5", "99999999999", "[1, 2]"})
  void aListedValueThatDoesNotFitIsNamedByItsPlaceAndTheStatementRuns(String value) {
    String sql = JOIN.formatted("visits", "");
    Told ran =
        pilot("tez").rules(RULE.formatted("visits") + ", values: [-1, " + value + "]").run(sql);
    assertThat(ran.console())
        .containsPattern("value 2 of 'values' (does not fit the key's type, int|has 2 part)")
        .doesNotContain(value);
    Lab.assertRowsOf(sql, ran.rows());
  }

  @OnBothEngines
  void whatCannotBeSpreadIsRefusedWithTheReason(String engine) {
    Map.of(
            JOIN.formatted("visits", "FULL OUTER"),
            "FULL OUTER join preserves both sides",
            JOIN.formatted("visits", "RIGHT"),
            "would be duplicated",
            JOIN.formatted("visits", "LEFT")
                .replace("v.person =", "nvl(v.person, CAST(-rand() * 99 AS int)) ="),
            "not deterministic",
            "SELECT count(*), sum(p.id) FROM visits v LEFT JOIN visits p ON v.person = p.person",
            "do not fit the budget")
        .forEach(
            (sql, reason) -> {
              Told explained =
                  pilot(engine)
                      .set("hive.cbo.enable", false)
                      .explain(sql.replace("SELECT", "SELECT /*+ SKEW(v) */"));
              assertThat(explained.console()).contains(reason);
            });
  }

  @Test
  void aBudgetOfNothingStillSpreadsAKeyThatNeedsFewCopies() {
    String sql = JOIN.formatted("visits", "");
    Told ran =
        pilot("tez").set("joinpilot.memory.budget", 0).set("joinpilot.spread", "visits").run(sql);
    assertThat(ran.join().spread).isNotNull();
    Lab.assertRowsOf(sql, ran.rows());
  }

  @OnBothEngines
  void aBroadcastOverridesIt(String engine) {
    Told explained =
        pilot(engine)
            .set("joinpilot.memory.budget", "100MB")
            .set("joinpilot.broadcast", "people")
            .set("joinpilot.spread", "visits")
            .explain(JOIN.formatted("visits", "LEFT"));
    assertThat(explained.outcomes()).contains("joinpilot.spread spread v overridden");
    assertThat(explained.hivePlan().text()).doesNotContain("joinpilot_salt");
  }
}
