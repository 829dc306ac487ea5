package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.joinpilot.it.support.HivePlan;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import io.joinpilot.log.BranchRecord;
import io.joinpilot.log.RunRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the console and the decision log tell. */
@Tag("portable")
class LogIT {
  private static final String LEFT = "SELECT f.id, d.id FROM f LEFT JOIN d1 d ON f.k = d.k";

  @Test
  void tellsTheConditionalItsBranchesAndItsChoice() {
    Pilot pilot = Lab.on("mr").set("hive.auto.convert.join.noconditionaltask", false);
    HivePlan stock = pilot.stock(LEFT);
    String conditional = stock.joins().get(0).stage();
    String mapJoin = stock.branches(conditional).get(0);
    String shuffle = stock.backup(mapJoin).get(0);

    Told ran = pilot.run(LEFT);

    BranchRecord branch = ran.branches().get(0);
    assertThat(List.of(branch.stage, branch.chosen, branch.skipped))
        .containsExactly(conditional, List.of(mapJoin), List.of(shuffle));
    assertThat(ran.console())
        .contains(
            conditional
                + " chose "
                + mapJoin
                + ": d is under hive.mapjoin.smalltable.filesize (25 MB)");
    assertThat(String.join("\n", ran.result().console()))
        .contains(mapJoin + " is selected by condition resolver");
    assertThat(ran.run().stagesRun).contains(conditional, mapJoin).doesNotContain(shuffle);
    assertThat(ran.run().backupsRun).isEmpty();
    assertThat(ran.run().joins.get(0).strategy).isEqualTo("map");
    assertThat(ran.run().joins.get(0).broadcastFailed).isFalse();
  }

  @Test
  void tellsWhenTheConditionalChoosesTheShuffle() {
    String sql =
        "SELECT f.id, n FROM f LEFT JOIN (SELECT k, count(*) n FROM d1 GROUP BY k) d ON f.k = d.k";
    Told ran = Lab.on("mr").withNoSmallTables().run(sql);

    assertThat(ran.branches().get(0).reason).contains("over hive.mapjoin.smalltable.filesize");
    assertThat(ran.run().joins.get(0).strategy).isEqualTo("shuffle");
    assertThat(ran.run().backupsRun).isEmpty();
    Lab.assertRowsOf(sql, ran.rows());
  }

  @Test
  void tellsOfAFailoverToTheBackup() {
    Pilot pilot =
        Lab.on("mr")
            .set("hive.auto.convert.join.noconditionaltask", false)
            .set("hive.mapjoin.localtask.max.memory.usage", "0.00001")
            .set("hive.mapjoin.check.memory.rows", 2);
    HivePlan stock = pilot.stock(LEFT);
    String mapJoin = stock.branches(stock.joins().get(0).stage()).get(0);

    Told ran = pilot.run(LEFT);

    assertThat(String.join("\n", ran.result().console())).contains("ATTEMPT: Execute BackupTask");
    assertThat(ran.run().backupsRun).isEqualTo(stock.backup(mapJoin));
    assertThat(ran.run().joins.get(0).broadcastFailed).isTrue();
    assertThat(ran.run().joins.get(0).strategy).isEqualTo("shuffle");
    assertThat(ran.console()).contains(mapJoin + " failed, and its backup");
    Lab.assertRowsOf(LEFT, ran.rows());
  }

  @OnBothEngines
  void countsTheRowsThatEnterAJoin(String engine) {
    String sql = "SELECT f.id, d.id FROM f FULL OUTER JOIN d1 d ON f.k = d.k";
    assertThat(Lab.on(engine).run(sql).run().joins.get(0).inputs)
        .extracting(input -> input.rows)
        .containsExactly(600L, 50L);
    assertThat(Lab.on(engine).run(LEFT).run().joins.get(0).inputs.get(0).rows).isEqualTo(600L);
  }

  @OnBothEngines
  void namesTheThresholdBehindHivesOwnChoice(String engine) {
    assertThat(Lab.on(engine).explain(LEFT).join().reason)
        .contains("under hive.auto.convert.join.noconditionaltask.size (10 MB)");
    assertThat(Lab.on(engine).withNoSmallTables().explain(LEFT).join().reason).contains("(1 B)");
  }

