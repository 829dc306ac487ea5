package io.joinpilot.it.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.Project;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Compiling waits only so long for files. What takes longer reaches the plan just before the run,
 * or the log after it.
 */
@Tag("portable")
@Tag("slow")
class LookUpTimeIT {
  /** The fixture's file system answers JoinPilot late about a table of such a name. */
  private static String slowTable(String suffix, String select) {
    String table = "slow_for_joinpilot_" + suffix;
    Lab.once(
        table,
        "CREATE TABLE " + table + " STORED AS ORC AS SELECT " + select + Numbers.upTo(120_000));
    return table;
  }

  private static Pilot impatient(String engine) {
    return Lab.on(engine)
        .withNoSmallTables()
        .set("mapreduce.job.reduces", 8)
        .set("joinpilot.lookup.timeout", "200ms");
  }

  private static double busiestShare(Pilot pilot, String table) {
    return Double.parseDouble(
        pilot
            .withoutHook(
                "SELECT max(n) / sum(n) FROM (SELECT count(*) n FROM "
                    + table
                    + " GROUP BY INPUT__FILE__NAME) files")
            .text());
  }

  @OnBothEngines
  void hotKeysThatAreFoundAfterCompilingStillReachTheFirstRun(String engine) {
    for (String how : List.of("spread", "auto")) {
      String table = slowTable(engine + how, "k, if(k % 5 < 3, 7, k) id");
      Pilot pilot =
          impatient(engine)
              .set("joinpilot.memory.budget", "100KB")
              .set("joinpilot." + how, how.equals("auto") ? "true" : table);
      String joined = "joined_" + engine + how;
      Lab.once(
          "even_keys",
          "CREATE TABLE even_keys STORED AS ORC AS SELECT k id" + Numbers.upTo(20_000));

      Told ran =
          pilot
              .sql("DROP TABLE IF EXISTS " + joined)
              .run(
                  "CREATE TABLE %s AS SELECT t.k, e.id FROM %s t LEFT JOIN even_keys e ON t.id = e.id"
                      .formatted(joined, table));

      assertThat(ran.console())
          .contains("were not checked within joinpilot.lookup.timeout", "1 key spread");
      assertThat(pilot.withoutHook("SELECT count(*), count(id) FROM " + joined).rows())
          .containsExactly(List.of("120000", "80000"));
      assertThat(busiestShare(pilot, joined)).isLessThan(0.3);
    }
  }

  @OnBothEngines
  void withNothingAskedCompilingGoesByNoFile(String engine) {
    Lab.once(
        "unread",
        "CREATE TABLE unread STORED AS ORC AS SELECT if(k % 5 < 3, 7, k) id"
            + Numbers.upTo(120_000));
    Pilot pilot = Lab.on(engine).withNoSmallTables().set("mapreduce.job.reduces", 20);

    Told explained = pilot.explain("SELECT count(*) FROM unread u JOIN d1 ON u.id = d1.id");

    assertThat(explained.hivePlan().strategies()).containsExactly("shuffle");
    assertThat(explained.join().inputs)
        .allMatch(input -> input.keySkew == null && input.stats.equals("unchecked"));
  }

  @Test
  void aLateSampleWithNoHotKeyIsSaidToBeSo() {
    String table = slowTable("even", "k id");

    Told ran =
        impatient("tez")
            .set("joinpilot.spread", table)
            .run("SELECT count(*) FROM %s t JOIN %1$s u ON t.id = u.id".formatted(table));

    assertThat(ran.rows()).containsExactly(List.of("120000"));
    assertThat(ran.outcomes()).isNotEmpty().allMatch(outcome -> outcome.endsWith("refused"));
    assertThat(ran.join().spread).isNull();
  }

  @Test
  void theStatisticsFunctionFinishesJustBeforeItsRun() {
    String table = slowTable("even", "k id");

    assertThat(
            impatient("tez")
                .run("SELECT stats FROM (SELECT joinpilot_stats('" + table + "')) s")
                .rows())
        .containsExactly(List.of("fresh"));
  }

  @Test
  void aConnectionCannotRaiseTheLimit() {
    assertThat(
            Lab.on("tez")
                .set("joinpilot.lookup.timeout", "5min")
                .explain("SELECT count(*) FROM f JOIN d1 ON f.id = d1.id")
                .console())
        .contains("joinpilot.lookup.timeout stays at the server's");
  }

  @Test
  void observingCallsNoStatisticsFreshThatItHasNotChecked() throws IOException {
    Lab.once("overgrown", "CREATE TABLE overgrown (id int)", "INSERT INTO overgrown VALUES (1)");
    Files.writeString(
        Lab.server().root().resolve("warehouse/overgrown/more"), "1\n".repeat(100_000));
    Pilot pilot = Lab.on("tez").set("joinpilot.mode", "observe");
    String sql = "SELECT count(*) FROM overgrown o JOIN d1 ON o.id = d1.id";

    Told first = pilot.run(sql);

    assertThat(first.input("o").stats).isEqualTo("unchecked");
    assertThat(first.run().joins.get(0).inputs)
        .anyMatch(
            input -> "stale".equals(input.stats) && input.unanalyzed.contains("default.overgrown"));
    assertThat(
            Lab.server()
                .hadoopJar(Project.pluginJar(), List.of("suggest", pilot.log().folder().toString()))
                .output())
        .contains("ANALYZE TABLE `default`.`overgrown`");
    assertThat(pilot.explain(sql).input("o"))
        .matches(input -> input.stats.equals("stale") && input.rows > 100_000);
  }
}
