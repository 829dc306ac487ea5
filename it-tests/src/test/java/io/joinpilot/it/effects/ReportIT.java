package io.joinpilot.it.effects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What real runs did, as the report's page shows it in a browser. */
@Tag("slow")
class ReportIT {
  private static final String MISJUDGED =
      "SELECT count(t.k) FROM f LEFT JOIN (SELECT k FROM orders_shown WHERE status = 'ok') t ON f.id = t.k";
  private static final String JOIN = "SELECT count(*) FROM orders_shown o %s JOIN d1 ON o.%s";

  @TempDir private Path folder;

  @BeforeAll
  static void createTables() {
    Lab.once(
        "orders_shown",
        "CREATE TABLE orders_shown STORED AS ORC AS SELECT k, if(k % 100 = 0, concat('e', k), 'ok') status, if(k % 2 = 0, 1, k) hot"
            + Numbers.upTo(400_000),
        "ANALYZE TABLE orders_shown COMPUTE STATISTICS FOR COLUMNS",
        "CREATE TABLE days_shown (id int) PARTITIONED BY (k int)",
        "INSERT INTO days_shown PARTITION (k = 1) VALUES (1)",
        "INSERT INTO days_shown PARTITION (k = 99999) VALUES (2)");
  }

  @Test
  void aCutOffABackupARejectionAndEachRewriteAreShown() throws Exception {
    Optional<Path> chromium =
        Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .flatMap(bin -> Stream.of(Path.of(bin, "chromium"), Path.of(bin, "chromium-browser")))
            .filter(Files::isExecutable)
            .findFirst();
    Assumptions.assumeTrue(
        chromium.isPresent() || "true".equals(System.getenv("CI")), "Chromium is not on PATH");
    Map<String, List<String>> expected = new LinkedHashMap<>();
    Path page = folder.resolve("report.html");
    try (Pilot pilot = Pilot.withAddJar(Lab.server(), "tez")) {
      Told retried = asking(pilot, "tez", "orders_shown", "broadcast").run(MISJUDGED);
      expected.put(
          retried.plan().queryId + ".1",
          List.of("✕ cut off", "was cut off at its share of the 5 MB budget"));
      expected.put(idOf(retried), List.of("attempt 2", "Shuffle join"));
      expected.put(
          idOf(
              asking(pilot, "mr", "orders_shown", "broadcast")
                  .run(MISJUDGED.replace("count", "max"))),
          List.of("↻ backup ran"));
      assertThatThrownBy(
              () -> asking(pilot, "tez", "d1", "reject").run(JOIN.formatted("", "k = d1.k")))
          .hasMessageContaining("asked");
      expected.put(
          idOf(
              asking(pilot, "tez", "orders_shown", "spread")
                  .set("mapreduce.job.reduces", 4)
                  .run(JOIN.formatted("LEFT", "hot = d1.k"))),
          List.of("1 key spread"));
      expected.put(
          idOf(asking(pilot, "tez", "orders_shown", "filter").run(JOIN.formatted("", "k = d1.k"))),
          List.of("filtered"));
      expected.put(
          idOf(
              asking(pilot, "tez", "d1", "index")
                  .run(JOIN.formatted("", "k BETWEEN d1.k AND d1.k + 1"))),
          List.of("indexed"));
      expected.put(
          idOf(
              asking(pilot, "mr", "days_shown", "filter")
                  .run("SELECT count(*) FROM days_shown s JOIN d1 ON s.k = d1.k")),
          List.of("filtered", "skips partitions"));
      pilot.sql("CREATE TEMPORARY FUNCTION unchanged AS 'io.joinpilot.it.extras.Unchanged'");
      expected.put(
          idOf(
              asking(pilot, "mr", "d1", "broadcast")
                  .run(
                      "SELECT count(*) FROM f LEFT JOIN (SELECT k FROM d1 WHERE unchanged(k) > 0) d ON f.k = d.k")),
          List.of("scanned by its own job"));
      assertThat(
              Lab.server()
                  .joinPilot(
                      "256m",
                      List.of("report", pilot.log().folder().toString(), "-o", page.toString()))
                  .exitCode())
          .isZero();
    }

    for (Map.Entry<String, List<String>> statement : expected.entrySet()) {
      assertThat(shown(chromium.orElseThrow(), page, "id=" + statement.getKey(), "detail"))
          .contains(statement.getValue());
    }
    assertThat(shown(chromium.orElseThrow(), page, "event=rejected", "found"))
        .contains("Rejected by asked");
  }

  private static Pilot asking(Pilot pilot, String engine, String table, String action) {
    return pilot
        .reset()
        .withNoSmallTables()
        .set("hive.execution.engine", engine)
        .set("joinpilot.memory.budget", "5MB")
        .rules("name: asked, when: { table: %s }, then: %s".formatted(table, action));
  }

  private static String idOf(Told ran) {
    return ran.plan().queryId + "." + ran.plan().attempt;
  }

  /** The page's text from one element on, without its data and scripts. */
  private String shown(Path chromium, Path page, String address, String element)
      throws IOException {
    Process browser =
        new ProcessBuilder(
                chromium.toString(),
                "--headless",
                "--no-sandbox",
                "--disable-gpu",
                "--disable-background-networking",
                "--disable-component-update",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=" + folder.resolve("profile"),
                "--dump-dom",
                page.toUri() + "#statements?" + address)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    browser
        .onExit()
        .orTimeout(2, TimeUnit.MINUTES)
        .exceptionally(hung -> browser.destroyForcibly());
    String html =
        new String(browser.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
            .replaceAll("(?s)<script.*?</script>", "");
    return html.substring(html.indexOf("id=\"" + element + "\""))
        .replaceAll("<[^>]*>", " ")
        .replaceAll("\\s+", " ");
  }
}
