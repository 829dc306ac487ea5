package io.joinpilot.feedback;

import static java.util.stream.Collectors.toList;

import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The lessons of one shard of the store. Learning one twice, or out of order, changes nothing. */
final class Lessons {
  /** With the same literals. */
  static final int RUNS_PER_INPUT = 5;

  /** With any, so that one statement whose literals always differ cannot fill the shard. */
  static final int LESSONS_PER_INPUT = 100;

  /** Of counts, and as many of failures. */
  static final int MOST_LESSONS = 1_000;

  private static final Duration LIFETIME = Duration.ofDays(7);
  private static final Comparator<Lesson> OLDEST_FIRST =
      Comparator.<Lesson>comparingLong(lesson -> lesson.time)
          .thenComparingLong(lesson -> lesson.figure)
          .thenComparing(lesson -> lesson.literals);

  private final Clock clock;

  // Apart, so that the many counts never push out the few failures.
  private final Map<String, NavigableSet<Lesson>> failures = new HashMap<>();
  private final Map<String, NavigableSet<Lesson>> counts = new HashMap<>();

  Lessons(Clock clock) {
    this.clock = clock;
  }

  synchronized void learn(List<Lesson> lessons) {
    for (Lesson lesson : lessons) {
      NavigableSet<Lesson> known =
          (lesson.kind == Lesson.Kind.ROWS ? counts : failures)
              .computeIfAbsent(key(lesson), unused -> new TreeSet<>(OLDEST_FIRST));
      known.add(lesson);
      List<Lesson> alike =
          known.stream().filter(other -> other.literals.equals(lesson.literals)).collect(toList());
      if (alike.size() > RUNS_PER_INPUT) {
        known.remove(alike.get(0));
      } else if (known.size() > LESSONS_PER_INPUT) {
        known.pollFirst();
      }
    }
    trim(failures);
    trim(counts);
  }

  /**
   * What was seen only once goes first, so that a flood of such statements cannot push out a
   * nightly job's.
   */
  private void trim(Map<String, NavigableSet<Lesson>> index) {
    index.values().removeIf(known -> !isCurrent(known.last()));
    int size = index.values().stream().mapToInt(Set::size).sum();
    if (size > MOST_LESSONS) {
      List<NavigableSet<Lesson>> leastWorthFirst = new ArrayList<>(index.values());
      leastWorthFirst.sort(
          Comparator.<NavigableSet<Lesson>, Boolean>comparing(known -> known.size() > 1)
              .thenComparing(NavigableSet::last, OLDEST_FIRST));
      for (int next = 0; size > MOST_LESSONS * 9 / 10; next++) {
        Lesson last = leastWorthFirst.get(next).last();
        size -= leastWorthFirst.get(next).size();
        index.remove(key(last));
      }
    }
  }

  synchronized List<String> lines() {
    return all().map(Lesson::toLine).collect(toList());
  }

  synchronized int size() {
    return (int) all().count();
  }

  private Stream<Lesson> all() {
    return Stream.of(failures, counts)
        .flatMap(index -> index.values().stream())
        .flatMap(Set::stream);
  }

  boolean hasFailedHeldOut(String fingerprint, String engine) {
    return !current(failures, key(Lesson.Kind.FAILED_HELD_OUT, fingerprint, engine)).isEmpty();
  }

  /** An unknown size is no evidence that the table has changed. */
  Optional<String> whyNotBroadcast(InputKey input, long budget) {
    List<Lesson> known = new ArrayList<>(current(failures, key(Lesson.Kind.OUT_OF_MEMORY, input)));
    known.addAll(current(failures, key(Lesson.Kind.CUT_OFF, input)));
    for (Lesson failure : known) {
      OptionalLong size = input.size.get();
      boolean cutOff = failure.kind == Lesson.Kind.CUT_OFF;
      // Being cut off says only that the rows for those literals were over that budget.
      if ((failure.size == Lesson.UNKNOWN_SIZE || !size.isPresent() || failure.fits(size))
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
    return current(counts, key(Lesson.Kind.ROWS, input)).stream()
        .filter(count -> input.literals.equals(count.literals) && count.fits(input.size.get()))
        .mapToLong(count -> count.figure)
        .max();
  }

  /** A copy, so that no file is listed under the lock. */
  private synchronized List<Lesson> current(Map<String, NavigableSet<Lesson>> index, String key) {
    return index.getOrDefault(key, Collections.emptyNavigableSet()).stream()
        .filter(this::isCurrent)
        .collect(toList());
  }

  private boolean isCurrent(Lesson lesson) {
    return lesson.time > clock.millis() - LIFETIME.toMillis();
  }

  private static String key(Lesson.Kind kind, InputKey input) {
    return key(kind, input.fingerprint, Lesson.subject(input.join, input.position));
  }

  private static String key(Lesson lesson) {
    return key(lesson.kind, lesson.fingerprint, lesson.subject);
  }

  private static String key(Lesson.Kind kind, String fingerprint, String subject) {
    return kind + " " + fingerprint + " " + subject;
  }
}
