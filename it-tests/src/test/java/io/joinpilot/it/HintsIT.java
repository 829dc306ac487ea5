package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("portable")
class HintsIT {
  private static final String JOIN = "SELECT f.id, d.id AS did FROM f JOIN d1 d ON f.k = d.k";

  private static String hinted(String hints) {
    return JOIN.replace("SELECT", "SELECT /*+ " + hints + " */");
  }

  @OnBothEngines
  void mapjoinAndBroadcastHashATableOverTheThreshold(String engine) {
    Pilot pilot = Lab.on(engine).withNoSmallTables();
    assertThat(pilot.stock(hinted("MAPJOIN(d)")).strategies()).containsExactly("shuffle");

    assertThat(pilot.explain(hinted("MAPJOIN(d)")).hivePlan().hashed()).containsExactly("d");
    assertThat(pilot.explain(hinted("broadcast( `F` )")).hivePlan().hashed()).containsExactly("f");
    assertThat(pilot.explain(hinted("STREAMTABLE(f) SHUFFLE(d)")).hivePlan().stableText())
        .as("a hint must not cost the statement its cost-based plan")
        .isEqualTo(pilot.stock(JOIN).stableText());
    Told ran = pilot.run(hinted("MAPJOIN(d)"));
    assertThat(ran.outcomes()).containsExactly("hint broadcast d applied");
    Lab.assertRowsOf(JOIN, ran.rows());
  }

  @OnBothEngines
  void shuffleAndStreamtable(String engine) {
    Pilot pilot = Lab.on(engine);
    assertThat(pilot.stock(JOIN).hashed()).containsExactly("d");
    assertThatThrownBy(() -> pilot.stock(hinted("SHUFFLE(d)"))).hasMessageContaining("hint");

    assertThat(pilot.explain(hinted("STREAMTABLE(d)")).hivePlan().hashed()).containsExactly("f");
    pilot.set("joinpilot.broadcast", "d1");
    Told shuffled = pilot.explain(hinted("SHUFFLE(d)"));
    assertThat(shuffled.hivePlan().strategies()).containsExactly("shuffle");
    assertThat(shuffled.outcomes())
        .containsExactly("hint shuffle d applied", "joinpilot.broadcast broadcast d overridden");
  }

  @OnBothEngines
  void nameSubqueriesCtesAndViews(String engine) {
    Lab.once("hinted view", "CREATE VIEW d1_view AS SELECT id, k FROM d1 inside WHERE id > 1");
    Pilot pilot = Lab.on(engine).withNoSmallTables();
    String select = "SELECT /*+ MAPJOIN(x) */ f.id, x.k FROM f JOIN ";

    assertThat(
            pilot
                .explain(select + "(SELECT k FROM d1 WHERE id > 3) x ON f.k = x.k")
                .hivePlan()
                .hashed())
        .containsExactly("d1");
    assertThat(
            pilot
                .explain("WITH c AS (SELECT k FROM d2) " + select + "c x ON f.k = x.k")
                .hivePlan()
                .hashed())
        .containsExactly("d2");
    assertThat(pilot.explain(select + "d1_view x ON f.k = x.k").hivePlan().hashed())
        .containsExactly("inside");
    String exists =
        "SELECT id FROM f WHERE EXISTS (SELECT /*+ MAPJOIN(d) */ 1 FROM d1 d WHERE d.k = f.k)";
    assertThat(pilot.explain(exists).hivePlan().hashed()).containsExactly("d");
  }

