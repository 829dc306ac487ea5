package io.joinpilot.feedback;

import io.joinpilot.cache.Lru;
import io.joinpilot.log.LogFolder;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import io.joinpilot.lookup.TimeLimit;
import java.io.IOException;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What earlier runs teach about a join, named by its statement's fingerprint and its own signature.
 * An input is its position in the plan record, from 0. Thread-safe; only a run that is to be held
 * out waits for the log to be read.
 */
public final class History {
  private static final Logger LOG = LoggerFactory.getLogger(History.class);
  private static final int MAX_FOLDERS = 8;
  private static final long REFRESH_NANOS = TimeUnit.MINUTES.toNanos(5);

  private static final Map<String, History> BY_FOLDER = new Lru<>(MAX_FOLDERS);
  private static final History IN_MEMORY = new History(false);

  /** A load from a dead file system may never end, and outlasts its place in the map. */
  private static final Semaphore LOADS = new Semaphore(MAX_FOLDERS);

  private final Lessons lessons = new Lessons(Clock.systemUTC());
  private long lastLoad = System.nanoTime() - REFRESH_NANOS;
  private boolean loading;
  private final CompletableFuture<Boolean> firstLoad = new CompletableFuture<>();

  /** Apart from the lessons, which are read from the log itself. */
  public final RunStore runTimes;

  private History(boolean hasFolder) {
    runTimes = new RunStore(hasFolder);
    if (!hasFolder) {
      firstLoad.complete(true);
    }
  }

  /** Starts to read the folder if that is due, so call it early in a statement. */
  public static History of(LogFolder folder) {
    History history = unloaded(folder);
    history.loadIfDue(folder);
    return history;
  }

  /** Reads nothing. */
  public static History unloaded(LogFolder folder) {
    synchronized (BY_FOLDER) {
      return BY_FOLDER.computeIfAbsent(folder.key(), unused -> new History(true));
    }
  }

  /** For statements without a log folder. */
  public static History inMemory() {
    return IN_MEMORY;
  }

  public void learn(PlanRecord plan, RunRecord run) {
    lessons.learn(plan, run);
  }

  /**
   * Whether it is known, in time, that Hive's own plan of this statement has not failed in a run
   * that was held out.
   */
  public boolean mayHoldOut(String fingerprint, String engine, TimeLimit limit) {
    try {
      return limit.await(firstLoad).isPresent() && !lessons.hasFailedHeldOut(fingerprint, engine);
    } catch (IOException cancelled) {
      return false;
    }
  }

  /** Why this input should not be broadcast again under this budget, if an earlier run says so. */
  public Optional<String> whyNotBroadcast(InputKey input, long budget) {
    return lessons.whyNotBroadcast(input, budget);
  }

  /**
   * The most rows that it had in recent runs, with the same literals and at about its present size.
   */
  public OptionalLong countedRows(InputKey input) {
    return lessons.countedRows(input);
  }

  private synchronized void loadIfDue(LogFolder folder) {
    if (loading || System.nanoTime() - lastLoad < REFRESH_NANOS || !LOADS.tryAcquire()) {
      return;
    }
    loading = true;
    try {
      folder.newThread("joinpilot-history", this::load).start();
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.warn("JoinPilot: cannot start to read past runs", e);
      endLoad();
    }
  }

  private void load(LogFolder folder) {
    try {
      new RecentLog(folder, RecentLog.MAX_BYTES)
          .read(LocalDate.now(ZoneOffset.UTC), new RunPairs(lessons));
    } catch (IOException | InterruptedException | RuntimeException | LinkageError e) {
      // LinkageError: the session that added the jar has ended, and Hive closed our class loader.
      LOG.warn("JoinPilot: cannot read past runs from the decision log: {}", e.toString());
    } finally {
      endLoad();
    }
  }

  private synchronized void endLoad() {
    firstLoad.complete(true);
    loading = false;
    lastLoad = System.nanoTime();
    LOADS.release();
  }
}
