package io.joinpilot.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.log.PlanRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The page says what happened to a statement, and opens what a link or a row names. */
class ReportTruthTest extends ReportPage {
  private static final String LONG_NAME =
      "warehouse_of_the_eastern_region.customer_loyalty_programme_members";

  private static Logged[] log() {
    Logged cut = new Logged("big").broadcastBy("wide").at(1);
    cut.run.status = "failed";
    cut.run.joins.get(0).cutOff = true;
    cut.run.joins.get(0).broadcastFailed = true;
    Logged retry = new Logged("big").at(2);
    retry.plan.engine = "tez";
    retry.plan.attempt = 2;
    Logged rejected =
        new Logged("crossed", "db.a", "db.b").broadcastBy("no-cross").withoutRun().at(3);
    rejected.join.requests.get(0).action = "reject";
    Logged explained = new Logged("explained").withoutRun().at(4);
    explained.plan.explain = true;
    Logged mixed = new Logged("mixed", "db.c", "db.d").broadcastBy("small-dims").at(5);
    PlanRecord.Join hives = new Logged("other").join;
    hives.id = 2;
    mixed.plan.joins.add(hives);
    Logged loop = new Logged("loop", "web.visits", "geo.ranges").at(6);
    loop.join.condition = "range";
    loop.join.pairs = 61_000_000_000_000L;
    Logged indexed = new Logged("indexed", "web.views", "geo.ranges").at(7);
    indexed.join.rewrites = List.of(PlanRecord.Rewrite.of("index", "d", "indexed"));
    return new Logged[] {
      cut,
      retry,
      rejected,
      explained,
      mixed,
      loop,
      indexed,
      new Logged("own").at(8),
      new Logged("sped").broadcastBy("wide").at(9),
      new Logged("chosen", "db.e", "db.f").conditional().at(10),
      new Logged("named", "db.g", LONG_NAME).refused("a-rule-with-a-long-name").stale().at(11)
    };
  }

  @BeforeEach
  void openTheLog() throws IOException {
    resize(1440);
    open(log());
  }

  private static String found(String address) throws IOException {
    navigate("location.hash = '#statements?" + address + "'");
    return texts("#found").get(0).split(" ", -1)[0];
  }

  @Test
  void aCutOffShowsWhereAndWhyAndLeadsToItsRetry() throws IOException {
    assertThat(found("query=cut+off")).isEqualTo("1");
    browser.screenshot(Path.of("target", "screenshots", "cut-off.png"));
    assertThat(texts(".stage.ran")).isEmpty();
    assertThat(texts(".stage.failed").toString()).contains("cut off");
    assertThat(texts("#detail").toString())
        .contains("was cut off at its share of the 256 MB budget");

    navigate(
        "[...document.querySelectorAll('#detail a')].find(a => a.text.includes('again')).click()");

    assertThat(texts("#detail h2").get(0)).isEqualTo("big attempt 2");
  }

  @Test
  void aRejectedStatementIsNoJoinThatRan() throws IOException {
    assertThat(texts("#tiles").toString()).contains("1 rejected", "3 steered");
    assertThat(found("event=rejected")).isEqualTo("1");
    assertThat(texts(".item .how")).containsExactly("Rejected by no-cross");
    assertThat(found("strategy=map&table=db.a")).isEqualTo("0");
  }

  @ParameterizedTest
  @ValueSource(ints = {390, 960})
  void aNarrowerWindowIsDrawnAgainAndHidesNothing(int width) throws IOException {
    String chart = "document.querySelector('#timeline svg').viewBox.baseVal.width";
    int before = Integer.parseInt(browser.eval(chart));

    resize(width);
    browser.eval("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))");

    browser.screenshot(Path.of("target", "screenshots", width + "-long-names.png"));
    assertThat(Integer.parseInt(browser.eval(chart))).isLessThan(Math.min(before, width));
    assertThat(
            browser.eval(
                "[...document.querySelectorAll('.scroll, td.sql > div')].filter(e => e.scrollWidth > e.clientWidth + 1).length"))
        .isEqualTo("0");
  }

  @Test
  void sideBySideNamesWhatItComparesAndTheDownKeyGoesOn() throws IOException {
    found("id=sped.1&beside=big.2");
    assertThat(texts("#comparison tbody tr"))
        .contains(
            "Attempt 1 2",
            "Engine Tez Tez",
            "f + d: rows 47.2M counted + 1.3M counted 47.2M estimated + 1.3M estimated");
    List<String> order = texts("#beside option");

    found("id=sped.1&beside=big.1");

    assertThat(texts("#beside option")).isEqualTo(order);
  }

  @Test
  void aLinkToAStatementThatIsNotThereSaysSo() throws IOException {
    found("id=gone.1");

    assertThat(texts("#detail h2")).containsExactly("That statement is not here");
  }

