package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.Project;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Scripts;
import io.joinpilot.it.support.Told;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The scripts under docs/examples do what their pages say. */
@Tag("slow")
class ExamplesIT {
  /** For each SELECT of a script: its EXPLAIN, its run, and the strategies of stock Hive. */
  private record Step(Told explained, Told ran, List<String> stock) {}

  @OnBothEngines
  void customersAndOrders(String engine) throws IOException {
    List<Step> steps = run("customers-and-orders.sql", engine);

    assertThat(steps).map(step -> step.stock()).containsOnly(List.of("map"));
    assertThat(steps)
        .map(step -> step.explained().hivePlan().strategies())
        .containsExactly(List.of("map"), List.of("shuffle"));
    assertThat(steps.get(0).explained().hivePlan().hashed()).containsExactly("c");
    assertThat(steps)
        .map(step -> Lab.sorted(step.ran().rows()))
        .containsOnly(List.of("[Ada, 2, 55]", "[Brook, 1, 20]", "[Chen, 2, 75]"));
  }

  @Test
  void justOverTheLimit() throws IOException {
    List<Step> steps = run("just-over-the-limit.sql", "mr");

    Step over = steps.get(0);
    assertThat(over.ran().input("b").size).isBetween(26_600_000L, 26_800_000L);
    assertThat(over.stock()).containsExactly("shuffle");
    assertThat(over.ran().decisions()).containsExactly("shuffle Stage-1 hive[]");
    assertThat(over.explained().hivePlan().text()).doesNotContain("Stage-4");

    Step ruled = steps.get(1);
    assertThat(ruled.explained().hivePlan().branches("Stage-4"))
        .containsExactly("Stage-5", "Stage-1");
    assertThat(ruled.ran().run().stagesRun).contains("Stage-3").doesNotContain("Stage-1");
    assertThat(ruled.ran().outcomes()).containsExactly("just-over-the-limit broadcast b applied");

    Step smaller = steps.get(2);
    assertThat(smaller.explained().hivePlan().branches("Stage-4"))
        .containsExactly("Stage-5", "Stage-1");
    assertThat(smaller.ran().console()).contains("Stage-4 chose Stage-5", "Stage-1 is its backup");

    List<String> rows =
        List.of("[1, 1000, m]", "[2, 150000, m]", "[3, 260000, m]", "[4, 999999, null]");
    assertThat(Lab.sorted(over.ran().rows()))
        .isEqualTo(rows)
        .isEqualTo(Lab.sorted(ruled.ran().rows()));
    assertThat(Lab.sorted(smaller.ran().rows()))
        .containsExactly(rows.get(0), rows.get(1), "[3, 260000, null]", rows.get(3));
  }

  @OnBothEngines
  void stuckAt99(String engine) throws IOException {
    List<Step> steps = run("stuck-at-99.sql", engine);
    assertThat(steps).map(step -> step.stock()).containsOnly(List.of("shuffle"));
    assertThat(steps.get(0).ran().console())
        .contains(
            "80% of the rows of c have one key, so one reducer gets them all; SET joinpilot.spread=shop.checkouts");
    assertThat(steps.get(1).explained().hivePlan().text())
        .contains("joinpilot_salt", "joinpilot_copy");
    assertThat(steps.get(1).ran().console())
        .contains("shuffle join (1 key spread)")
        .doesNotContain("warning");
    assertThat(steps)
        .map(step -> Lab.sorted(step.ran().rows()))
        .containsOnly(List.of("[guest, 160000, 7199440]", "[member, 40000, 1699860]"));
  }

  @OnBothEngines
  void addressLookUp(String engine) throws IOException {
    List<Step> steps = run("address-look-up.sql", engine);
    String page =
        Files.readString(Project.projectRoot().resolve("docs/examples/address-look-up.md"));
    List<String> shown = page.lines().filter(line -> line.startsWith("JoinPilot: ")).toList();

    assertThat(shown).hasSize(2);
    assertThat(steps.get(0).ran().console()).contains(shown.get(0));
    assertThat(steps.get(1).ran().console()).contains(shown.get(1)).doesNotContain("nested loop");
    assertThat(steps)
        .map(step -> Lab.sorted(step.ran().rows()))
        .containsOnly(List.of("[north, 5750]", "[south, 17250]"));
  }

  private static List<Step> run(String script, String engine) throws IOException {
    List<Step> steps = new ArrayList<>();
    try (Pilot pilot = Pilot.withAddJar(Lab.server(), engine)) {
      pilot.set("joinpilot.console", "summary");
      for (String sql :
          Scripts.statements(Project.projectRoot().resolve("docs/examples/" + script))) {
        if (sql.startsWith("SELECT")) {
          steps.add(
              new Step(
                  pilot.explain(sql),
                  pilot.run(sql),
                  pilot.stock(sql.replace("/*+ RANGE_JOIN(g) */", "")).strategies()));
        } else {
          // The scripts name files from the project's root, where the sandbox is started.
          pilot.hive().run(sql.replace("=docs/", "=" + Project.projectRoot() + "/docs/"));
        }
      }
    }
    return steps;
  }
}
