package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import io.joinpilot.log.PlanRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Joins that go wrong in the field, other than by their size or their shape. */
class FieldCasesIT {
  @BeforeAll
  static void createTables() {
    Lab.once(
        "field",
        "CREATE TABLE sparse (id int, ref int) STORED AS ORC",
        "INSERT INTO sparse SELECT id, if(id % 10 = 0, id, NULL) FROM f",
        "CREATE TABLE numbers (n bigint)",
        "INSERT INTO numbers VALUES (9007199254740992)",
        "CREATE TABLE strings (s string)",
        "INSERT INTO strings VALUES ('9007199254740993')",
        "CREATE TABLE merged_out (id int, did int)");
  }

  @Test
  void aRetryAfterRunningOutOfMemoryDoesNotForceTheBroadcastAgain() {
    String sql = "SELECT %s FROM f LEFT JOIN d1 d ON f.k = d.k";
    Pilot pilot =
        Lab.on("tez")
            .sql(
                "CREATE TEMPORARY FUNCTION exhausted AS 'io.joinpilot.it.extras.ExhaustedInMapper'")
            .withNoSmallTables()
            .set("joinpilot.broadcast", "d1");

    Told ran = pilot.run(sql.formatted("exhausted(f.id, d.id)"));

    assertThat(ran.plans())
        .extracting(plan -> plan.attempt + " " + plan.joins.get(0).strategy)
        .containsExactly("1 map", "2 shuffle");
    assertThat(ran.runs())
        .extracting(run -> run.status + " " + run.joins.get(0).broadcastFailed)
        .containsExactly("failed true", "succeeded false");
    assertThat(ran.outcomes()).contains("joinpilot.broadcast broadcast d overridden");
    Lab.assertRowsOf(sql.formatted("f.id"), ran.rows());

    // The retry needs neither the lifetime hook nor a lesson of an earlier run.
    pilot.set(Pilot.LIFETIME_HOOKS, "");
    Lab.assertRowsOf(
        sql.formatted("d.id"), pilot.hive().run(sql.formatted("exhausted(d.id, f.id)")).rows());
  }

  @OnBothEngines
  void manyNullKeysInAShuffleAreWarnedOf(String engine) {
    String sql = "SELECT s.id, d1.id FROM sparse s LEFT JOIN d1 ON s.ref = d1.k";
    assertThat(Lab.on(engine).explain(sql).plan().warnings).isEmpty();
    assertThat(Lab.on(engine).withNoSmallTables().explain(sql).plan().warnings)
        .singleElement()
        .asString()
        .contains("s.ref", "90%");
  }

  @OnBothEngines
  void keysComparedAsDoubleAreWarnedOf(String engine) {
    String sql = "SELECT n, s FROM numbers a JOIN strings b ON a.n = b.s";
    Told ran = Lab.on(engine).set("hive.strict.checks.type.safety", false).run(sql);
    assertThat(ran.plan().warnings)
        .singleElement()
        .asString()
        .contains("a.n (bigint)", "b.s (string)", "DOUBLE");
    assertThat(ran.rows()).containsExactly(List.of("9007199254740992", "9007199254740993"));
  }

  @Test
  void skewedAndParallelStagesAreEachLoggedOnce() {
    String select =
        "SELECT f.id, d.id did FROM f JOIN (SELECT k, min(id) id FROM d1 GROUP BY k) d ON f.k = d.k"
            + " UNION ALL SELECT f.id, d2.id did FROM f JOIN d2 ON f.k2 = d2.k2";
    for (String asked : List.of("", "other", "d1")) {
      Pilot pilot =
          Lab.on("mr")
              .withNoSmallTables()
              .set("hive.optimize.skewjoin", true)
              .set("hive.skewjoin.key", 2)
              .set("hive.exec.parallel", true)
              .set("joinpilot.broadcast", asked);

      Lab.assertRowsOf(select, pilot.withoutHook(select).rows());
      PlanRecord plan = pilot.explain(select).plan();
      Told ran = pilot.run(select);

      assertThat(plan.joins).hasSize(2);
      assertThat(
              plan.stages.stream()
                  .map(stage -> stage.kind)
                  .filter(kind -> kind.endsWith("conditional")))
          .containsExactlyInAnyOrderElementsOf(
              asked.equals("d1") ? List.of() : List.of("conditional", "skew_conditional"));
      assertThat(ran.branches())
          .extracting(branch -> branch.stage)
          .doesNotHaveDuplicates()
          .isSubsetOf(ran.run().stagesRun);
      assertThat(ran.console().lines().filter(line -> line.contains(" chose ")))
          .hasSize(
              (int)
                  plan.joins.stream().filter(join -> join.strategy.equals("conditional")).count());
      Lab.assertRowsOf(select, ran.rows());
    }
  }