  @Test
  void aRowOpensAsManyRunsAsItCountsAndNoFailedOne() throws IOException {
    Logged own = new Logged("own").at(1);
    own.plan.engine = "tez";
    Logged failed = new Logged("failed").broadcastBy("wide").at(3);
    failed.run.status = "failed";
    Logged explained = new Logged("explained").broadcastBy("wide").withoutRun().at(4);
    explained.plan.explain = true;
    open(own, new Logged("sped").broadcastBy("wide").at(2), failed, explained);
    assertThat(texts("#changed td:nth-child(2)")).containsExactly("2");

    navigate("document.querySelector('#changed a').click()");

    assertThat(texts("#found").get(0)).startsWith("2 of");
    assertThat(texts("#comparison tbody tr")).contains("Query sped own");
  }

  @Test
  void searchAndTheListKnowStrategiesEnginesAndWhoChoseEachJoin() throws IOException {
    assertThat(found("query=conditional")).isEqualTo("1");
    assertThat(found("strategy=conditional")).isEqualTo("1");
    assertThat(found("query=mapreduce")).isEqualTo("6");
    found("query=mixed");
    assertThat(texts(".item .how")).containsExactly("Map join by small-dims; Shuffle join by hive");
  }

  @Test
  void nestedLoopsAreListedAndRewritesShown() throws IOException {
    assertThat(texts("#overview .card"))
        .anyMatch(card -> card.matches("Nested loops.*web.visits \\+ geo.ranges range 61T 1"));
    assertThat(found("event=index")).isEqualTo("1");
    assertThat(texts("#detail td .badge")).contains("indexed");
  }

  @Test
  void aCountedResultIsComparedOnlyWithCountedInputs() throws IOException {
    Logged stale = new Logged("stale").broadcastBy("r");
    Logged uncounted = new Logged("uncounted", "db.a", "db.b");
    Logged multiplied = new Logged("multiplied", "db.c", "db.d").broadcastBy("r");
    for (Logged each : List.of(stale, uncounted, multiplied)) {
      each.large.rows = 1_000L;
      each.small.rows = 1_000L;
      each.run.joins.get(0).outputRows = each.equals(multiplied) ? 4_720_000_000L : 47_200_000L;
    }
    open(stale, uncounted, multiplied);

    assertThat(texts("#overview .card"))
        .filteredOn(card -> card.startsWith("Joins that multiply rows"))
        .singleElement()
        .asString()
        .contains("db.c + db.d", "100")
        .doesNotContain("db.a", "sales.orders");
  }

  @Test
  void aSkewedShuffleThatWasNeverReachedIsNotCounted() throws IOException {
    Logged ran = new Logged("ran");
    Logged unreached = new Logged("unreached", "db.a", "db.b");
    unreached.run.status = "failed";
    unreached.run.joins.get(0).strategy = null;
    Logged rejected = new Logged("rejected", "db.c", "db.d").refused("never").withoutRun();
    rejected.join.requests.get(0).action = "reject";
    rejected.join.requests.get(0).outcome = "applied";
    List.of(ran, unreached, rejected).forEach(each -> each.large.keySkew = 0.6);
    open(ran, unreached, rejected);

    assertThat(texts("#overview .card"))
        .filteredOn(card -> card.startsWith("Skewed shuffles"))
        .singleElement()
        .asString()
        .contains("sales.orders")
        .doesNotContain("db.a", "db.c");
    assertThat(found("event=skewed")).isEqualTo("1");
  }

  @Test
  void ofTwoStagesThatBeganNeitherIsSaidToHaveFailed() throws IOException {
    Logged failed = new Logged("failed");
    PlanRecord.Stage beside = new Logged("other").plan.stages.get(0);
    beside.id = "Stage-2";
    failed.plan.stages = List.of(failed.plan.stages.get(0), beside);
    failed.run.status = "failed";
    open(failed);
    found("id=failed.1");
    assertThat(texts(".stage.failed")).hasSize(1);

    failed.run.stagesRun = List.of("Stage-1", "Stage-2");
    open(failed);
    found("id=failed.1");

    assertThat(texts(".stage.failed")).isEmpty();
    assertThat(texts(".stage")).hasSize(2).allMatch(stage -> stage.contains("began"));
  }

  @Test
  void sideBySideShowsAFailoverAndACountThatWasCutShort() throws IOException {
    Logged limited = new Logged("limited").broadcastBy("r");
    limited.run.joins.get(0).inputs.get(0).partial = true;
    open(limited, new Logged("over").failedOver());

    found("id=limited.1&beside=over.1");

    assertThat(texts("#comparison tbody tr").toString())
        .contains("Shuffle join; hashing d by hive failed", "≥ 47.2M counted + 1.3M counted");
    assertThat(texts("#detail td.number")).contains("≥ 47.2M");
  }

  @Test
  void aTableNamedBudgetIsNotOverIt() throws IOException {
    Logged preserved = new Logged("preserved").refused("hint");
    preserved.join.requests.get(0).reason = "budget is the preserved side of this outer join";
    open(preserved, new Logged("large").refused("hint"));

    assertThat(texts("#tiles").toString()).contains("1 over the budget");
  }
}
