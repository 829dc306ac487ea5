package io.joinpilot.it.skew;

import static io.joinpilot.it.skew.SkewedTables.pilot;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import io.joinpilot.log.PlanRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

/** However it is asked for, no reducer of a spread join gets far more than its share. */
@Tag("portable")
class SpreadIT {
  private static final String JOIN =
      "SELECT %s v.id, p.born FROM visits v LEFT JOIN people p ON v.person = p.person AND p.born > 0";

  @BeforeAll
  static void createTables() {
    SkewedTables.load();
  }

  @OnBothEngines
  void stockHiveSendsMostRowsToOneReducerAndTheConsoleNamesTheRemedy(String engine) {
    Pilot pilot = pilot(engine);
    assertThat(pilot.stock(JOIN.formatted("")).strategies()).containsExactly("shuffle");
    Told ran = write(pilot, "");
    assertThat(busiestShare(pilot)).isGreaterThan(0.6);
    assertThat(ran.console())
        .containsPattern(
            "(59|60|61)% of the rows of v have one key.*SET joinpilot.spread=default.visits");
    assertThat(ran.run().joins.get(0).inputs)
        .anyMatch(input -> input.keySkew != null && input.keySkew >= 0.58 && input.keySkew <= 0.62);
    assertThat(ran.join().spread).isNull();
  }

  @OnBothEngines
  void theConsoleDoesNotNameARemedyThatWasRefused(String engine) {
    Pilot pilot =
        pilot(engine).rules("name: hot, when: { table: visits }, then: spread, values: [nobody]");
    Told ran = write(pilot, "");
    assertThat(ran.outcomes()).containsExactly("hot spread v refused");
    assertThat(ran.console())
        .contains("of the rows of v have one key")
        .doesNotContain("SET joinpilot.spread");
  }

  @OnBothEngines
  void byRule(String engine) {
    isEven(pilot(engine).rules("name: hot, when: { key_skew: '> 20%' }, then: spread"), "", "hot");
  }

  @OnBothEngines
  void byHint(String engine) {
    isEven(pilot(engine), "/*+ SKEW(v) */", "hint");
  }

  @OnBothEngines
  void bySetting(String engine) {
    isEven(pilot(engine).set("joinpilot.spread", "visits"), "", "joinpilot.spread");
  }

  @OnBothEngines
  void byAuto(String engine) {
    isEven(pilot(engine).set("joinpilot.auto", true), "", "auto");
  }

  private static void isEven(Pilot pilot, String hint, String source) {
    Told ran = write(pilot, hint);
    assertThat(busiestShare(pilot)).as(ran.console()).isLessThan(2.0 / SkewedTables.REDUCERS);
    String sums = "SELECT count(*), count(born), sum(id), sum(born) FROM ";
    Lab.assertRowsOf(sums + "(" + JOIN.formatted("") + ")", pilot.run(sums + "written").rows());
    assertThat(ran.outcomes()).containsExactly(source + " spread v applied");
    PlanRecord.SpreadKeys spread = requireNonNull(ran.join().spread);
    assertThat(spread.keys).isEqualTo(2);
    assertThat(spread.share).isBetween(0.78, 0.82);
    assertThat(ran.run().joins.get(0).tasks).isEqualTo(SkewedTables.REDUCERS);
    assertThat(ran.run().joins.get(0).inputs)
        .extracting(input -> input.rows)
        .containsExactly(120_000L, 30_001L);
    assertThat(ran.run().stageMillis).containsKey(ran.join().stage);
    assertThat(ran.run().queuedMillis != null).isEqualTo(ran.plan().engine.equals("tez"));
    assertThat(ran.console()).doesNotContain("warning");
  }

  private static Told write(Pilot pilot, String hint) {
    return pilot
        .sql("DROP TABLE IF EXISTS written")
        .run("CREATE TABLE written AS " + JOIN.formatted(hint));
  }

  /** Each reducer writes a file, with a row for each visit that it was sent. */
  private static double busiestShare(Pilot pilot) {
    String most =
        "SELECT max(n) FROM (SELECT count(*) n FROM written GROUP BY INPUT__FILE__NAME) files";
    return Double.parseDouble(pilot.run(most).rows().get(0).get(0)) / SkewedTables.VISITS;
  }
}
