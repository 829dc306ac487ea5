package io.joinpilot.feedback;

import io.joinpilot.log.DecisionLog;
import io.joinpilot.log.LogFolder;
import io.joinpilot.log.LogStore;
import io.joinpilot.lookup.TimeLimit;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The run times and lessons of every statement, in shards by fingerprint: which of them are in
 * memory, and when each is read and written. Thread-safe.
 */
final class RunStore {
  /**
   * About 35 MB. It is as much as 16 full shards hold, which are all there are without a folder.
   */
  static final int MOST_LINES_KEPT = 16 * (RunShard.MOST_RUNS + 2 * Lessons.MOST_LESSONS);

  private static final Logger LOG = LoggerFactory.getLogger(RunStore.class);
  private static final int MOST_LINES_UNWRITTEN = 50_000;
  private static final Duration FRESH = Duration.ofMinutes(1);

  private final ShardFiles shardFiles = new ShardFiles();
  private final int nameDigits;
  private final Duration hangsAfter;

  /** The least recently used first. */
  private final Map<String, Kept> kept = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

  /** By shard. With these, a shard can leave memory at any time. */
  private final Map<String, List<String>> unwritten = new HashMap<>();

  private final Set<String> failedToWrite = ConcurrentHashMap.newKeySet();

  /** The earliest read that a statement has given up on. */
  private volatile @Nullable Reading overdue;

  RunStore(boolean hasFolder) {
    this(hasFolder, Duration.ofSeconds(5));
  }

  RunStore(boolean hasFolder, Duration hangsAfter) {
    nameDigits = hasFolder ? ShardFiles.NAME_DIGITS : 1;
    this.hangsAfter = hangsAfter;
  }

  /** Never waits. Returns the statement's shard, with these lines in it. */
  RunShard learn(Optional<LogFolder> folder, String fingerprint, List<String> lines) {
    String name = shardOf(fingerprint);
    RunShard shard;
    synchronized (this) {
      shard = keep(name).shard;
      shard.merge(lines);
      if (folder.isPresent()
          && !lines.isEmpty()
          && unwritten.values().stream().mapToInt(List::size).sum() < MOST_LINES_UNWRITTEN) {
        unwritten.computeIfAbsent(name, unused -> new ArrayList<>()).addAll(lines);
      }
      makeRoom();
    }
    folder.filter(unused -> !lines.isEmpty()).ifPresent(log -> writeLater(log, name));
    return shard;
  }

  /** With its files read, if that is due. A failure is not tried again any sooner. */
  RunShard refreshed(Optional<LogFolder> folder, String fingerprint, TimeLimit limit) {
    String name = shardOf(fingerprint);
    Kept entry = keep(name);
    if (folder.isPresent() && !hangs()) {
      Reading own = new Reading();
      Reading latest = entry.takeTurn(own);
      if (latest.equals(own)) {
        start(
            folder.get(),
            own,
            files -> shardFiles.read(files, name, entry.shard, shardFiles.list(files)));
      }
      // Another statement may have begun it a moment ago.
      if (!await(latest, limit) && !overdueFor(Duration.ZERO)) {
        overdue = latest;
      }
    }
    return entry.shard;
  }

  /**
   * Shows each shard once, from any thread, and keeps none that was not in memory. If the files
   * take too long, the rest are shown as this server knows them.
   */
  void forEachShard(Optional<LogFolder> folder, TimeLimit limit, Consumer<RunShard> visitor) {
    Set<String> shown = new HashSet<>();
    BiConsumer<String, RunShard> showOnce =
        (name, shard) -> {
          synchronized (shown) {
            if (shown.add(name)) {
              visitor.accept(shard);
            }
          }
        };
    Map<String, RunShard> known = known();
    if (folder.isPresent() && !hangs()) {
      Reading scan = new Reading();
      start(
          folder.get(),
          scan,
          files -> {
            List<String> listed = shardFiles.list(files);
            for (String name : ShardFiles.shardsOf(listed)) {
              if (!scan.done.isDone()) {
                RunShard copy = new RunShard();
                copy.merge(known.getOrDefault(name, copy).lines());
                shardFiles.read(files, name, copy, listed);
                showOnce.accept(name, copy);
              }
            }
          });
      await(scan, limit);
      scan.done.complete(false);
    }
    known.forEach(showOnce);
  }