  @Test
  void aConditionalThatMergesFilesIsNotCalledAJoin() {
    String insert =
        "INSERT OVERWRITE TABLE merged_out SELECT f.id, d1.id FROM f JOIN d1 ON f.k = d1.k";
    Pilot pilot = Lab.on("mr").set("hive.merge.mapredfiles", true).set("joinpilot.shuffle", "d1");
    assertThat(pilot.explain(insert).plan().stages)
        .extracting(stage -> stage.kind)
        .contains("merge_conditional")
        .doesNotContain("conditional");

    Told ran = pilot.run(insert);

    assertThat(ran.branches())
        .singleElement()
        .satisfies(branch -> assertThat(branch.reason).contains("file size"));
    assertThat(ran.console()).doesNotContain("choose", "chose");
  }

  @Test
  void aStepOfHivesThatFailsWithoutUsFailsWithUs() {
    String insert =
        "INSERT OVERWRITE TABLE merged_out SELECT f.id, d1.id FROM f JOIN d1 ON f.k = d1.k";
    Pilot pilot =
        Lab.on("mr")
            .withNoSmallTables()
            .set("hive.merge.mapredfiles", true)
            .set("hive.optimize.skewjoin", true)
            .set("joinpilot.broadcast", "other");
    assertThatThrownBy(() -> pilot.withoutHook(insert)).hasMessageContaining("ClassCastException");
    assertThatThrownBy(() -> pilot.run(insert)).hasMessageContaining("ClassCastException");
  }

  /** On Tez alone: on MapReduce, Hive 4.0.1 cannot run one. */
  @Test
  void aMaterializedCteIsSteeredInsideAndNeverTakenForEmpty() {
    String sql =
        "WITH c AS (SELECT f.k, count(*) n FROM f JOIN d1 ON f.k = d1.k GROUP BY f.k) SELECT a.n, b.n FROM c a JOIN c b ON a.k = b.k + 1";
    Pilot pilot =
        Lab.on("tez")
            .set("hive.optimize.cte.materialize.threshold", 1)
            .set("hive.optimize.cte.materialize.full.aggregate.only", false);
    Told told = pilot.set("joinpilot.shuffle", "d1").set("joinpilot.broadcast", "c").explain(sql);
    assertThat(told.hivePlan().strategies()).containsExactlyInAnyOrder("shuffle", "map");
    assertThat(told.input("a").rows).isGreaterThan(100);
    assertThat(
            pilot
                .set("joinpilot.shuffle", "")
                .set("joinpilot.broadcast", "other")
                .explain(sql)
                .hivePlan()
                .stableText())
        .isEqualTo(pilot.stock(sql).stableText());
    Lab.assertRowsOf(sql, pilot.set("joinpilot.broadcast", "c, d1").run(sql).rows());
  }

  @Test
  void hashTablesOnDiskAreRemovedWhenTheStatementEnds() throws IOException {
    Lab.on("mr").set("joinpilot.broadcast", "d1").run("SELECT f.id FROM f JOIN d1 ON f.k = d1.k");
    Lab.on("mr").run("SELECT 1");
    assertThat(pathsUnder(Lab.server().root().resolve("local-scratch")))
        .noneMatch(name -> name.contains("HashTable"));
  }

  /** Hive removes a statement's folders in the background, so one may vanish on the way. */
  private static List<String> pathsUnder(Path folder) throws IOException {
    List<String> paths = new ArrayList<>();
    try (Stream<Path> entries = Files.list(folder)) {
      for (Path entry : entries.toList()) {
        paths.add(entry.toString());
        try {
          if (Files.isDirectory(entry)) {
            paths.addAll(pathsUnder(entry));
          }
        } catch (NoSuchFileException removed) {
          // Its own name is in the list, and nothing is left beneath it.
        }
      }
    }
    return paths;
  }
}
