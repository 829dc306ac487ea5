package io.joinpilot.feedback;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.joinpilot.cache.Lru;
import io.joinpilot.log.DecisionLog;
import io.joinpilot.log.LogFolder;
import io.joinpilot.log.LogStore;
import io.joinpilot.lookup.TimeLimit;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The run times and lessons of every statement, in 256 shards beside the log. No file is ever
 * changed: a server writes what it has read and what it knows to a new one, and then removes those
 * that it has read. So two servers that write at once lose nothing. Thread-safe.
 */
final class RunStore {
  private static final Logger LOG = LoggerFactory.getLogger(RunStore.class);
  private static final String FOLDER = "_effects";

  /** Shows that there has been a store, once it is gone. */
  private static final String MARKER = "_effects.begun";

  private static final long FRESH_NANOS = TimeUnit.MINUTES.toNanos(1);

  private static final int SHARDS_KEPT = 64;

  /** Format 1 had one file for each shard, with run times alone. */
  private static final Pattern FILE = Pattern.compile("[0-9a-f]{2}(\\.[0-9a-f-]{36})?");

  /** Another server may replace a file between the listing and the reading. */
  private static final int MOST_LISTINGS = 5;

  /** Without a log folder these are all that there is. */
  private final Map<String, RunShard> shards;

  private final Map<String, Reading> readings = new Lru<>(SHARDS_KEPT);
  private final AtomicReference<String> problem = new AtomicReference<>("");
  private final AtomicBoolean told = new AtomicBoolean();

  /** While one read hangs, no further statement waits for the file system. */
  private volatile Future<Boolean> overdue = CompletableFuture.completedFuture(true);

  RunStore(boolean hasFolder) {
    shards = hasFolder ? new Lru<>(SHARDS_KEPT) : new HashMap<>();
  }

  /** Never waits. */
  void save(Optional<LogFolder> folder, String fingerprint) {
    RunShard shard = shard(fingerprint);
    folder.ifPresent(
        log -> DecisionLog.later(log, shard, files -> write(files, shardOf(fingerprint), shard)));
  }

  /** With its files read, if that is due. A failure is not tried again any sooner. */
  RunShard refreshed(Optional<LogFolder> folder, String fingerprint, TimeLimit limit) {
    String name = shardOf(fingerprint);
    RunShard shard = shard(fingerprint);
    if (folder.isPresent() && overdue.isDone()) {
      Reading own = new Reading();
      Reading latest = takeTurn(name, own);
      if (latest.equals(own)) {
        start(folder.get(), own.done, files -> read(files, name, shard, files.list(FOLDER)));
      }
      // Another statement may have begun it a moment ago.
      await(latest.done, limit);
    }
    return shard;
  }

  /** Of every statement that passes the test, from the files and from this server's newest runs. */
  List<Effect> all(Optional<LogFolder> folder, Predicate<StatementRuns> shown, TimeLimit limit) {
    Map<String, RunShard> all = new ConcurrentHashMap<>();
    synchronized (this) {
      all.putAll(shards);
    }
    if (folder.isPresent() && await(overdue, limit)) {
      CompletableFuture<Boolean> done = new CompletableFuture<>();
      start(
          folder.get(),
          done,
          files -> {
            List<String> listed = files.list(FOLDER);
            for (String name :
                listed.stream()
                    .filter(file -> FILE.matcher(file).matches())
                    .map(RunStore::shardOf)
                    .collect(toSet())) {
              read(files, name, all.computeIfAbsent(name, unused -> new RunShard()), listed);
            }
          });
      await(done, limit);
    }
    return all.values().stream().flatMap(shard -> shard.effects(shown).stream()).collect(toList());
  }

  Optional<String> takeProblem() {
    return Optional.ofNullable(problem.get())
        .filter(text -> !text.isEmpty() && !told.getAndSet(true));
  }

  private static String shardOf(String fingerprint) {
    return fingerprint.substring(0, 2);
  }

