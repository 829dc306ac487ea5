package io.joinpilot.it.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveVersion;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.ServerLog;
import io.joinpilot.it.support.Told;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Joins on a range or an OR give DuckDB's rows from an index, in a map join and in a shuffle. */
@Tag("portable")
class IndexIT {
  private static final String WITHIN = "p.x_i BETWEEN r.lo_i AND r.hi_i";
  private static final String EITHER = "p.x_i = r.lo_i OR p.x_s = r.hi_s";

  @BeforeAll
  static void load() {
    RangeTables.load();
  }

  private static Pilot indexing(String engine, String... more) {
    return Lab.on(engine)
        .rules(
            Stream.concat(
                    Stream.of("name: by-index, when: { table: ranges }, then: index"),
                    Stream.of(more))
                .toArray(String[]::new));
  }

  private static Told indexed(Pilot pilot, String sql) {
    Told ran = pilot.run(sql);
    assertThat(ran.outcomes()).as(sql + "\n" + ran.console()).contains("by-index index r applied");
    Lab.assertRowsOf(sql, ran.rows());
    return ran;
  }

  /** By Hive's own counter of the rows that the join put out, before the filter that follows it. */
  private static long pairsTried(ServerLog log) {
    return Pattern.compile("RECORDS_OUT_OPERATOR_(?:MAP|MERGE)?JOIN_\\d+:(\\d+)")
        .matcher(String.join("\n", log.lines()))
        .results()
        .mapToLong(count -> Long.parseLong(count.group(1)))
        .max()
        .orElseThrow();
  }

  @ParameterizedTest
  @CsvSource({"7, 300", "300, 7"})
  void aJoinThatTwoBranchesShareKeepsThePairsOfBoth(int first, int second) {
    String branch =
        "(SELECT count(*) n FROM points p JOIN ranges r ON p.g = r.g AND p.x_i >= r.lo_i WHERE p.x_i <= r.lo_i + %dL)";
    String sql =
        ("SELECT a.n, b.n FROM " + branch + " a, " + branch + " b").formatted(first, second);
    Pilot pilot =
        indexing("tez").set("hive.cbo.enable", false).set("hive.join.inner.residual", true);
    assertThat(pilot.stock(sql).text()).containsOnlyOnce("residual filter predicates");

    Lab.assertRowsOf(sql.replace("L)", ")"), pilot.run(sql).rows());
  }

  @OnBothEngines
  void stockHiveTriesEveryPairAndTheIndexFew(String engine) {
    Pilot pilot = indexing(engine).set("hive.join.inner.residual", false);
    String sql = "SELECT p.id, r.id FROM points p JOIN ranges r ON " + WITHIN;
    ServerLog stock = new ServerLog(Lab.server());
    pilot.withoutHook(sql);
    assertThat(pairsTried(stock)).isGreaterThan(100_000);

    ServerLog steered = new ServerLog(Lab.server());
    Told ran = indexed(pilot, sql);

    assertThat(pairsTried(steered)).isEqualTo(ran.rows().size());
    assertThat(ran.join().condition).isEqualTo("range");
    assertThat(ran.join().type).isEqualTo("inner");
    assertThat(ran.console()).contains("r indexed");
  }

  @OnBothEngines
  void rangesOfEachTypeAndForm(String engine) {
    Pilot pilot = indexing(engine);
    for (String condition :
        List.of(
            "p.x_de >= r.lo_de AND p.x_de < r.hi_de",
            "r.hi_db > p.x_db AND r.lo_db < p.x_db AND p.id <> r.id",
            "p.x_dt >= r.lo_dt AND (r.hi_dt IS NULL OR p.x_dt <= r.hi_dt)",
            "p.x_i >= r.lo_i AND (r.id IN (7, 150) OR p.x_i <= r.hi_i)",
            // Hive 3.1's vectorized cast of a date to a timestamp is not proven, so that is
            // refused.
            "p.x_ts BETWEEN r.lo_%s AND r.hi_ts"
                .formatted(HiveVersion.underTest() == HiveVersion.V3_1 ? "ts" : "dt"),
            "p.x_s BETWEEN r.lo_s AND r.hi_s",
            "p.x_i <= r.hi_i AND p.x_i + p.g >= r.lo_i",
            "p.g = r.g AND p.x_i BETWEEN r.lo_i - 10 AND r.lo_i + 10",
            EITHER + " OR (p.g = r.g AND p.x_de = r.hi_de)")) {
      indexed(pilot, "SELECT p.id, r.id FROM points p, ranges r WHERE " + condition);
    }
    indexed(
        pilot.set("hive.cbo.enable", false),
        "SELECT p.id, r.id FROM points p, ranges r WHERE p.x_i BETWEEN r.lo_i - 10 AND r.lo_i + 10");
  }

