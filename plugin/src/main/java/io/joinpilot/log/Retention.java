package io.joinpilot.log;

import io.joinpilot.cache.Recent;
import java.io.IOException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Removes the days of a log that are older than {@code joinpilot.log.retention}. */
public final class Retention {
  private static final Pattern DAYS = Pattern.compile("(?i)(\\d{1,6}) ?(d|days?)");
  private static final Recent<List<Object>, Boolean> APPLIED = new Recent<>(16, Long.MAX_VALUE);

  private Retention() {}

  /**
   * The days in {@code 90d}.
   *
   * @throws IllegalArgumentException worded for the user
   */
  public static int days(String text) {
    Matcher days = DAYS.matcher(text);
    if (!days.matches() || Integer.parseInt(days.group(1)) == 0) {
      throw new IllegalArgumentException("it is a number of days, such as 90d");
    }
    return Integer.parseInt(days.group(1));
  }

  /** Once a day, on the log's own thread. Today and the {@code days} before it are kept. */
  public static void apply(LogFolder folder, int days, LocalDate today) {
    List<Object> key = Arrays.asList(folder.key(), today);
    if (!APPLIED.get(key).isPresent()) {
      APPLIED.put(key, true);
      String firstKept = folder.day(today.minusDays(days)).getName();
      DecisionLog.later(folder, key, files -> removeBefore(firstKept, files));
    }
  }

  private static void removeBefore(String firstKept, LogStore files) throws IOException {
    for (String name : files.list(".")) {
      if (name.matches("day=\\d{4}-\\d\\d-\\d\\d") && name.compareTo(firstKept) < 0) {
        files.delete(name);
      }
    }
  }
}
