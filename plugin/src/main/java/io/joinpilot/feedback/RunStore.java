package io.joinpilot.feedback;

import static java.util.stream.Collectors.toList;

import io.joinpilot.cache.Lru;
import io.joinpilot.log.DecisionLog;
import io.joinpilot.log.LogFolder;
import io.joinpilot.log.LogStore;
import io.joinpilot.lookup.TimeLimit;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The recent run times of every statement, in up to 256 files beside the log. Each server merges
 * its runs into them, so a verdict outlasts restarts and any amount of later log. Thread-safe.
 */
public final class RunStore {
  private static final Logger LOG = LoggerFactory.getLogger(RunStore.class);
  private static final String FOLDER = "_effects";

  /** Shows that there has been a store, once it is gone. */
  private static final String MARKER = "_effects.begun";

  private static final long FRESH_NANOS = TimeUnit.MINUTES.toNanos(1);

  private static final int SHARDS_KEPT = 64;

  /** Without a log folder these are all that there is. */
  private final Map<String, RunShard> shards;

  private final Map<String, Long> readAt = new Lru<>(SHARDS_KEPT);
  private final AtomicReference<String> problem = new AtomicReference<>("");
  private final AtomicBoolean told = new AtomicBoolean();

  /** While one read hangs, no further statement waits for the file system. */
  private volatile Future<Boolean> overdue = CompletableFuture.completedFuture(true);

  RunStore(boolean hasFolder) {
    shards = hasFolder ? new Lru<>(SHARDS_KEPT) : new HashMap<>();
  }

  /** Never waits. */
  public void add(Optional<LogFolder> folder, TimedRun run) {
    String name = shardOf(run.fingerprint);
    RunShard shard = shard(name);
    shard.add(run);
    folder.ifPresent(log -> DecisionLog.later(log, shard, files -> write(files, name, shard)));
  }

  /** Reads this fingerprint's file if that is due. A failure is not tried again any sooner. */
  public void refresh(Optional<LogFolder> folder, String fingerprint, TimeLimit limit) {
    String name = shardOf(fingerprint);
    RunShard shard = shard(name);
    if (folder.isPresent() && overdue.isDone() && takeTurn(name)) {
      await(folder.get(), limit, files -> read(files, name, shard));
    }
  }

  public List<Effect> effects(String fingerprint, String engine) {
    return shard(shardOf(fingerprint))
        .ask(TimedRun.statement(fingerprint, engine), StatementRuns::effects)
        .orElse(Collections.emptyList());
  }

  public Optional<Effect> autosLoss(String fingerprint, String engine) {
    return shard(shardOf(fingerprint))
        .ask(TimedRun.statement(fingerprint, engine), StatementRuns::autosLoss)
        .flatMap(loss -> loss);
  }

  /** Of every statement that passes the test, from the files and from this server's newest runs. */
  public List<Effect> all(
      Optional<LogFolder> folder, Predicate<StatementRuns> shown, TimeLimit limit) {
    Map<String, RunShard> all = new ConcurrentHashMap<>();
    synchronized (this) {
      all.putAll(shards);
    }
    folder.ifPresent(
        log ->
            await(
                log,
                limit,
                files -> {
                  for (String name : files.list(FOLDER)) {
                    if (name.matches("[0-9a-f]{2}")) {
                      read(files, name, all.computeIfAbsent(name, unused -> new RunShard()));
                    }
                  }
                }));
    return all.values().stream().flatMap(shard -> shard.effects(shown).stream()).collect(toList());
  }

  /** The first thing that went wrong with the files, once. */
  public Optional<String> takeProblem() {
    return Optional.ofNullable(problem.get())
        .filter(text -> !text.isEmpty() && !told.getAndSet(true));
  }

  private static String shardOf(String fingerprint) {
    return fingerprint.substring(0, 2);
  }

  private synchronized RunShard shard(String name) {
    if (!shards.containsKey(name)) {
      readAt.remove(name);
    }
    return shards.computeIfAbsent(name, unused -> new RunShard());
  }

  private synchronized boolean takeTurn(String name) {
    Long last = readAt.get(name);
    boolean due = last == null || System.nanoTime() - last >= FRESH_NANOS;
    if (due) {
      readAt.put(name, System.nanoTime());
    }
    return due;
  }

  /** Returns whether the file is there. */
  private boolean read(LogStore files, String name, RunShard shard) throws IOException {
    Optional<List<String>> lines = files.read(FOLDER + "/" + name);
    if (lines.isPresent() && !shard.merge(lines.get())) {
      note("is damaged");
    } else if (!lines.isPresent()
        && files.read(MARKER).isPresent()
        && files.list(FOLDER).isEmpty()) {
      note("is missing");
    }
    return lines.isPresent();
  }

  private void write(LogStore files, String name, RunShard shard) {
    try {
      boolean existed = read(files, name, shard);
      files.replace(FOLDER + "/" + name, shard.lines());
      if (!existed && !files.read(MARKER).isPresent()) {
        files.replace(MARKER, Collections.emptyList());
      }
    } catch (IOException e) {
      LOG.debug("JoinPilot cannot write run times", e);
      note("cannot be written");
    }
  }

  private void await(LogFolder folder, TimeLimit limit, LogStore.Work work) {
    try {
      if (limit.await(overdue).isPresent()) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        folder
            .newThread("joinpilot-effects", detached -> done.complete(tryOn(detached, work)))
            .start();
        if (!limit.await(done).isPresent()) {
          overdue = done;
        }
      }
    } catch (IOException cancelled) {
      LOG.debug("JoinPilot stopped waiting for run times", cancelled);
    }
  }

  private boolean tryOn(LogFolder folder, LogStore.Work work) {
    try {
      return folder.asWriter(
          () -> {
            try (LogStore files = folder.open()) {
              work.run(files);
            }
            return true;
          });
    } catch (IOException | InterruptedException | RuntimeException | LinkageError e) {
      LOG.debug("JoinPilot cannot read run times", e);
      note("cannot be read");
      return false;
    }
  }

  private void note(String what) {
    problem.compareAndSet(
        "",
        "the store of run times, "
            + FOLDER
            + " in the log folder, "
            + what
            + "; plans are compared afresh");
  }
}
