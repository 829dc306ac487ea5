package io.joinpilot.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class ReportTest {
  @Test
  void pageStaysUnderItsLimitAndKeepsAnOldFailoverAndTheSlowestRun() throws IOException {
    Report report = new Report();
    report.add(new Logged("old-failover").failedOver().statement());
    for (int i = 1; i <= 1_500; i++) {
      Logged statement = new Logged("q" + i, "sales.orders", "dim.d" + i).at(i);
      // Each of these characters takes six bytes in the page.
      statement.plan.sql = "<".repeat(10_000);
      statement.run.millis = i == 7 ? 1_000_000 : i;
      report.add(statement.statement());
    }

    String page = report.page(List.of());

    assertThat(page.getBytes(UTF_8).length).isBetween(Report.MAX_BYTES / 2, Report.MAX_BYTES);
    assertThat(List.of("old-failover", "q7", "q1500", "q8"))
        .filteredOn(id -> page.contains('"' + id + '"'))
        .containsExactly("old-failover", "q7", "q1500");
    assertThat(page.contains("\"statements\":1501")).isTrue();
  }

  @Test
  void rankingKeepsAFrequentKeyAmongManyRareOnes() {
    Ranking<AtomicLong> ranking = new Ranking<>(100, AtomicLong::get);
    for (int i = 0; i < 10_000; i++) {
      ranking.tally(i % 10 == 0 ? "frequent" : "rare" + i, AtomicLong::new).incrementAndGet();
    }

    assertThat(ranking.ranked()).hasSizeLessThanOrEqualTo(100);
    assertThat(ranking.ranked().get(0)).hasValue(1_000);
    assertThat(ranking.forgot()).isTrue();
  }

  @Test
  void tableThatWasLaterFoundFreshNeedsNoAnalyze() {
    UnanalyzedTables tables = new UnanalyzedTables();
    tables.add(new Logged("a", "db.f", "db.mended").at(2).statement());
    tables.add(new Logged("b", "db.f", "db.mended").at(1).stale().statement());
    tables.add(new Logged("c", "db.f", "db.spoilt").at(2).stale().statement());
    tables.add(new Logged("d", "db.f", "db.spoilt").at(1).statement());

    assertThat(tables.ranked()).extracting(table -> table.name).containsExactly("db.spoilt");
  }

  @Property(tries = 100, seed = "1")
  void timelineCountsEachJoinInItsOwnInterval(
      @ForAll @Size(min = 1, max = 50) List<@LongRange(max = 4_000_000_000L) Long> times) {
    Timeline timeline = new Timeline();
    times.forEach(time -> timeline.add(Instant.ofEpochSecond(time), "map"));

    JsonObject json = new Gson().toJsonTree(timeline).getAsJsonObject();
    long width = json.get("seconds").getAsLong();
    JsonObject intervals = json.getAsJsonObject("intervals");
    for (long time : times) {
      assertThat(intervals.getAsJsonObject("" + time / width).get("map").getAsLong())
          .isEqualTo(times.stream().filter(other -> other / width == time / width).count());
      assertThat(Math.abs(time / width - times.get(0) / width)).isLessThan(Timeline.MAX_INTERVALS);
    }
  }
}