  synchronized RunShard shard(String fingerprint) {
    String name = shardOf(fingerprint);
    if (!shards.containsKey(name)) {
      readings.remove(name);
    }
    return shards.computeIfAbsent(name, unused -> new RunShard());
  }

  /** The shard's latest reading, which is this new one if the last is too old. */
  private synchronized Reading takeTurn(String name, Reading next) {
    return readings.compute(
        name,
        (unused, last) ->
            last == null || System.nanoTime() - last.began >= FRESH_NANOS ? next : last);
  }

  /** Returns the files that the shard now has all of. */
  private Set<String> read(LogStore files, String name, RunShard shard, List<String> listed)
      throws IOException {
    if (listed.isEmpty() && files.read(MARKER).isPresent()) {
      note("is missing");
    }
    Set<String> merged = new HashSet<>();
    Set<String> unreadable = new HashSet<>();
    boolean whole = mergeAll(files, ofShard(name, listed), shard, merged, unreadable);
    for (int listings = 1; !whole && listings < MOST_LISTINGS; listings++) {
      whole = mergeAll(files, ofShard(name, files.list(FOLDER)), shard, merged, unreadable);
    }
    if (whole && unreadable.isEmpty()) {
      shard.wasRead = true;
    }
    return merged;
  }

  private static List<String> ofShard(String name, List<String> listed) {
    return listed.stream()
        .filter(file -> file.startsWith(name) && FILE.matcher(file).matches())
        .collect(toList());
  }

  /** Returns whether all of the shard's files were still there. */
  private boolean mergeAll(
      LogStore files,
      List<String> listed,
      RunShard shard,
      Set<String> merged,
      Set<String> unreadable) {
    boolean whole = true;
    for (String file : listed) {
      if (!merged.contains(file)) {
        try {
          Optional<List<String>> lines = files.read(FOLDER + "/" + file);
          whole &= lines.isPresent();
          lines.ifPresent(unused -> merged.add(file));
          lines.filter(found -> !shard.merge(found)).ifPresent(unused -> note("is damaged"));
        } catch (IOException e) {
          // Another user's file must not hide the others.
          LOG.debug("JoinPilot cannot read past runs", e);
          unreadable.add(file);
          note("cannot be read");
        }
      }
    }
    return whole;
  }

  private void write(LogStore files, String name, RunShard shard) {
    Set<String> merged;
    try {
      merged = read(files, name, shard, files.list(FOLDER));
      files.replace(FOLDER + "/" + name + "." + UUID.randomUUID(), shard.lines());
      if (merged.isEmpty() && !files.read(MARKER).isPresent()) {
        files.replace(MARKER, Collections.emptyList());
      }
    } catch (IOException e) {
      LOG.debug("JoinPilot cannot write past runs", e);
      note("cannot be written");
      return;
    }
    for (String file : merged) {
      try {
        files.delete(FOLDER + "/" + file);
      } catch (IOException e) {
        LOG.debug("JoinPilot leaves {} to the user who wrote it", file, e);
      }
    }
  }

  private void start(LogFolder folder, CompletableFuture<Boolean> done, LogStore.Work work) {
    try {
      folder
          .newThread("joinpilot-effects", detached -> done.complete(tryOn(detached, work)))
          .start();
    } catch (RuntimeException | OutOfMemoryError noThread) {
      LOG.debug("JoinPilot cannot start to read past runs", noThread);
      done.complete(false);
    }
  }

  /** Returns whether it has ended. */
  private boolean await(Future<Boolean> done, TimeLimit limit) {
    try {
      if (!limit.await(done).isPresent()) {
        overdue = done;
      }
    } catch (IOException cancelled) {
      LOG.debug("JoinPilot stopped waiting for past runs", cancelled);
    }
    return done.isDone();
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
        "the store of past runs, "
            + FOLDER
            + " in the log folder, "
            + what
            + "; plans are compared afresh");
  }

  private static final class Reading {
    final long began = System.nanoTime();
    final CompletableFuture<Boolean> done = new CompletableFuture<>();
  }
}
