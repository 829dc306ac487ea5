package io.joinpilot.feedback;

import io.joinpilot.cache.Lru;
import io.joinpilot.log.LogFolder;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import io.joinpilot.lookup.TimeLimit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;

/**
 * What past runs teach, as one statement sees it: from its log folder, within its time for waiting.
 */
public final class History {
  private static final int MOST_FOLDERS = 8;
  private static final Map<String, RunStore> BY_FOLDER = new Lru<>(MOST_FOLDERS);
  private static final RunStore IN_MEMORY = new RunStore(false);
  private static final Comparator<Effect> LARGEST_FIRST =
      Comparator.<Effect>comparingLong(effect -> -Math.abs(effect.savedMillis()))
          .thenComparingInt(effect -> -effect.runs);

  private final Optional<LogFolder> folder;
  private final TimeLimit limit;
  private final RunStore store;

  public History(Optional<LogFolder> folder, TimeLimit limit) {
    this(folder, limit, folder.map(History::storeOf).orElse(IN_MEMORY));
  }

  History(Optional<LogFolder> folder, TimeLimit limit, RunStore store) {
    this.folder = folder;
    this.limit = limit;
    this.store = store;
  }

  private static RunStore storeOf(LogFolder folder) {
    synchronized (BY_FOLDER) {
      return BY_FOLDER.computeIfAbsent(folder.key(), unused -> new RunStore(true));
    }
  }

  /** Never waits. Returns what this server then knows of the statement's plans. */
  public List<Effect> learn(PlanRecord plan, RunRecord run) {
    List<String> lines = new ArrayList<>();
    TimedRun.of(plan, run).ifPresent(timed -> lines.add(timed.toLine()));
    Lesson.of(plan, run).forEach(lesson -> lines.add(lesson.toLine()));
    return store.learn(folder, plan.fingerprint, lines).effects(plan.fingerprint, plan.engine);
  }

  /**
   * Whether it is known, in time, that Hive's own plan of this statement has not failed in a run
   * that was held out.
   */
  public boolean mayHoldOut(String fingerprint, String engine) {
    RunShard shard = read(fingerprint);
    return (shard.wasRead || !folder.isPresent())
        && !shard.lessons.hasFailedHeldOut(fingerprint, engine);
  }

  /** Why this input should not be broadcast again under this budget, if an earlier run says so. */
  public Optional<String> whyNotBroadcast(InputKey input, long budget) {
    return read(input.fingerprint).lessons.whyNotBroadcast(input, budget);
  }

  /**
   * The most rows that it had in recent runs, with the same literals and at about its present size.
   */
  public OptionalLong countedRows(InputKey input) {
    return read(input.fingerprint).lessons.countedRows(input);
  }

  public List<Effect> effects(String fingerprint, String engine) {
    return read(fingerprint).effects(fingerprint, engine);
  }

  public Optional<Effect> autosLoss(String fingerprint, String engine) {
    return read(fingerprint).autosLoss(fingerprint, engine);
  }

  /** Of the statements that pass the test, those that saved or lost the most time. */
  public List<Effect> largestEffects(Predicate<StatementRuns> shown, int most) {
    List<Effect> largest = new ArrayList<>();
    store.forEachShard(
        folder,
        limit,
        shard -> {
          synchronized (largest) {
            largest.addAll(shard.effects(shown));
            largest.sort(LARGEST_FIRST);
            largest.subList(Math.min(most, largest.size()), largest.size()).clear();
          }
        });
    synchronized (largest) {
      return new ArrayList<>(largest);
    }
  }

  /** The first thing that went wrong with the files, once. */
  public Optional<String> takeProblem() {
    return store.takeProblem();
  }

  private RunShard read(String fingerprint) {
    return store.refreshed(folder, fingerprint, limit);
  }
}
