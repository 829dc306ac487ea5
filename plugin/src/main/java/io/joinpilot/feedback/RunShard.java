package io.joinpilot.feedback;

import static java.util.stream.Collectors.toList;

import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The run times and lessons of the fingerprints that begin with the same two digits. */
final class RunShard {
  static final int MOST_RUNS = 2_000;

  final Lessons lessons = new Lessons(Clock.systemUTC());

  /** Whether the store's files have been read into it. */
  volatile boolean wasRead;

  private final Map<String, StatementRuns> statements = new HashMap<>();
  private volatile int size;

  /** Returns whether every line could be read. */
  synchronized boolean merge(List<String> lines) {
    boolean whole = true;
    List<Lesson> read = new ArrayList<>();
    for (String line : lines) {
      Optional<TimedRun> run = TimedRun.ofLine(line);
      Optional<Lesson> lesson = run.isPresent() ? Optional.empty() : Lesson.ofLine(line);
      whole &= run.isPresent() || lesson.isPresent();
      lesson.ifPresent(read::add);
      run.ifPresent(
          r -> statements.computeIfAbsent(r.statement(), key -> new StatementRuns()).add(r));
    }
    long runs = trim();
    lessons.learn(read);
    size = (int) runs + lessons.size();
    return whole;
  }

  /** In lines. It takes no lock, which a long merge may hold. */
  int size() {
    return size;
  }

  synchronized List<String> lines() {
    return Stream.concat(
            statements.values().stream().flatMap(StatementRuns::all).map(TimedRun::toLine),
            lessons.lines().stream())
        .collect(toList());
  }

  synchronized List<Effect> effects(String fingerprint, String engine) {
    return runsOf(fingerprint, engine).effects();
  }

  synchronized Optional<Effect> autosLoss(String fingerprint, String engine) {
    return runsOf(fingerprint, engine).autosLoss();
  }

  private StatementRuns runsOf(String fingerprint, String engine) {
    return statements.getOrDefault(TimedRun.statement(fingerprint, engine), new StatementRuns());
  }

  synchronized List<Effect> effects(Predicate<StatementRuns> shown) {
    return statements.values().stream()
        .filter(shown)
        .flatMap(runs -> runs.effects().stream())
        .collect(toList());
  }

  /**
   * Statements that ran once go first, so that a flood of them cannot push out a nightly job.
   * Returns the runs that are left.
   */
  private long trim() {
    long runs = statements.values().stream().mapToLong(each -> each.all().count()).sum();
    if (runs <= MOST_RUNS) {
      return runs;
    }
    List<StatementRuns> leastWorthFirst = new ArrayList<>(statements.values());
    leastWorthFirst.sort(
        Comparator.<StatementRuns, Boolean>comparing(each -> each.all().count() > 1)
            .thenComparingLong(each -> each.latest().time));
    for (int next = 0; runs > MOST_RUNS * 9 / 10; next++) {
      runs -= leastWorthFirst.get(next).all().count();
      statements.remove(leastWorthFirst.get(next).latest().statement());
    }
    return runs;
  }
}
