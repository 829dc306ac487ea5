package io.joinpilot.it.effects;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.Project;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Scripts;
import io.joinpilot.it.support.Told;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What a plan does to a statement's time. A function after the join waits in mappers or in
 * reducers, so which plan is the slower does not hang on the machine.
 */
@Tag("slow")
class EffectsIT {
  private static final int RUNS = 6;
  private static final String JOIN =
      "SELECT slow_in(a.id + d.id, '%s') FROM %s a JOIN d1 d ON a.k = d.k WHERE a.id + d.id = 3";

  @TempDir Path folder;

  private static Pilot connect() {
    return Pilot.withAddJar(Lab.server(), "mr")
        .sql("CREATE TEMPORARY FUNCTION slow_in AS 'io.joinpilot.it.extras.SlowIn'")
        .set("joinpilot.console", "summary");
  }

  private static Told runOften(Pilot pilot, String sql) {
    for (int run = 1; run < RUNS; run++) {
      pilot.run(sql);
    }
    return pilot.run(sql);
  }

  @Test
  void aRuleThatSlowsAStatementIsNamedAndOneThatSpeedsItShowsItsSaving() throws IOException {
    Lab.once("copy of f", "CREATE TABLE f_copy AS SELECT id, id % 3 + 8 k FROM f");
    String slowed = JOIN.formatted("reducer", "f_copy");
    String sped = JOIN.formatted("mapper", "f_copy") + " AND a.id < 9";
    try (Pilot pilot = connect()) {
      pilot.rules(
          "name: bad, when: { query_name: slowed }, then: shuffle",
          "name: good, when: { query_name: sped }, then: shuffle");
      List<String> consoles = new ArrayList<>();
      for (Map.Entry<String, String> query :
          List.of(Map.entry("slowed", slowed), Map.entry("sped", sped))) {
        pilot.set("hive.query.name", query.getKey());
        assertThat(pilot.stock(query.getValue()).strategies()).containsExactly("map");
        Told heldOut = runOften(pilot.set("joinpilot.holdout", "100%"), query.getValue());
        assertThat(heldOut.plan().holdout).isTrue();
        assertThat(heldOut.join().strategy).isEqualTo("map");
        Told steered = runOften(pilot.set("joinpilot.holdout", "0%"), query.getValue());
        assertThat(steered.join().strategy).isEqualTo("shuffle");
        assertThat(steered.run().planId)
            .isEqualTo(steered.plan().planId)
            .isNotEqualTo(heldOut.run().planId);
        assertThat(steered.records())
            .allMatch(
                record ->
                    query.getKey().equals(record.queryName) && "0.1.0".equals(record.version));
        consoles.add(steered.console() + pilot.explain(query.getValue()).console());
      }
      assertThat(consoles.get(0)).contains("warning: the plan of bad is slower");
      assertThat(consoles.get(1)).containsPattern("times as fast as Hive's own, saving \\d");

      String verdicts =
          "SELECT decided_by, verdict, runs, saved_millis > 0 FROM %s e WHERE decided_by <> 'hive'";
      List<String> expected = List.of("[bad, slower, 6, false]", "[good, faster, 6, true]");
      assertThat(Lab.sorted(pilot.run(verdicts.formatted("(SELECT joinpilot_effects())")).rows()))
          .isEqualTo(expected);
      Pilot reader =
          Lab.on("tez")
              .set("joinpilot.mode", "off")
              .sql(
                  "CREATE DATABASE effects",
                  "USE effects",
                  "SET hivevar:log_dir=file://" + pilot.log().folder());
      try {
        Scripts.statements(Project.projectRoot().resolve("docs/log-table.sql"))
            .forEach(reader::run);
        assertThat(Lab.sorted(reader.run(verdicts.formatted("joinpilot_effects")).rows()))
            .isEqualTo(expected);
      } finally {
        reader.sql("USE default");
      }
      assertThat(command("report", pilot.log().folder()))
          .containsPattern("\"name\":\"bad\",\"saved\":0,\"lost\":[1-9]")
          .containsPattern("\"name\":\"good\",\"saved\":[1-9]");
      assertThat(command("suggest", pilot.log().folder()))
          .contains("Drop bad")
          .doesNotContain("good");
    }
  }

  @Test
  void autoGoesBackFromASlowerPlanAndStaysBackAfterARestart() throws IOException {
    Lab.once(
        "many keys",
        "CREATE TABLE many_keys STORED AS ORC AS SELECT k id, k % 3 + 8 k" + Numbers.upTo(20_000));
    String sql = JOIN.formatted("mapper", "many_keys");
    Path log;
    try (Pilot pilot = connect().withNoSmallTables()) {
      log = pilot.log().folder();
      assertThat(runOften(pilot, sql).join().strategy).isEqualTo("shuffle");
      assertThat(pilot.set("joinpilot.auto", true).run(sql).run().joins.get(0).strategy)
          .isEqualTo("map");
      Told back = runOften(pilot, sql);
      assertThat(back.console()).contains("auto leaves this statement to Hive");
      assertThat(pilot.explain(sql).hivePlan().stableText())
          .isEqualTo(pilot.stock(sql).stableText());
    }
    assertThat(afterARestart(log, sql))
        .contains("auto leaves this statement to Hive", "Hive's own plan");

    try (Stream<Path> files = Files.list(log.resolve("_effects"))) {
      for (Path file : files.toList()) {
        Files.writeString(file, "\0damaged");
      }
    }
    assertThat(afterARestart(log, sql)).contains("1 steered").containsOnlyOnce("is damaged");
  }

  /** A new session's ADD JAR loads all of JoinPilot anew. */
  private static String afterARestart(Path log, String sql) {
    try (Pilot pilot =
        connect().withNoSmallTables().set("joinpilot.auto", true).set("joinpilot.log.dir", log)) {
      List<String> console = new ArrayList<>(pilot.hive().run("EXPLAIN " + sql).console());
      console.addAll(pilot.hive().run("EXPLAIN " + sql).console());
      return String.join("\n", Told.lines(console));
    }
  }

  private String command(String name, Path log) throws IOException {
    Path out = folder.resolve(name);
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-jar",
                Project.pluginJar().toString(),
                name,
                log.toString(),
                "-o",
                out.toString())
            .redirectErrorStream(true)
            .start();
    assertThat(process.getInputStream()).asString(StandardCharsets.UTF_8).startsWith("Wrote");
    return Files.readString(out);
  }
}
