package io.joinpilot.report;

import static java.util.stream.Collectors.toSet;

import io.joinpilot.join.Strategy;
import io.joinpilot.join.Words;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Joins by strategy over time, in intervals that widen to keep their number small. */
final class Timeline {
  static final int MAX_INTERVALS = 60;

  /** From a second to a minute, an hour, a day and a week; after that the width doubles. */
  private static final int[] WIDENINGS = {5, 3, 4, 5, 3, 4, 3, 2, 4, 7};

  private static final Set<String> STRATEGIES =
      Arrays.stream(Strategy.values()).map(Words::of).collect(toSet());

  private long seconds = 1;

  /** By the interval's start, in widths since 1970. */
  private TreeMap<Long, Map<String, Long>> intervals = new TreeMap<>();

  private transient int widenings;

  void add(Instant time, String strategy) {
    count(Math.floorDiv(time.getEpochSecond(), seconds), known(strategy), 1);
    while (intervals.lastKey() - intervals.firstKey() >= MAX_INTERVALS) {
      widen();
    }
  }

  private void count(long interval, String strategy, long joins) {
    intervals.computeIfAbsent(interval, i -> new TreeMap<>()).merge(strategy, joins, Long::sum);
  }

  private void widen() {
    long factor = widenings < WIDENINGS.length ? WIDENINGS[widenings++] : 2;
    seconds *= factor;
    Map<Long, Map<String, Long>> narrow = intervals;
    intervals = new TreeMap<>();
    narrow.forEach(
        (interval, counts) ->
            counts.forEach(
                (strategy, joins) -> count(Math.floorDiv(interval, factor), strategy, joins)));
  }

  private static String known(String strategy) {
    return STRATEGIES.contains(strategy) ? strategy : "other";
  }
}
