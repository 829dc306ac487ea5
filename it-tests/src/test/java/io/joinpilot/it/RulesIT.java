package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Rule files against the facts of a real plan. */
class RulesIT {
  private static final String JOIN = "SELECT f.id, d.id FROM f JOIN d1 d ON f.k = d.k";

  @OnBothEngines
  void rulesOnFiguresDecideARunAsTheyDoItsExplain(String engine) {
    String sql =
        "SELECT f.id, d.id, d2.s FROM f JOIN d1 d ON f.k = d.k JOIN d2 ON f.k2 = d2.k2 WHERE d.id < 12";
    Pilot pilot =
        Lab.on(engine)
            .withNoSmallTables()
            .rules(
                "name: few, when: { rows: '< 15' }, then: broadcast",
                "name: heavy, when: { table: d2, memory: '> 1KB' }, then: shuffle");

    Told explained = pilot.explain(sql);
    Told ran = pilot.run(sql);

    assertThat(explained.outcomes())
        .contains("few broadcast d applied", "heavy shuffle d2 applied");
    assertThat(ran.decisions()).isEqualTo(explained.decisions());
    assertThat(ran.input("d").memory).isEqualTo(explained.input("d").memory);
    Lab.assertRowsOf(sql, ran.rows());
  }

  @OnBothEngines
  void everyConditionSeesItsFact(String engine) {
    Pilot pilot = Lab.on(engine);
    String fingerprint = pilot.explain(JOIN).plan().fingerprint;
    String user = System.getProperty("user.name");
    pilot.rules(
        "name: all, when: { table: 'DEFAULT.d?', reads: d1, rows: '40 .. 50', size: '< 5KB', memory: '< 1MB',"
            + " stats: fresh, key_nulls: '< 1%', format: orc, property: { bucketing_version: 2 },"
            + " other: { table: f, rows: '> 500' }, join: inner, queue: default,"
            + " engine: %s, user: %s, fingerprint: '%s' }, then: keep"
                .formatted(engine, user, fingerprint),
        "name: text, when: { format: text }, then: shuffle",
        "name: outer, when: { join: [left, cross] }, then: shuffle",
        "name: group, when: { group: no-such-group }, then: shuffle",
        "name: later, when: { table: f }, then: shuffle");

    Told told = pilot.explain(JOIN.toLowerCase(Locale.ROOT));

    assertThat(told.outcomes()).containsExactly("all keep d applied", "later shuffle f overridden");
    assertThat(told.hivePlan().hashed()).containsExactly("d");

    // An inner join drops its NULL keys first, and an outer join keeps those of its preserved side.
    pilot.rules("name: nulls, when: { key_nulls: '5% .. 10%' }, then: keep");
    assertThat(pilot.explain(JOIN.replace("JOIN", "LEFT JOIN")).outcomes())
        .containsExactly("nulls keep f applied");
  }

  @OnBothEngines
  void rejectFailsTheStatementBeforeItRuns(String engine) {
    Pilot pilot =
        Lab.on(engine)
            .rules("name: no-cross, when: { join: cross }, then: reject, message: Add a key.");
    assertThatThrownBy(() -> pilot.run("CREATE TABLE rejected AS SELECT f.id FROM f, d1"))
        .hasMessageContaining("no-cross")
        .hasMessageContaining("Add a key.");
    assertThat(pilot.run("SHOW TABLES LIKE 'rejected'").rows()).isEmpty();
    Lab.assertRowsOf(JOIN, pilot.run(JOIN).rows());
  }

  @Test
  void aBadOrMissingFileGetsOneMessageAndHivesPlan() {
    Pilot pilot = Lab.on("tez");
    String stock = pilot.stock(JOIN).stableText();
    Path bad =
        pilot.file("version: 1\nrules:\n  - name: x\n    when: { tabel: d1 }\n    then: shuffle\n");

    Told invalid = pilot.set("joinpilot.rules", bad).explain(JOIN);
    Told missing = pilot.set("joinpilot.rules", bad + ".gone").explain(JOIN);
    Told foreign = pilot.set("joinpilot.rules", pilot.file("password: hunter2\n")).explain(JOIN);

    assertThat(invalid.plan().warnings)
        .singleElement()
        .asString()
        .contains(bad + ":4", "tabel", "table");
    assertThat(missing.plan().warnings).singleElement().asString().contains(bad + ".gone");
    assertThat(foreign.console()).contains("warning").doesNotContain("password", "hunter2");
    assertThat(invalid.hivePlan().stableText()).isEqualTo(stock);
    assertThat(missing.hivePlan().stableText()).isEqualTo(stock);
  }

  @Test
  void anEditTakesEffectAndABadOneKeepsTheLastGoodRules() throws IOException, InterruptedException {
    Pilot pilot = Lab.on("tez");
    String rule = "version: 1\r\nrules:\r\n  - { name: r, when: { table: f }, then: %s }\r\n";
    Path file = pilot.file(rule.formatted("shuffle"));
    assertThat(pilot.set("joinpilot.rules", file).explain(JOIN).hivePlan().strategies())
        .containsExactly("shuffle");

    Files.writeString(file, "\uFEFF" + rule.formatted("Broadcast"));
    assertThat(once(pilot, told -> told.join().strategy.equals("map")).hivePlan().hashed())
        .containsExactly("f");

    Files.writeString(file, rule.formatted("brodcast"));
    Told afterBadEdit = once(pilot, told -> !told.plan().warnings.isEmpty());
    assertThat(afterBadEdit.console()).contains("last good rules");
    assertThat(afterBadEdit.hivePlan().hashed()).containsExactly("f");
  }

  @Test
  void aMistypedSettingIsNamedAndChangesNoPlan() {
    Told told =
        Lab.on("tez")
            .set("joinpilot.shuffle", "d1")
            .set("joinpilot.mode", "of")
            .set("joinpilot.memory.budget", "lots")
            .explain(JOIN);
    assertThat(told.console())
        .contains("joinpilot.mode is ignored", "joinpilot.memory.budget is ignored");
    assertThat(told.hivePlan().strategies()).containsExactly("map");
  }

  private static Told once(Pilot pilot, Predicate<Told> condition) throws InterruptedException {
    for (int tries = 0; tries < 100 && !condition.test(pilot.explain(JOIN)); tries++) {
      Thread.sleep(200);
    }
    return pilot.explain(JOIN);
  }
}
