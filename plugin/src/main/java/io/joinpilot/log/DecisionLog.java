package io.joinpilot.log;

import io.joinpilot.join.Words;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes records to log folders. No call waits on a file system, and none throws. */
public final class DecisionLog {
  static final int MAX_FOLDERS = 16;

  /** By folder key, least recently used first. */
  private static final Map<String, FolderWriter> WRITERS = new LinkedHashMap<>(16, 0.75f, true);

  private static final Drops WITHOUT_WRITER = new Drops();

  /** Loaded now: after ADD JAR, Hive may close our class loader before the queue is empty. */
  @SuppressWarnings("UnusedVariable")
  private static final Class<?>[] NEEDED_BY_WRITER = {
    LogStore.class,
    LocalStore.class,
    HadoopStore.class,
    Locations.class,
    SideFiles.class,
    Words.class
  };

  private DecisionLog() {}

  public static void append(LogFolder folder, LogRecord record) {
    try {
      String day = record.time.substring(0, record.time.indexOf('T'));
      byte[] line = (RecordJson.write(record) + '\n').getBytes(StandardCharsets.UTF_8);
      synchronized (WRITERS) {
        FolderWriter writer = writerOf(folder);
        if (writer == null) {
          WITHOUT_WRITER.add(1, MAX_FOLDERS + " other log folders are being written to");
        } else {
          writer.offer(folder, day, line);
        }
      }
    } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
      // OutOfMemoryError is also how a JVM at its limit refuses a thread.
      WITHOUT_WRITER.add(1, e.toString());
    }
  }

  /**
   * Has the folder's thread do this soon, in place of any work on the same subject that still
   * waits.
   */
  public static void later(LogFolder folder, Object subject, LogStore.Work work) {
    synchronized (WRITERS) {
      FolderWriter writer = writerOf(folder);
      if (writer != null) {
        writer.later(folder, subject, work);
      }
    }
  }

  /** One line on the records dropped since the last call: how many, and the latest cause. */
  public static Optional<String> takeProblem(LogFolder folder) {
    synchronized (WRITERS) {
      FolderWriter writer = WRITERS.get(folder.key());
      Optional<String> problem = writer == null ? Optional.empty() : writer.drops.take();
      return problem.isPresent() ? problem : WITHOUT_WRITER.take();
    }
  }

  /** The records of any folder that were dropped since the last call. */
  public static long takeDropCount() {
    return Drops.UNCOUNTED.getAndSet(0);
  }

  private static @Nullable FolderWriter writerOf(LogFolder folder) {
    if (!WRITERS.containsKey(folder.key())
        && WRITERS.size() == MAX_FOLDERS
        && !forgetIdleWriter()) {
      return null;
    }
    return WRITERS.computeIfAbsent(folder.key(), unused -> new FolderWriter());
  }

  private static boolean forgetIdleWriter() {
    for (Iterator<FolderWriter> writers = WRITERS.values().iterator(); writers.hasNext(); ) {
      if (!writers.next().isRunning()) {
        writers.remove();
        return true;
      }
    }
    return false;
  }
}