  @Test
  void recordsHaveTheirFieldsAndNoLiteralOrComment() throws IOException {
    Pilot pilot = Lab.on("mr").set("hive.auto.convert.join.noconditionaltask", false);
    Told ran =
        pilot.run(LEFT + " + 7654321 /* private note */ WHERE f.s <> 'top secret' -- last words\n");

    List<String> lines = new ArrayList<>();
    for (Path file : pilot.log().files()) {
      Files.readAllLines(file).stream()
          .filter(l -> l.contains(ran.plan().queryId))
          .forEach(lines::add);
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-r-----");
    }
    assertThat(String.join("\n", lines)).doesNotContain("7654321", "private", "secret", "words");
    List<JsonObject> records =
        lines.stream().map(l -> JsonParser.parseString(l).getAsJsonObject()).toList();
    assertThat(records)
        .extracting(record -> record.get("event").getAsString())
        .containsExactly("plan", "branch", "run");
    assertThat(records)
        .allSatisfy(
            r ->
                assertThat(r.keySet())
                    .contains("v", "time", "query_id", "attempt", "user", "engine", "fingerprint"));
    assertThat(records.get(0).getAsJsonArray("joins").get(0).getAsJsonObject().keySet())
        .contains("id", "type", "stage", "strategy", "decided_by", "inputs", "requests");
    assertThat(records.get(2).keySet()).contains("status", "millis", "stages_run", "backups_run");
  }

  @OnBothEngines
  void isSilentWithoutAJoin(String engine) {
    Told ran =
        Lab.on(engine).set("joinpilot.broadcast", "*").run("SELECT k, count(*) FROM f GROUP BY k");
    assertThat(ran.console()).isEmpty();
    Lab.assertRowsOf("SELECT k, count(*) FROM f GROUP BY k", ran.rows());
  }

  @Test
  void aHookThatIsListedTwiceLogsARunOnce() {
    Pilot pilot = Lab.on("tez").set(Pilot.LIFETIME_HOOKS, Pilot.HOOK + "," + Pilot.HOOK);
    String queryId = pilot.run(LEFT).plan().queryId;
    // Records are written in order, so any second one is there once a later statement's are.
    pilot.explain(LEFT);

    assertThat(pilot.log().await(all -> true))
        .filteredOn(record -> record.queryId.equals(queryId))
        .filteredOn(RunRecord.class::isInstance)
        .hasSize(1);
  }

  @OnBothEngines
  void observeReportsAndOffIsSilent(String engine) {
    Pilot pilot =
        Lab.on(engine)
            .rules("name: no, when: { table: f }, then: reject")
            .set("joinpilot.shuffle", "d1");
    String stock = pilot.stock(LEFT).stableText();

    Told observed = pilot.set("joinpilot.mode", "observe").explain(LEFT);
    assertThat(observed.hivePlan().stableText()).isEqualTo(stock);
    assertThat(observed.outcomes())
        .containsExactly("joinpilot.shuffle shuffle d observed", "no reject f observed");
    assertThat(observed.join().decidedBy).isEqualTo("hive");

    Told off =
        pilot
            .set("joinpilot.mode", "OFF")
            .run("EXPLAIN " + LEFT.replace("SELECT", "SELECT /*+ SHUFFLE(d) */"));
    assertThat(off.hivePlan().stableText()).isEqualTo(stock);
    assertThat(off.console()).isEmpty();
  }

  @OnBothEngines
  void leavesNoSettingChanged(String engine) {
    Pilot pilot = Lab.on(engine).set("joinpilot.broadcast", "d1");
    List<String> before = joinSettings(pilot);

    pilot.run(LEFT);
    assertThat(joinSettings(pilot)).isEqualTo(before);
    assertThatThrownBy(() -> pilot.run(LEFT + " WHERE no_such_column = 1"))
        .hasMessageContaining("no_such_column");
    assertThat(joinSettings(pilot)).isEqualTo(before);
    assertThat(pilot.stock(LEFT).strategies()).containsExactly("map");
  }

  private static List<String> joinSettings(Pilot pilot) {
    return List.of(
            "hive.auto.convert.join",
            "hive.auto.convert.join.noconditionaltask.size",
            "hive.auto.convert.sortmerge.join.bigtable.selection.policy",
            "hive.tez.cartesian-product.enabled",
            "hive.optimize.null.scan",
            "hive.test.vectorized.execution.enabled.override",
            "joinpilot.internal.statement")
        .stream()
        .map(key -> key + "=" + pilot.hive().get(key))
        .toList();
  }
}
