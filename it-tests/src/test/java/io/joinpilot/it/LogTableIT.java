package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.Project;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Scripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The shipped DDL, over the records of real runs. */
class LogTableIT {
  @Test
  void eachViewGivesTheRightAnswer() throws IOException {
    Lab.once(
        "log table",
        "CREATE TABLE unmeasured (k int)",
        "SET hive.stats.autogather=false",
        "INSERT INTO unmeasured SELECT id FROM d3");
    try (Pilot pilot = Pilot.withAddJar(Lab.server(), "mr")) {
      pilot.rules(
          "name: fires, when: { table: d2 }, then: shuffle",
          "name: gamble, when: { table: unmeasured }, then: broadcast",
          "name: idle, when: { table: nowhere }, then: stream");
      pilot
          .set("joinpilot.memory.budget", "20KB")
          .run("SELECT f.id, d2.id FROM f JOIN d2 ON f.k = d2.k WHERE f.id % 100 = 1");
      pilot
          .set("hive.mapjoin.localtask.max.memory.usage", "0.00001")
          .set("hive.mapjoin.check.memory.rows", 1);
      pilot.run("SELECT f.id, u.k FROM f LEFT JOIN unmeasured u ON f.k = u.k");
      Path file = pilot.log().files().get(0);
      Files.writeString(file.resolveSibling("torn.jsonl"), "not json\n{\"v\":1,\"event\":\"pl");

      Pilot reader =
          Lab.on("tez")
              .set("joinpilot.mode", "off")
              .sql("SET hivevar:log_dir=file://" + pilot.log().folder());
      Scripts.statements(Project.projectRoot().resolve("docs/log-table.sql")).forEach(reader::run);

      assertThat(
              reader
                  .run("SELECT table_name, decided_by, shuffles FROM joinpilot_small_shuffles")
                  .rows())
          .containsExactly(List.of("default.d2", "fires", "1"));
      assertThat(
              reader
                  .run("SELECT table_name, decided_by, run_status FROM joinpilot_failovers")
                  .rows())
          .containsExactly(List.of("default.unmeasured", "gamble", "succeeded"));
      assertThat(reader.run("SELECT table_name, statements FROM joinpilot_stale_tables").rows())
          .containsExactly(List.of("default.unmeasured", "1"));
      assertThat(reader.run("SELECT rule_name FROM joinpilot_unused_rules").rows())
          .containsExactly(List.of("idle"));
      assertThat(
              reader
                  .run(
                      "SELECT table_name, estimated_rows, actual_rows FROM joinpilot_misestimates WHERE factor > 2")
                  .rows())
          .containsExactly(List.of("default.f", "273", "6"));
    }
  }
}
