package io.joinpilot.it.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.support.HivePlan;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import io.joinpilot.log.PlanRecord;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Tiny inputs that are hard to size. Hive broadcasts each, and asking for that must not undo it.
 */
class TinyInputsIT {
  private static final String HANDLER = "io.joinpilot.it.extras.CountingHandler";

  @BeforeAll
  static void createTables() {
    Lab.once(
        "tiny inputs",
        "CREATE TABLE by_handler (k int, s string) STORED BY '"
            + HANDLER
            + "' TBLPROPERTIES ('rows'='25')",
        "CREATE TABLE large_by_handler (k int, s string) STORED BY '"
            + HANDLER
            + "' TBLPROPERTIES ('rows'='900000000')",
        "CREATE TABLE silent_handler (k int, s string) STORED BY '" + HANDLER + "'");
  }

  static Stream<Arguments> inputs() {
    return Stream.of("tez", "mr")
        .flatMap(
            engine ->
                Stream.of(
                    Arguments.of(engine, "SELECT k, md5(s) r FROM d3", "statistics"),
                    Arguments.of(engine, "SELECT k, users_function(s) r FROM d3", "guess"),
                    Arguments.of(engine, "SELECT k, repeat(s, id) r FROM d3", "guess"),
                    Arguments.of(
                        engine,
                        "SELECT k, r FROM d3 LATERAL VIEW explode(split(s, '')) x AS r",
                        "guess"),
                    Arguments.of(
                        engine,
                        "SELECT k, r FROM d3 LATERAL VIEW explode(array(s, 'x')) x AS r",
                        "statistics"),
                    Arguments.of(
                        engine, "SELECT 1 k, 'a' r UNION ALL SELECT 2, 'b'", "statistics")));
  }

  @ParameterizedTest
  @MethodSource("inputs")
  void isBroadcastByHintAndPassesAGuardRule(String engine, String input, String sizedBy) {
    String sql = "SELECT f.id, d.r FROM f LEFT JOIN (" + input + ") d ON f.k = d.k";
    Pilot pilot =
        Lab.on(engine)
            .sql("CREATE TEMPORARY FUNCTION users_function AS 'io.joinpilot.it.extras.Unchanged'");
    HivePlan stock = pilot.stock(sql);
    List<String> rows = Lab.sorted(pilot.withoutHook(sql).rows());
    assertThat(stock.hashed()).isNotEmpty();

    pilot
        .rules("name: guard, when: { memory: '> 500MB' }, then: stream")
        .set("joinpilot.auto", true);
    assertThat(pilot.explain(sql).hivePlan().stableText()).isEqualTo(stock.stableText());

    Told hinted =
        pilot.withNoSmallTables().run(sql.replaceFirst("SELECT", "SELECT /*+ MAPJOIN(d) */"));
    assertThat(hinted.outcomes()).singleElement().asString().matches("hint broadcast \\w+ applied");
    assertThat(hinted.join().inputs.get(1).sizedBy).isEqualTo(sizedBy);
    assertThat(hinted.join().inputs.get(1).unanalyzed).isEmpty();
    assertThat(hinted.run().joins.get(0).strategy).isEqualTo("map");
    assertThat(Lab.sorted(hinted.rows())).hasSizeGreaterThanOrEqualTo(600).isEqualTo(rows);
  }

  @OnBothEngines
  void autoDoesNotHashTheLargeSideInstead(String engine) {
    String sql = "SELECT f.id, d.r FROM f JOIN (SELECT k, repeat(s, id) r FROM d3) d ON f.k = d.k";

    assertThat(Lab.on(engine).set("joinpilot.auto", true).explain(sql).hivePlan().hashed())
        .containsExactly("d3");
  }

  @Test
  void aMaterializedCteIsAsLargeAsWhatItReads() {
    String sql =
        "WITH c AS (SELECT k, max(s) s FROM d3 GROUP BY k) SELECT f.id, a.s, b.s, e.s FROM f LEFT JOIN c a ON f.k = a.k"
            + " LEFT JOIN c b ON f.id = b.k LEFT JOIN c e ON f.k2 = e.k";
    Pilot pilot =
        Lab.on("tez")
            .set("hive.optimize.cte.materialize.threshold", 2)
            .set("hive.optimize.cte.materialize.full.aggregate.only", false);
    HivePlan stock = pilot.stock(sql);
    assertThat(stock.strategies()).containsExactly("map", "map", "map");

    Told told = pilot.set("joinpilot.auto", true).explain(sql);
    assertThat(told.hivePlan().stableText()).isEqualTo(stock.stableText());
    PlanRecord.Input cte = told.join().inputs.get(1);
    assertThat(List.of(cte.rows, cte.sizedBy)).containsExactly(20L, "guess");

    Told forced = pilot.withNoSmallTables().set("joinpilot.broadcast", "c").run(sql);
    assertThat(forced.plan().joins).allMatch(join -> join.strategy.equals("map") && join.guarded);
    Lab.assertRowsOf(sql, forced.rows());
  }

  @OnBothEngines
  void aStorageHandlerGivesItsOwnFigures(String engine) {
    String sql = "SELECT f.id, t.k FROM f LEFT JOIN %s t ON f.k = t.k";
    Pilot pilot =
        Lab.on(engine)
            .set("joinpilot.broadcast", "*handler")
            .set("joinpilot.memory.budget", "100MB");

    Told small = pilot.explain(sql.formatted("by_handler"));
    assertThat(List.of(small.input("t").rows, small.input("t").sizedBy))
        .containsExactly(25L, "handler");
    assertThat(small.outcomes()).containsExactly("joinpilot.broadcast broadcast t applied");
    assertThat(pilot.explain(sql.formatted("large_by_handler")).hivePlan().hashed()).isEmpty();

    Told unknown = pilot.explain(sql.formatted("silent_handler"));
    assertThat(unknown.join().requests.get(0).reason).contains("t is of unknown size");
    assertThat(unknown.hivePlan().stableText())
        .isEqualTo(pilot.stock(sql.formatted("silent_handler")).stableText());
  }

  @Test
  void whenTheFilesCannotBeCheckedTheMetastoreIsBelieved() {
    Lab.once(
        "unlisted",
        "CREATE TABLE closed_to_joinpilot (k int)",
        "INSERT INTO closed_to_joinpilot SELECT id FROM d3");
    Told told =
        Lab.on("tez")
            .withNoSmallTables()
            .set("joinpilot.broadcast", "closed_to_joinpilot")
            .explain("SELECT f.id FROM f LEFT JOIN closed_to_joinpilot t ON f.k = t.k");

    assertThat(told.plan().warnings).singleElement().asString().contains("could not be checked");
    assertThat(told.input("t").rows).isEqualTo(20);
    assertThat(told.input("t").rowsMax).isNull();
    assertThat(told.hivePlan().hashed()).containsExactly("t");
  }
}
