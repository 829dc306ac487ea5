package io.joinpilot.it.skew;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import io.joinpilot.log.RunRecord;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A runtime filter on one join of external tables, where Hive would have none. */
@Tag("portable")
class FilterIT {
  private static final String FILTER = "name: early, when: { table: %s }, then: filter";
  private static final String FEW = "(SELECT * FROM people WHERE born %% 100 = 10) p";
  private static final String JOIN =
      "SELECT count(*), sum(v.id) FROM visits v %s JOIN " + FEW + " ON v.person = p.person";

  @BeforeAll
  static void createTables() {
    SkewedTables.load();
  }

  private static Pilot filtering(String engine, String table) {
    return Lab.on(engine).withNoSmallTables().rules(FILTER.formatted(table));
  }

  @Test
  void rowsWithoutAMatchAreDroppedBeforeTheShuffle() {
    Pilot pilot = filtering("tez", "visits");
    String sql = JOIN.formatted("RIGHT");
    assertThat(pilot.stock(sql).text()).doesNotContain("bloom_filter");
    assertThat(pilot.explain(sql).hivePlan().text()).contains("in_bloom_filter(person");

    Told ran = pilot.run(sql);
    Lab.assertRowsOf(sql, ran.rows());
    assertThat(ran.outcomes()).containsExactly("early filter v applied");
    assertThat(ran.input("v").filtered).isTrue();
    RunRecord.Input visits = ran.run().joins.get(0).inputs.get(0);
    assertThat(visits.rows).isBetween(1_200L, 3_000L);
    assertThat(visits.partial).isTrue();
  }

  @Test
  void itCombinesWithABroadcastASpreadAndAnEarlierJoin() {
    Map.of(
            "then: broadcast, when: { table: people }", JOIN.formatted(""),
            "then: spread, when: { table: visits }, values: [8]", JOIN.formatted(""),
            "then: shuffle",
                "SELECT count(*), sum(q.born) FROM visits v LEFT JOIN people q ON v.id = q.born WHERE v.person IN (SELECT person FROM "
                    + FEW.formatted()
                    + ")")
        .forEach(
            (other, sql) -> {
              Pilot pilot =
                  Lab.on("tez")
                      .withNoSmallTables()
                      .rules(
                          "name: other, " + other,
                          "name: early, when: { reads: visits }, then: filter");
              assertThat(pilot.explain(sql).hivePlan().text())
                  .as(other)
                  .contains("in_bloom_filter");
              Lab.assertRowsOf(sql, pilot.run(sql).rows());
            });
  }

  @Test
  void autoFiltersALargeInputOfASemiJoinButNotOneThatMostlyMatches() {
    SkewedTables.create("clicks", "ORC", 2_000_000, "CAST(k AS int) person");
    Lab.once(
        "clicks analyzed",
        "ANALYZE TABLE clicks COMPUTE STATISTICS FOR COLUMNS",
        "ANALYZE TABLE people COMPUTE STATISTICS FOR COLUMNS");
    Pilot pilot =
        Lab.on("tez")
            .withNoSmallTables()
            .set("joinpilot.auto", true)
            .set("joinpilot.memory.budget", "500KB");
    String sql = "SELECT count(*) FROM %s p WHERE p.person IN (SELECT person FROM clicks)";
    Told ran = pilot.run(sql.formatted("people"));
    assertThat(ran.outcomes()).containsExactly("auto filter clicks applied");
    Lab.assertRowsOf(sql.formatted("people"), ran.rows());
    assertThat(pilot.explain(sql.formatted("clicks")).hivePlan().text())
        .doesNotContain("bloom_filter");
  }