  Optional<String> takeProblem() {
    return shardFiles.takeProblem();
  }

  private String shardOf(String fingerprint) {
    return fingerprint.substring(0, nameDigits);
  }

  private synchronized Kept keep(String name) {
    return kept.computeIfAbsent(name, unused -> new Kept(ofUnwritten(name)));
  }

  private synchronized RunShard ofUnwritten(String name) {
    RunShard shard = new RunShard();
    shard.merge(unwritten.getOrDefault(name, new ArrayList<>()));
    return shard;
  }

  private synchronized Map<String, RunShard> known() {
    Map<String, RunShard> known = new HashMap<>();
    kept.forEach((name, entry) -> known.put(name, entry.shard));
    unwritten.keySet().forEach(name -> known.computeIfAbsent(name, this::ofUnwritten));
    return known;
  }

  private synchronized void makeRoom() {
    int lines = kept.values().stream().mapToInt(entry -> entry.shard.size()).sum();
    for (Iterator<Kept> entries = kept.values().iterator();
        lines > MOST_LINES_KEPT && entries.hasNext();
        entries.remove()) {
      lines -= entries.next().shard.size();
    }
  }

  private void writeLater(LogFolder folder, String name) {
    DecisionLog.later(folder, Arrays.asList(this, name), files -> write(folder, files, name));
  }

  private void write(LogFolder folder, LogStore files, String name) {
    RunShard shard;
    List<String> written;
    synchronized (this) {
      shard = keep(name).shard;
      written = new ArrayList<>(unwritten.getOrDefault(name, new ArrayList<>()));
    }
    failedToWrite.add(name);
    if (shardFiles.write(files, name, shard)) {
      synchronized (this) {
        unwritten.computeIfPresent(
            name,
            (unused, lines) -> {
              lines.removeAll(new HashSet<>(written));
              return lines.isEmpty() ? null : lines;
            });
      }
      failedToWrite.remove(name);
      // The folder works again.
      failedToWrite.forEach(other -> writeLater(folder, other));
      failedToWrite.clear();
    }
    makeRoom();
  }

  /** While one read hangs, no further statement waits for the file system. */
  private boolean hangs() {
    boolean hangs = overdueFor(hangsAfter);
    if (hangs) {
      shardFiles.note("does not answer");
    }
    return hangs;
  }

  private boolean overdueFor(Duration time) {
    Reading read = overdue;
    return read != null && !read.done.isDone() && read.isOlderThan(time);
  }

  private void start(LogFolder folder, Reading reading, LogStore.Work work) {
    try {
      folder
          .newThread("joinpilot-effects", detached -> reading.done.complete(tryOn(detached, work)))
          .start();
    } catch (RuntimeException | OutOfMemoryError noThread) {
      LOG.debug("JoinPilot cannot start to read past runs", noThread);
      reading.done.complete(false);
    }
  }

  /** Returns whether it has ended. */
  private static boolean await(Reading reading, TimeLimit limit) {
    try {
      limit.await(reading.done);
    } catch (IOException cancelled) {
      LOG.debug("JoinPilot stopped waiting for past runs", cancelled);
    }
    return reading.done.isDone();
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
      shardFiles.note("cannot be read");
      return false;
    } finally {
      makeRoom();
    }
  }

  private static final class Kept {
    final RunShard shard;
    private @Nullable Reading latest;

    Kept(RunShard shard) {
      this.shard = shard;
    }

    /** The latest reading, which is this new one if the last is too old. */
    synchronized Reading takeTurn(Reading next) {
      if (latest == null || latest.isOlderThan(FRESH)) {
        latest = next;
      }
      return latest;
    }
  }

  private static final class Reading {
    final CompletableFuture<Boolean> done = new CompletableFuture<>();
    private final long began = System.nanoTime();

    boolean isOlderThan(Duration age) {
      return System.nanoTime() - began >= age.toNanos();
    }
  }
}
