package io.joinpilot.feedback;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LessonsTest {
  private static final Instant NOW = Instant.parse("2026-03-10T12:00:00Z");
  private static final Clock CLOCK = Clock.fixed(NOW, ZoneOffset.UTC);
  private static final OptionalLong SAME = OptionalLong.of(1000);

  private final Lessons lessons = new Lessons(CLOCK);

  @Test
  void aFailureConcernsOneInputOfOneJoin() {
    new Run("f", NOW).broadcastFails().status("failed").teach(lessons);

    assertThat(lessons.whyNotBroadcast(Run.input("f"), 0).isPresent()).isTrue();
    assertThat(
            lessons.whyNotBroadcast(new InputKey("f", "sig", 0, "abcd", () -> SAME), 0).isPresent())
        .isFalse();
    assertThat(
            lessons
                .whyNotBroadcast(new InputKey("f", "other", 1, "abcd", () -> SAME), 0)
                .isPresent())
        .isFalse();
    assertThat(lessons.whyNotBroadcast(Run.input("other"), 0).isPresent()).isFalse();
  }

  @Test
  void hivesOwnFailureAndTheCountsOfAFailedRunTeachNothing() {
    new Run("f", NOW).broadcastFails().decidedBy("hive").rows(5).status("failed").teach(lessons);

    assertThat(lessons.whyNotBroadcast(Run.input("f"), 0)).isEmpty();
    assertThat(lessons.countedRows(Run.input("f"))).isEmpty();
  }

  @Test
  void aCancelledRunBansNothingAndACountThatWasCutShortSizesNothing() {
    new Run("f", NOW).isCancelled().teach(lessons);
    new Run("f", NOW).rows(5).stopsEarly().teach(lessons);

    assertThat(lessons.whyNotBroadcast(Run.input("f"), 0)).isEmpty();
    assertThat(lessons.countedRows(Run.input("f"))).isEmpty();
  }

  @Test
  void aCountAndACutOffHoldForTheirOwnLiteralsAndTheCutOffForItsBudget() {
    new Run("f", NOW).rows(5).isCutOffAt(100).teach(lessons);

    assertThat(lessons.countedRows(Run.input("f"))).hasValue(5);
    assertThat(lessons.whyNotBroadcast(Run.input("f"), 100)).get().asString().contains("cut off");
    assertThat(lessons.whyNotBroadcast(Run.input("f"), 101)).isEmpty();
    assertThat(lessons.countedRows(Run.input("f", "0000", SAME))).isEmpty();
    assertThat(lessons.whyNotBroadcast(Run.input("f", "0000", SAME), 100)).isEmpty();
  }

  @Test
  void lessonsForOtherLiteralsPushOutNoneOfAJobThatLoopsOverThem() {
    new Run("f", NOW.minusSeconds(999)).broadcastFails().size(5_000L).teach(lessons);
    for (int region = 0; region < 3 * Lessons.LESSONS_PER_INPUT; region++) {
      new Run("f", NOW.minusSeconds(region))
          .literals("r" + region)
          .rows(region)
          .isCutOffAt(100)
          .teach(lessons);
    }

    for (int region = 0; region < Lessons.LESSONS_PER_INPUT; region++) {
      InputKey input = Run.input("f", "r" + region, SAME);
      assertThat(lessons.countedRows(input)).hasValue(region);
      assertThat(lessons.whyNotBroadcast(input, 100)).isPresent();
    }
    assertThat(lessons.whyNotBroadcast(Run.input("f", "any", OptionalLong.of(5_000)), 100))
        .get()
        .asString()
        .contains("out of memory");
    assertThat(lessons.size()).isEqualTo(2 * Lessons.LESSONS_PER_INPUT + 1);
  }

  @ParameterizedTest
  @CsvSource({
    "1000, 799, false, false",
    "1000, 800, true, true",
    "1000, 1200, true, true",
    "1000, 1201, false, false",
    "0, 0, true, true",
    "0, 1, false, false",
    "1000, , true, false",
    ", 1000, true, false"
  })
  void lessonsHoldWhileTheSizeDoes(Long then, Long now, boolean failed, boolean counted) {
    new Run("f", NOW).broadcastFails().rows(5).size(then).teach(lessons);
    OptionalLong sizeNow = now == null ? OptionalLong.empty() : OptionalLong.of(now);

    assertThat(lessons.whyNotBroadcast(Run.input("f", "abcd", sizeNow), 0).isPresent())
        .isEqualTo(failed);
    assertThat(lessons.countedRows(Run.input("f", "abcd", sizeNow)).isPresent()).isEqualTo(counted);
  }

  @Test
  void lessonsExpireAfterSevenDays() {
    Instant limit = NOW.minus(Duration.ofDays(7));
    new Run("old", limit).broadcastFails().rows(5).teach(lessons);
    new Run("young", limit.plusSeconds(1)).broadcastFails().teach(lessons);

    assertThat(lessons.whyNotBroadcast(Run.input("old"), 0).isPresent()).isFalse();
    assertThat(lessons.countedRows(Run.input("old"))).isEmpty();
    assertThat(lessons.whyNotBroadcast(Run.input("young"), 0).isPresent()).isTrue();
  }

  @Test
  void theIndexIsBoundedAndCountsNeverPushOutAFailure() {
    new Run("failed", NOW).broadcastFails().teach(lessons);
    new Run("nightly", NOW.minusSeconds(86_400)).rows(7).teach(lessons);
    new Run("nightly", NOW.minusSeconds(2 * 86_400)).rows(6).teach(lessons);
    for (int i = 0; i < 2 * Lessons.MOST_LESSONS; i++) {
      new Run("f" + i, NOW.minusSeconds(3_600 - i)).rows(i).teach(lessons);
    }

    assertThat(lessons.lines()).hasSizeLessThanOrEqualTo(Lessons.MOST_LESSONS + 1);
    assertThat(lessons.countedRows(Run.input("f0"))).isEmpty();
    assertThat(lessons.countedRows(Run.input("f1999"))).hasValue(1999);
    assertThat(lessons.countedRows(Run.input("nightly"))).hasValue(7);
    assertThat(lessons.whyNotBroadcast(Run.input("failed"), 0).isPresent()).isTrue();
  }

  @Property(tries = 200, seed = "7")
  void rowsAreTheLargestOfTheLatestRunsInWhateverOrderAndHoweverOftenTheyAreLearnt(
      @ForAll @Size(min = 1, max = 20) List<@LongRange(max = 1_000_000) Long> newestFirst,
      @ForAll long shuffle) {
    List<Run> runs = new ArrayList<>();
    for (int age = 0; age < newestFirst.size(); age++) {
      Run run = new Run("f", NOW.minusSeconds(age)).rows(newestFirst.get(age));
      runs.addAll(List.of(run, run));
    }
    Collections.shuffle(runs, new Random(shuffle));
    Lessons learnt = new Lessons(CLOCK);

    runs.forEach(run -> run.teach(learnt));

    assertThat(learnt.countedRows(Run.input("f")))
        .hasValue(newestFirst.stream().limit(Lessons.RUNS_PER_INPUT).max(Long::compare).get());
  }
}
