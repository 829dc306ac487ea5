package io.joinpilot.log;

import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The queue of one log folder. Its thread and its shutdown hook exist only while records come, so
 * an idle writer pins no class loader. The lock is never held across a call to the file system.
 */
final class FolderWriter {
  static final int MAX_QUEUED_BYTES = 16_000_000;

  private static final Logger LOG = LoggerFactory.getLogger(FolderWriter.class);
  private static final int HURRY_BYTES = MAX_QUEUED_BYTES / 8;

  /** Room for every shard of the store of past runs, and more. */
  private static final int MOST_CHORES = 512;

  private static final Duration IDLE = Duration.ofSeconds(2);

  /** The thread looks for records by itself: woken for one, it could take the statement's core. */
  private static final Duration TICK = Duration.ofMillis(20);

  private static final Duration EXIT_WAIT = Duration.ofSeconds(5);

  final Drops drops = new Drops();

  private final LogFiles files = new LogFiles();

  /** By the day in UTC, as the records spell it. */
  private Map<String, List<byte[]>> queue = new TreeMap<>();

  /** Work on the files beside the log, by what it is about. Each counts as one unwritten byte. */
  private Map<Object, LogStore.Work> chores = new LinkedHashMap<>();

  /** Includes the lines being written. */
  private long unwrittenBytes;

  private boolean running;
  private boolean exiting;

  synchronized void offer(LogFolder folder, String day, byte[] line) {
    if (line.length > MAX_QUEUED_BYTES) {
      drops.add(1, "a record is larger than the queue of 16 MB");
    } else if (unwrittenBytes + line.length > MAX_QUEUED_BYTES) {
      drops.add(1, folder + " is too slow or does not answer, and the queue of 16 MB is full");
    } else {
      if (!running) {
        start(folder);
      }
      queue.computeIfAbsent(day, unused -> new ArrayList<>()).add(line);
      unwrittenBytes += line.length;
      if (unwrittenBytes >= HURRY_BYTES) {
        notifyAll();
      }
    }
  }

  synchronized void later(LogFolder folder, Object subject, LogStore.Work work) {
    if (!running) {
      start(folder);
    }
    if (chores.size() < MOST_CHORES && chores.put(subject, work) == null) {
      unwrittenBytes++;
    }
    notifyAll();
  }

  synchronized boolean isRunning() {
    return running;
  }

  private void start(LogFolder folder) {
    Thread exitHook = new Thread(this::flushAtExit, "joinpilot-log-exit");
    exitHook.setContextClassLoader(null);
    folder.newThread("joinpilot-log", detached -> run(detached, exitHook)).start();
    running = true;
    try {
      Runtime.getRuntime().addShutdownHook(exitHook);
    } catch (IllegalStateException alreadyExiting) {
      exiting = true;
    }
  }

  private void run(LogFolder folder, Thread exitHook) {
    try {
      do {
        writeUntilIdle(folder);
        files.disconnect();
      } while (!stopIfEmpty());
    } finally {
      try {
        Runtime.getRuntime().removeShutdownHook(exitHook);
      } catch (IllegalStateException e) {
        LOG.debug("JoinPilot: the log's thread ended while the JVM was exiting", e);
      }
    }
  }

  private void writeUntilIdle(LogFolder folder) {
    while (awaitWork()) {
      long nextWrite = writeQueue(folder);
      for (LogStore.Work chore : takeChores()) {
        attend(folder, chore);
        // Many chores must not hold up the records.
        if (nextWrite - System.nanoTime() <= 0) {
          nextWrite = writeQueue(folder);
        }
      }
      await(
          Duration.ofNanos(nextWrite - System.nanoTime()),
          () -> exiting || unwrittenBytes >= HURRY_BYTES);
    }
  }

  /** Returns when the next write is due, by {@link System#nanoTime}. */
  private long writeQueue(LogFolder folder) {
    Duration pause = Duration.ZERO;
    for (Map.Entry<String, List<byte[]>> day : takeQueue().entrySet()) {
      pause = write(folder, day.getKey(), day.getValue());
    }
    return System.nanoTime() + pause.toNanos();
  }

  private boolean awaitWork() {
    for (long tick = 0; tick < IDLE.toMillis() / TICK.toMillis(); tick++) {
      if (await(TICK, this::hasWork)) {
        return true;
      }
    }
    return false;
  }

  private Duration write(LogFolder folder, String day, List<byte[]> lines) {
    try {
      return folder.asWriter(() -> files.write(folder, LocalDate.parse(day), lines));
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      // Errors too: were this thread to die, the queue would never be emptied again.
      drops.add(lines.size(), "cannot write to " + folder + ": " + e);
      files.disconnect();
      return Duration.ZERO;
    } finally {
      release(lines);
    }
  }

  private void attend(LogFolder folder, LogStore.Work chore) {
    try {
      folder.asWriter(
          () -> {
            chore.run(files.store(folder));
            return true;
          });
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      LOG.debug("JoinPilot: cannot write beside the log", e);
    } finally {
      release(Collections.singletonList(new byte[1]));
    }
  }

  private synchronized boolean hasWork() {
    return !queue.isEmpty() || !chores.isEmpty();
  }

  private synchronized Collection<LogStore.Work> takeChores() {
    Collection<LogStore.Work> taken = chores.values();
    chores = new LinkedHashMap<>();
    return taken;
  }

  private synchronized Map<String, List<byte[]>> takeQueue() {
    Map<String, List<byte[]>> taken = queue;
    queue = new TreeMap<>();
    return taken;
  }

  private synchronized void release(List<byte[]> lines) {
    for (byte[] line : lines) {
      unwrittenBytes -= line.length;
    }
    notifyAll();
  }

  private synchronized boolean stopIfEmpty() {
    running = hasWork();
    return !running;
  }

  private synchronized void flushAtExit() {
    exiting = true;
    notifyAll();
    if (!await(EXIT_WAIT, () -> unwrittenBytes == 0)) {
      LOG.warn("JoinPilot: exiting with {} bytes of the decision log unwritten", unwrittenBytes);
    }
  }

  /** Whether the condition came to hold in time. An interrupt only ends the wait. */
  private synchronized boolean await(Duration limit, BooleanSupplier condition) {
    long deadline = System.nanoTime() + limit.toNanos();
    try {
      while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      LOG.debug("JoinPilot: the log's thread was interrupted", e);
    }
    return condition.getAsBoolean();
  }
}