  @OnBothEngines
  void joinsOfEachKindAsMapJoinsAndAsShuffles(String engine) {
    for (String strategy : List.of("broadcast", "shuffle")) {
      Pilot pilot = indexing(engine, "name: how, when: { table: ranges }, then: " + strategy);
      for (String join :
          List.of(
              "r.id FROM points p JOIN ranges r ON " + EITHER,
              "r.id FROM points p LEFT JOIN ranges r ON " + WITHIN + " AND p.g <> 1",
              "r.id FROM ranges r RIGHT JOIN points p ON " + EITHER,
              "r.id FROM points p LEFT JOIN ranges r ON p.g = r.g AND " + WITHIN,
              "0 FROM points p LEFT SEMI JOIN ranges r ON " + WITHIN)) {
        Told ran = pilot.run("SELECT p.id, " + join);
        assertThat(ran.outcomes())
            .as(join + ran.console())
            .contains("by-index index r applied", "how " + strategy + " r applied");
        Lab.assertRowsOf("SELECT p.id, " + join.replace("LEFT SEMI", "SEMI"), ran.rows());
      }
      indexed(
          pilot,
          "SELECT p.id FROM points p WHERE NOT EXISTS (SELECT 1 FROM ranges r WHERE "
              + WITHIN
              + ")");
    }
  }

  @OnBothEngines
  void aKeyColumnThatHiveTakesFromAStreamedTextRow(String engine) {
    Lab.once("text_points", "CREATE TABLE text_points AS SELECT id, g, x_i FROM points");
    Pilot pilot =
        indexing(engine, "name: how, when: { table: ranges }, then: broadcast")
            .set("hive.vectorized.execution.enabled", false);
    for (String join : List.of("JOIN", "LEFT JOIN")) {
      String sql =
          "SELECT p.id, r.id, r.g FROM text_points p "
              + join
              + " ranges r ON p.g = r.g AND "
              + WITHIN;
      Told ran = pilot.run(sql);

      assertThat(ran.outcomes()).contains("by-index index r applied");
      Lab.assertRowsOf(sql.replace("text_", ""), ran.rows());
    }
  }

  @OnBothEngines
  void aRowThatFailsItsOwnPartOfAnOuterJoinComesOnce(String engine) {
    indexed(
        indexing(engine),
        "SELECT p.id, r.id FROM points p LEFT JOIN ranges r ON p.g <> 1"
            + " AND (r.lo_i IS NULL OR p.x_i >= r.lo_i) AND (r.hi_i IS NULL OR p.x_i <= r.hi_i)");
  }

  @OnBothEngines
  void anInnerJoinThatDoesNotFitIsIndexedBlockByBlock(String engine) {
    String wide =
        "CREATE TABLE wide_%1$s STORED AS ORC AS SELECT *, repeat('x', 12000 + id) pad FROM %1$s";
    Lab.once("wide_points", wide.formatted("points"), wide.formatted("ranges"));
    String sql = "SELECT p.id, r.id FROM wide_points p JOIN wide_ranges r ON " + WITHIN;

    Told ran =
        Lab.on(engine)
            .set("joinpilot.memory.budget", "1MB")
            .run(
                sql.replace("SELECT", "SELECT /*+ RANGE_JOIN(r) */")
                    + " AND p.pad <> concat(r.pad, 'y')");

    assertThat(ran.outcomes()).containsExactly("hint index r applied");
    assertThat(ran.run().joins.get(0).strategy).isEqualTo("shuffle");
    Lab.assertRowsOf(sql.replace("wide_", ""), ran.rows());
  }

  @OnBothEngines
  void whatCannotBeIndexedIsRefusedWithTheReason(String engine) {
    Pilot pilot = indexing(engine);
    Map.of(
            "JOIN ranges r ON p.x_i < r.lo_i",
            "neither a range",
            "FULL JOIN ranges r ON " + WITHIN,
            "FULL OUTER")
        .forEach(
            (join, reason) ->
                assertThat(pilot.explain("SELECT count(*) FROM points p " + join).join().requests)
                    .singleElement()
                    .matches(
                        request ->
                            request.outcome.equals("refused") && request.reason.contains(reason),
                        reason));
  }

  @OnBothEngines
  void aLargeNestedLoopIsWarnedOfAndMendedByAHintOrByAuto(String engine) {
    Lab.once(
        "many_points",
        "CREATE TABLE many_points STORED AS ORC AS SELECT k AS x_i" + Numbers.upTo(120_000));
    String sql = "SELECT %s count(*) FROM many_points p JOIN ranges r ON " + WITHIN;
    Pilot pilot = Lab.on(engine);

    Told unasked = pilot.explain(sql.formatted(""));
    assertThat(unasked.hivePlan().stableText())
        .isEqualTo(pilot.stock(sql.formatted("")).stableText());
    assertThat(unasked.console()).contains("nested loop", "RANGE_JOIN(r)");
    assertThat(pilot.explain(sql.formatted("/*+ RANGE_JOIN(r, 10) */")).outcomes())
        .containsExactly("hint index r applied");
    assertThat(pilot.set("joinpilot.auto", true).explain(sql.formatted("")).outcomes())
        .containsExactly("auto index r applied");
  }
}
