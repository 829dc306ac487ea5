package io.joinpilot.it.same;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.joinpilot.it.fixture.HiveVersion;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** An input knows every table that it reads, so that rules on them hold. */
@Tag("portable")
class TablesReadIT {
  private static final String CTES =
      "WITH x AS (SELECT id, k FROM d1), y AS (SELECT id, k FROM x WHERE id > 1)"
          + " SELECT count(*) FROM f JOIN %s a ON f.k = a.k JOIN %1$s b ON f.id = b.id";

  @OnBothEngines
  void throughALateralViewAWindowAndAScript(String engine) {
    for (String input :
        List.of(
            "SELECT x FROM d1 LATERAL VIEW explode(array(k, id)) e AS x",
            "SELECT x FROM d1 LATERAL VIEW OUTER explode(array(k, id)) e AS y"
                + " LATERAL VIEW explode(array(y, 1)) g AS x WHERE y > 0",
            "SELECT rank() OVER (ORDER BY id) x FROM d1",
            "SELECT TRANSFORM(id) USING 'cat' AS (x int) FROM d1")) {
      String sql = "SELECT count(*) FROM d2 JOIN (" + input + ") t ON d2.id = t.x";
      holds(Lab.on(engine), sql);
      Told large =
          Lab.on(engine).rules("name: large, when: { rows: '> 1B' }, then: warn").explain(sql);
      assertThat(large.outcomes()).as(input).isEmpty();
    }
  }

  @OnBothEngines
  void throughAMaterializedCte(String engine) {
    for (String cte : List.of("x", "y")) {
      Pilot pilot = Lab.on(engine).set("hive.optimize.cte.materialize.threshold", 1);
      if (HiveVersion.underTest() != HiveVersion.V3_1) {
        pilot.set("hive.optimize.cte.materialize.full.aggregate.only", false);
      }
      assertThat(pilot.stock(CTES.formatted(cte)).text()).contains("name: default." + cte);
      holds(pilot, CTES.formatted(cte));
    }
  }

  private static void holds(Pilot pilot, String sql) {
    Told streamed = pilot.rules("name: never, when: { reads: d1 }, then: stream").explain(sql);
    assertThat(streamed.hivePlan().hashed()).as(streamed.console()).doesNotContain("d1", "a", "b");
    assertThat(streamed.outcomes()).isNotEmpty().allMatch(outcome -> outcome.endsWith("applied"));
    assertThat(pilot.rules("name: own, when: { table: d1 }, then: stream").explain(sql).outcomes())
        .isNotEmpty();
    pilot.rules("name: banned, when: { reads: d1 }, then: reject");
    assertThatThrownBy(() -> pilot.run("EXPLAIN " + sql))
        .hasMessageContaining("rule banned rejects");
  }
}
