package io.joinpilot.feedback;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.joinpilot.cache.Lru;
import io.joinpilot.decide.Request;
import io.joinpilot.estimate.Statistics;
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
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** What past runs say about each join. Learning a run twice, or out of order, changes nothing. */
final class Lessons {
  static final int LIFETIME_DAYS = 7;
  static final int MAX_JOINS = 10_000;
  static final int RUNS_PER_INPUT = 5;

  private static final long OUT_OF_MEMORY = -1;
  private static final double SIZE_TOLERANCE = 0.2;
  private static final Comparator<Lesson> NEWEST_FIRST =
      Comparator.<Lesson, Instant>comparing(lesson -> lesson.time)
          .thenComparingLong(lesson -> lesson.figure)
          .reversed();

  private final Clock clock;

  // Apart, so that the many counts never push out the few failures.
  private final Map<String, List<Lesson>> failures = new Lru<>(MAX_JOINS);
  private final Map<String, List<Lesson>> counts = new Lru<>(MAX_JOINS);

  /** When a run of each statement last failed with Hive's own plan, in the holdout. */
  private final Map<String, Instant> failedHeldOut = new Lru<>(MAX_JOINS);

  Lessons(Clock clock) {
    this.clock = clock;
  }

  synchronized void learn(PlanRecord plan, RunRecord run) {
    if (plan.holdout && run.status.equals("failed")) {
      failedHeldOut.merge(
          key(plan.fingerprint, plan.engine),
          Instant.parse(run.time),
          BinaryOperator.maxBy(Comparator.<Instant>naturalOrder()));
    }
    for (RunRecord.Join ran : run.joins) {
      for (PlanRecord.Join planned : plan.joins) {
        if (planned.id == ran.id && planned.inputs.size() == ran.inputs.size()) {
          learnJoin(plan, planned, ran, run);
        }
      }
    }
  }

  synchronized boolean hasFailedHeldOut(String fingerprint, String engine) {
    return failedHeldOut.getOrDefault(key(fingerprint, engine), Instant.MIN).isAfter(expiry());
  }

  private Instant expiry() {
    return clock.instant().minus(Duration.ofDays(LIFETIME_DAYS));
  }

  /** An unknown size is no evidence that the table has changed. */
  Optional<String> whyNotBroadcast(InputKey input, long budget) {
    for (Lesson failure : current(failures, input)) {
      OptionalLong size = input.size.get();
      boolean cutOff = failure.figure != OUT_OF_MEMORY;
      // Being cut off says only that the rows for those literals were over that budget.
      if ((failure.size == null || !size.isPresent() || failure.fits(size))
          && (!cutOff || (budget <= failure.figure && input.literals.equals(failure.literals)))) {
        return Optional.of(
            "its broadcast "
                + (cutOff ? "was cut off at the budget" : "ran out of memory")
                + " in an earlier run, at about this size");
      }
    }
    return Optional.empty();
  }

  OptionalLong countedRows(InputKey input) {
    long most = -1;
    for (Lesson count : current(counts, input)) {
      if (input.literals.equals(count.literals) && count.fits(input.size.get())) {
        most = Math.max(most, count.figure);
      }
    }
    return most < 0 ? OptionalLong.empty() : OptionalLong.of(most);
  }

  private void learnJoin(
      PlanRecord plan, PlanRecord.Join planned, RunRecord.Join ran, RunRecord run) {
    Instant time = Instant.parse(run.time);
    String key = key(plan.fingerprint, planned.signature);
    for (int i = 0; i < ran.inputs.size(); i++) {
      RunRecord.Input input = ran.inputs.get(i);
      PlanRecord.Input expected = planned.inputs.get(i);
      if ((ran.cutOff || ran.outOfMemory)
          && input.broadcast
          && !planned.decidedBy.equals(Request.HIVE)) {
        remember(
            failures, key, new Lesson(i, time, expected, ran.cutOff ? plan.budget : OUT_OF_MEMORY));
      }
      if (run.status.equals("succeeded")
          && input.rows != null
          && !input.partial
          && expected.size != null) {
        remember(counts, key, new Lesson(i, time, expected, input.rows));
      }
    }
    if (run.status.equals("succeeded")
        && ran.outputRows != null
        && planned.inputs.stream().allMatch(input -> input.size != null)) {
      PlanRecord.Input all = new PlanRecord.Input();
      all.size =
          planned.inputs.stream().mapToLong(input -> input.size == null ? 0 : input.size).sum();
      all.literals = planned.inputs.stream().map(input -> input.literals).collect(joining());
      remember(counts, key, new Lesson(Statistics.OUTPUT, time, all, ran.outputRows));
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

  /** A copy, so that no file is listed under the lock. */
  private synchronized List<Lesson> current(Map<String, List<Lesson>> index, InputKey input) {
    List<Lesson> lessons = index.get(key(input.fingerprint, input.join));
    if (lessons == null) {
      return Collections.emptyList();
    }
    Instant expired = expiry();
    return lessons.stream()
        .filter(lesson -> lesson.input == input.position && lesson.time.isAfter(expired))
        .collect(toList());
  }

  private static String key(String fingerprint, String signature) {
    return fingerprint + '\n' + signature;
  }

  /** One input in one run. */
  private static final class Lesson {
    final int input;
    final Instant time;
    final @Nullable Long size;
    final @Nullable String literals;

    /** The rows that were counted, or the budget that it was cut off at. */
    final long figure;

    Lesson(int input, Instant time, PlanRecord.Input planned, long figure) {
      this.input = input;
      this.time = time;
      this.size = planned.size;
      this.literals = planned.literals;
      this.figure = figure;
    }

    boolean fits(OptionalLong sizeNow) {
      return size != null
          && sizeNow.isPresent()
          && (double) Math.abs(sizeNow.getAsLong() - size) <= SIZE_TOLERANCE * size.doubleValue();
    }

    boolean repeats(Lesson other) {
      return input == other.input && time.equals(other.time) && figure == other.figure;
    }
  }
}