  @OnBothEngines
  void holdInTheirOwnBlockAndForOneSideOfASelfJoin(String engine) {
    Pilot pilot = Lab.on(engine).withNoSmallTables();
    String union =
        hinted("MAPJOIN(d)")
            + " UNION ALL SELECT d2.id, d.id AS did FROM d2 JOIN d1 d ON d2.k2 = d.k2";
    assertThat(pilot.explain(union).hivePlan().strategies())
        .containsExactlyInAnyOrder("map", "shuffle");
    Lab.assertRowsOf(union, pilot.run(union).rows());

    String self = "SELECT /*+ MAPJOIN(%s) */ a.id, b.s FROM d1 a JOIN d1 b ON a.k = b.k2";
    assertThat(pilot.explain(self.formatted("a")).outcomes())
        .containsExactly("hint broadcast a applied");
    assertThat(pilot.explain(self.formatted("b")).outcomes())
        .containsExactly("hint broadcast b applied");
  }

  @OnBothEngines
  void passTheBudget(String engine) {
    Told refused =
        Lab.on(engine).set("joinpilot.memory.budget", "1KB").explain(hinted("MAPJOIN(d)"));
    assertThat(refused.outcomes()).containsExactly("hint broadcast d refused");
    assertThat(refused.hivePlan().hashed()).doesNotContain("d");
  }

  @Test
  void aCommentInAHintIsNoHint() {
    Pilot pilot = Lab.on("tez").withNoSmallTables();
    String sql = hinted("MAPJOIN(d) -- small table, SHUFFLE(f)\n");
    assertThat(pilot.stock(sql).strategies()).containsExactly("shuffle");

    assertThat(pilot.explain(sql).outcomes()).containsExactly("hint broadcast d applied");
  }

  @Test
  void aHintHoldsBesideAnotherSubqueryAndStaysOutOfAViewOfTheSameTable() {
    Pilot pilot =
        Lab.on("tez")
            .withNoSmallTables()
            .sql("CREATE VIEW bare_d1 AS SELECT id, k2 FROM d1 WHERE id > 1");
    String twoSubqueries =
        "SELECT id FROM f WHERE EXISTS (SELECT /*+ MAPJOIN(d) */ 1 FROM d1 d WHERE d.k = f.k)"
            + " AND EXISTS (SELECT 1 FROM d2 e WHERE e.k2 = f.k2)";

    for (String sql :
        List.of(twoSubqueries, hinted("MAPJOIN(d)") + " JOIN bare_d1 v ON f.id = v.k2")) {
      assertThat(pilot.explain(sql).hivePlan().hashed()).as(sql).containsExactly("d");
    }
  }

  @Test
  void aHintThatNamesNothingIsReported() {
    Told told = Lab.on("tez").explain(hinted("BROADCAST(typo)"));
    assertThat(told.console()).contains("hint: broadcast typo unmatched");
    assertThat(told.plan().unmatched).extracting(request -> request.input).containsExactly("typo");
  }

  @Test
  void hivesOwnHintsKeepWorking() {
    Pilot pilot = Lab.on("tez");
    assertThat(pilot.stock(hinted("MAPJOIN(None)")).strategies()).containsExactly("shuffle");
    pilot.set("joinpilot.broadcast", "d1");
    assertThat(pilot.explain(hinted("MAPJOIN(None)")).hivePlan().strategies())
        .containsExactly("shuffle");

    // Only a hint that reaches Hive can be found wanting by it.
    assertThatThrownBy(() -> pilot.stock(hinted("SEMI(d)"))).hasMessageContaining("only 1 entry");
    assertThatThrownBy(() -> pilot.explain(hinted("SHUFFLE(d), SEMI(d)")))
        .hasMessageContaining("only 1 entry");
    Lab.assertRowsOf(JOIN, pilot.run(hinted("SEMI(d, k, f, 5000), SHUFFLE(d)")).rows());
  }

  @Test
  void aViewKeepsNoHintOfOursAndRunsWithoutUs() {
    Pilot pilot =
        Lab.on("tez")
            .sql("CREATE VIEW with_hints AS " + hinted("SHUFFLE(d), MAPJOIN(d) BROADCAST(d)"));

    assertThat(pilot.explain("SELECT * FROM with_hints").outcomes()).isEmpty();
    Lab.assertRowsOf(JOIN, pilot.withoutHook("SELECT * FROM with_hints").rows());
  }
}