  @ParameterizedTest
  @CsvSource({"visits, bigint_keys", "bigint_keys, visits"})
  void keysOfDifferentIntegerTypesAreFiltered(String filtered, String other) {
    SkewedTables.create(
        "bigint_keys",
        "ORC",
        20_000,
        "CAST(k AS int) id, CAST(k AS bigint) + k % 2 * 4294967296 person");
    Pilot pilot = filtering("tez", filtered);
    String sql =
        "SELECT count(*), sum(a.id) FROM %s a JOIN %s b ON a.person = b.person WHERE b.id %% 100 > 97"
            .formatted(filtered, other);
    assertThat(pilot.explain(sql).hivePlan().text()).contains("in_bloom_filter");

    Told ran = pilot.run(sql);
    Lab.assertRowsOf(sql, ran.rows());
    assertThat(ran.run().joins.get(0).inputs)
        .filteredOn(input -> input.alias.equals("a"))
        .allMatch(input -> input.rows < 3_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "ORC"})
  void filesWrittenBeforeTheKeyWasWidenedKeepTheirRows(String format) {
    String table = "widened_" + format;
    Lab.once(
        "picked",
        "CREATE TABLE picked (k bigint)",
        "INSERT INTO picked VALUES (1), (2), (3), (3000000000)");
    Lab.once(
        table,
        "CREATE EXTERNAL TABLE " + table + " (k int) STORED AS " + format,
        "INSERT INTO " + table + " VALUES (1)",
        "INSERT INTO " + table + " VALUES (2)",
        "INSERT INTO " + table + " VALUES (3)",
        "ALTER TABLE " + table + " CHANGE k k bigint");
    Pilot pilot = filtering("tez", table);
    String sql = "SELECT count(*) FROM " + table + " w JOIN picked p ON w.k = p.k";
    assertThat(pilot.withoutHook(sql).rows()).containsExactly(List.of("3"));

    assertThat(pilot.explain(sql).hivePlan().text()).contains("in_bloom_filter");
    assertThat(pilot.run(sql).rows()).containsExactly(List.of("3"));
  }

  @Test
  void theOtherSidesPartitionColumnIsPassedOverForAKeyThatHiveCanFilterBy() {
    Lab.once(
        "by_k",
        "CREATE TABLE by_k (id int) PARTITIONED BY (k int) STORED AS ORC",
        "INSERT INTO by_k PARTITION (k = 1) SELECT id FROM d1");
    String sql = "SELECT count(*) FROM f RIGHT JOIN by_k r ON f.k = r.k";
    Pilot pilot = filtering("tez", "f");

    assertThat(pilot.explain(sql).join().requests.get(0).reason).contains("a partition column");
    assertThat(pilot.explain(sql + " AND f.id = r.id").hivePlan().text())
        .contains("in_bloom_filter(id");
  }

  @Test
  void twoInputsCannotWaitForEachOther() {
    Told ran = filtering("tez", "'*'").run(JOIN.formatted(""));
    assertThat(ran.join().requests)
        .extracting(request -> request.outcome)
        .containsExactlyInAnyOrder("applied", "refused");
    Lab.assertRowsOf(JOIN.formatted(""), ran.rows());
  }

  @Test
  void whatCannotBeFilteredIsRefusedWithTheReason() {
    assertThat(filtering("tez", "visits").explain(JOIN.formatted("LEFT")).console())
        .contains("v is a preserved side");
    assertThat(filtering("mr", "visits").explain(JOIN.formatted("")).console())
        .contains("only partitions can be skipped");
    for (String sql :
        List.of(
            JOIN.formatted("")
                .replace(
                    "FROM people", "FROM (SELECT * FROM people UNION ALL SELECT * FROM people) u"),
            JOIN.formatted("").replace("v.person =", "v.person <=>"),
            JOIN.formatted("")
                .replace("visits v", "(SELECT * FROM visits ORDER BY id LIMIT 50) v"))) {
      Told explained = filtering("tez", "visits").explain(sql);
      assertThat(explained.outcomes())
          .as(sql)
          .allMatch(outcome -> outcome.endsWith("refused"))
          .isNotEmpty();
      assertThat(explained.hivePlan().text()).doesNotContain("bloom_filter");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "f JOIN d1 ON f.k + 1 = d1.k | its key is computed",
        "f JOIN (SELECT k * 2 k FROM d1) d1 ON f.k = d1.k | the other side's key is computed",
        "f JOIN d1 ON f.k <=> d1.k | null-safe",
        "f JOIN d1 ON f.m = d1.m | compared as decimal",
        "(SELECT k FROM f ORDER BY id LIMIT 9) f JOIN d1 ON f.k = d1.k | LIMIT"
      })
  void aRefusalNamesItsOwnCause(String from, String cause) {
    Told told =
        Lab.on("tez")
            .withNoSmallTables()
            .rules("name: early, when: { table: f }, then: filter")
            .explain("SELECT count(*) FROM " + from);

    assertThat(told.join().requests.get(0).reason).contains(cause);
  }
}
