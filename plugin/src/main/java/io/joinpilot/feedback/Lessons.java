package io.joinpilot.feedback;

import io.joinpilot.cache.Lru;
import io.joinpilot.decide.Request;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What past runs say about each join. Learning a run twice, or out of order, changes nothing. */
final class Lessons {
  static final int LIFETIME_DAYS = 7;
  static final int MAX_JOINS = 10_000;
  static final int RUNS_PER_INPUT = 5;

  private static final double SIZE_TOLERANCE = 0.2;
  private static final Comparator<Lesson> NEWEST_FIRST =
      Comparator.<Lesson, Instant>comparing(lesson -> lesson.time)
          .thenComparingLong(lesson -> lesson.rows)
          .reversed();

  private final Clock clock;

  // Apart, so that the many counts never push out the few failures.
  private final Map<String, List<Lesson>> failures = new Lru<>(MAX_JOINS);
  private final Map<String, List<Lesson>> counts = new Lru<>(MAX_JOINS);

  Lessons(Clock clock) {
    this.clock = clock;
  }

  synchronized void learn(PlanRecord plan, RunRecord run) {
    for (RunRecord.Join ran : run.joins) {
      for (PlanRecord.Join planned : plan.joins) {
        if (planned.id == ran.id && planned.inputs.size() == ran.inputs.size()) {
          learnJoin(key(plan.fingerprint, planned.signature), planned, ran, run);
        }
      }
    }
  }

  synchronized boolean knows(String fingerprint, String signature) {
    String key = key(fingerprint, signature);
    return current(failures, key).findAny().isPresent()
        || current(counts, key).findAny().isPresent();
  }

  /** An unknown size is no evidence that the table has changed. */
  synchronized boolean broadcastFailed(
      String fingerprint, String signature, int input, OptionalLong sizeNow) {
    return current(failures, key(fingerprint, signature))
        .filter(lesson -> lesson.input == input)
        .anyMatch(lesson -> lesson.size == null || !sizeNow.isPresent() || lesson.fits(sizeNow));
  }

  /** The largest, because runs of one fingerprint differ in their literals. */
  synchronized OptionalLong actualRows(
      String fingerprint, String signature, int input, OptionalLong sizeNow) {
    return current(counts, key(fingerprint, signature))
        .filter(lesson -> lesson.input == input && lesson.fits(sizeNow))
        .mapToLong(lesson -> lesson.rows)
        .max();
  }

  private void learnJoin(String key, PlanRecord.Join planned, RunRecord.Join ran, RunRecord run) {
    Instant time = Instant.parse(run.time);
    for (int i = 0; i < ran.inputs.size(); i++) {
      RunRecord.Input input = ran.inputs.get(i);
      Long size = planned.inputs.get(i).size;
      if (ran.broadcastFailed && input.broadcast && !planned.decidedBy.equals(Request.HIVE)) {
        remember(failures, key, new Lesson(i, time, size, 0));
      }
      if (run.status.equals("succeeded") && input.rows != null && size != null) {
        remember(counts, key, new Lesson(i, time, size, input.rows));
      }
    }
  }

  private static void remember(Map<String, List<Lesson>> index, String key, Lesson lesson) {
    List<Lesson> lessons = index.computeIfAbsent(key, unused -> new ArrayList<>());
    if (lessons.stream().anyMatch(lesson::repeats)) {
      return;
    }
    lessons.add(lesson);
    lessons.stream()
        .filter(other -> other.input == lesson.input)
        .sorted(NEWEST_FIRST)
        .skip(RUNS_PER_INPUT)
        .findFirst()
        .ifPresent(lessons::remove);
  }

  private Stream<Lesson> current(Map<String, List<Lesson>> index, String key) {
    Instant expired = clock.instant().minus(Duration.ofDays(LIFETIME_DAYS));
    return index.getOrDefault(key, Collections.emptyList()).stream()
        .filter(lesson -> lesson.time.isAfter(expired));
  }

  private static String key(String fingerprint, String signature) {
    return fingerprint + '\n' + signature;
  }

  /** One input in one run. */
  private static final class Lesson {
    final int input;
    final Instant time;
    final @Nullable Long size;
    final long rows;

    Lesson(int input, Instant time, @Nullable Long size, long rows) {
      this.input = input;
      this.time = time;
      this.size = size;
      this.rows = rows;
    }

    boolean fits(OptionalLong sizeNow) {
      return size != null
          && sizeNow.isPresent()
          && (double) Math.abs(sizeNow.getAsLong() - size) <= SIZE_TOLERANCE * size.doubleValue();
    }

    boolean repeats(Lesson other) {
      return input == other.input && time.equals(other.time) && rows == other.rows;
    }
  }
}
