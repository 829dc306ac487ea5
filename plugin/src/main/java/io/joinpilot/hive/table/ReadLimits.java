package io.joinpilot.hive.table;

import io.joinpilot.lookup.Deadline;
import io.joinpilot.lookup.JvmWide;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;

/** What the look-ups of all statements together may take of the server. */
final class ReadLimits {
  /** The most that one read may have to hold at once: a footer or a block. */
  static final int MOST_HELD_BYTES = 16 << 20;

  /** After this, a look-up that no statement waits for gives up. */
  static final Duration IN_BACKGROUND = Duration.ofSeconds(30);

  private static final long HEAP_MB = Runtime.getRuntime().maxMemory() >> 20;
  private static final int HEAP_MB_FOR_A_SAMPLE = 512;
  private static final int HEAP_FOR_FOOTERS = 8;

  private static final Semaphore FOOTER_MB =
      JvmWide.get(
          "Footers",
          new Semaphore((int) Math.max(MOST_HELD_BYTES >> 20, HEAP_MB / HEAP_FOR_FOOTERS)));
  private static final Semaphore SAMPLES =
      JvmWide.get(
          "Samples",
          new Semaphore(
              (int)
                  Math.max(
                      1,
                      Math.min(
                          HEAP_MB / HEAP_MB_FOR_A_SAMPLE,
                          Runtime.getRuntime().availableProcessors() / 2))));

  private ReadLimits() {}

  static <T> T footer(long fileBytes, Deadline deadline, Callable<T> read) throws Exception {
    return deadline.holding(
        FOOTER_MB, (int) Math.min(MOST_HELD_BYTES >> 20, 1 + (fileBytes >> 20)), read);
  }

  static <T> T sample(Callable<T> read) throws Exception {
    return new Deadline(IN_BACKGROUND).holding(SAMPLES, 1, read);
  }
}
