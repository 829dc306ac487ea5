package io.joinpilot.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The page in a real browser. */
class ReportPageTest extends ReportPage {
  @Test
  void overviewGivesTheLogsFigures() throws IOException {
    resize(1440);
    Logged slow = new Logged("slow", "web.events", "dim.page").stale().failedOver().at(120);
    slow.run.millis = 90_000;
    slow.plan.rulesInForce = List.of("small-dims", "forgotten");
    open(slow, new Logged("a").broadcastBy("small-dims"), new Logged("b").refused("small-dims"));

    assertThat(texts(".tile strong")).containsExactly("0 ms", "0 ms", "3", "3", "1", "1", "1");
    assertThat(texts(".legend span")).containsExactly("Map join 1", "Shuffle join 2");
    assertThat(texts("#timeline rect")).hasSize(3);
    assertThat(texts("#idle .badge")).containsExactly("forgotten");
    assertThat(texts("#notes li")).containsExactly("Skipped something.");
    assertThat(texts("#overview .card:not([id]) tbody tr"))
        .containsExactly(
            slow.plan.sql + " 1 90.0 s 90.0 s 90.0 s",
            new Logged("a").plan.sql + " 2 1.0 s 1.0 s 2.0 s",
            "dim.customer small-dims d is about 540 MB hashed, which does not fit the budget of 256 MB 1",
            "dim.page hive 2026-03-02 00:02 1",
            "small-dims 1 1 0 0 0",
            "dim.page 1 ANALYZE TABLE `dim`.`page` COMPUTE STATISTICS FOR COLUMNS;");
  }

  @Test
  void graphShowsTheBranchThatRanAndTheSkippedBackup() throws IOException {
    assertThat(stages(new Logged("q").conditional()))
        .containsExactly(
            "Stage-4, chooses the join, chose Stage-5",
            "Stage-5, builds hash table, ✓ ran",
            "Stage-3 · join 1, map only, ✓ ran",
            "Stage-1, map and reduce, skipped · backup",
            "Stage-0, fetch");
    assertThat(texts(".edge")).hasSize(6);
  }

  @Test
  void graphShowsAFailover() throws IOException {
    assertThat(stages(new Logged("q").failedOver()))
        .contains(
            "Stage-5, builds hash table, ✕ failed",
            "Stage-3, map only, not run",
            "Stage-1 · join 1, map and reduce, ↻ backup ran");
  }

  @Test
  void graphClaimsNoRunThatTheLogLacks() throws IOException {
    assertThat(stages(new Logged("q").conditional().withoutRun()))
        .contains("Stage-5, builds hash table, ✓ chosen", "Stage-3, map only");
  }

  @Test
  void tezJoinShowsItsBroadcastEdgeAndItsSizesAgainstTheBudget() throws IOException {
    assertThat(stages(new Logged("q").broadcastBy("r")))
        .contains("Map 1 · join 1, map vertex, ✓ ran");
    assertThat(texts(".edge.broadcast")).hasSize(1);
    assertThat(texts(".budget")).containsExactly("2.8 GB · over budget", "78 MB · 30%");
  }

  @Test
  void keysAloneSearchAndMoveThroughStatements() throws IOException {
    open(
        new Logged("first", "web.events", "dim.page").at(3),
        new Logged("second").at(2),
        new Logged("third", "web.clicks", "dim.page").at(1));

    browser.press("/", "W", "E", "B", " ", "p", "a", "g", "e");
    assertThat(texts("#found")).containsExactly("2 of 3 statements");
    browser.press("Enter", "ArrowDown");
    assertThat(texts("#detail h2")).first().isEqualTo("third");
    browser.press("ArrowUp", "Tab");
    assertThat(texts("#detail h2")).first().isEqualTo("first");
    assertThat(browser.eval("!!document.activeElement.closest('#detail')")).isEqualTo("true");
  }

  @Test
  void markupStaysText() throws IOException {
    String markup = "</script><!--<script><em id=\"x\" onclick='x()'>%s $1 &amp;</em>";
    Logged statement = new Logged("q", "sales.orders", "db." + markup).stale().failedOver();
    statement.refused("rule " + markup).plan.stages.get(4).id = "<em>stage</em>";
    open(statement);

    assertThat(texts("#overview td")).contains("db." + markup, "rule " + markup);
    assertThat(texts("#overview code")).isEmpty();
    browser.press("/", "<", "e", "m");
    assertThat(texts("#detail pre")).containsExactly(statement.plan.sql);
    assertThat(texts(".stage .line0")).contains("<em>stage</em>");
    assertThat(texts("em")).isEmpty();
  }

  @Test
  void pageSaysWhatItLeftOut() throws IOException {
    Logged huge = new Logged("huge");
    huge.plan.warnings.add("w".repeat(1_000_000));
    open(huge, new Logged("small"));

    assertThat(texts("#notes li").get(0)).contains("all 2 statements", "cover 1:");
  }

  @Test
  void longListGrowsOnRequest() throws IOException {
    open(IntStream.range(0, 250).mapToObj(i -> new Logged("q" + i)).toArray(Logged[]::new));
    browser.press("/", "Enter");
    assertThat(texts(".item")).hasSize(200);

    browser.eval("document.querySelector('#list .more').click()");

    assertThat(texts(".item")).hasSize(250);
  }

  @Test
  void themeFollowsTheSystemUntilItIsSwitched() throws IOException {
    String background = "getComputedStyle(document.body).backgroundColor";
    open(new Logged("q"));
    prefer("light");
    String light = browser.eval(background);

    prefer("dark");
    assertThat(browser.eval(background)).isNotEqualTo(light);
    browser.eval("document.getElementById('theme').click()");
    assertThat(browser.eval(background)).isEqualTo(light);
  }

  private static void prefer(String scheme) throws IOException {
    Map<String, String> feature = Map.of("name", "prefers-color-scheme", "value", scheme);
    browser.call("Emulation.setEmulatedMedia", Map.of("features", List.of(feature)));
  }

  private List<String> stages(Logged statement) throws IOException {
    open(statement);
    browser.press("/", "Enter");
    return texts(".stage title");
  }
}
