package io.joinpilot.estimate;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/** Counts the keys of a sample that was taken in runs of neighbouring rows. */
public final class KeyTally {
  /** In a sorted file any key may fill a run. Only one that fills this many stretches is hot. */
  private static final int LEAST_RUNS = 3;

  public static final double LEAST_SHARE = 0.002;
  private static final int MOST_KEYS = 500;

  private final Map<Long, Double> weights = new HashMap<>();
  private final Map<Long, Integer> runs = new HashMap<>();
  private final Map<Long, Double> withNulls = new HashMap<>();
  private double total;

  /**
   * Adds one run: the keys of its rows that count, and apart from them those that a NULL keeps from
   * matching. Each row stands for {@code weight} of the input.
   */
  public void add(List<Long> keys, List<Long> nullKeys, double weight) {
    keys.forEach(key -> weights.merge(key, weight, Double::sum));
    new HashSet<>(keys).forEach(key -> runs.merge(key, 1, Integer::sum));
    nullKeys.forEach(key -> withNulls.merge(key, weight, Double::sum));
    total += (keys.size() + nullKeys.size()) * weight;
  }

  public KeyShares shares() {
    if (total == 0) {
      return KeyShares.UNKNOWN;
    }
    Map<Long, Double> frequent = new HashMap<>();
    weights.entrySet().stream()
        .filter(key -> runs.getOrDefault(key.getKey(), 0) >= LEAST_RUNS)
        .filter(key -> key.getValue() >= LEAST_SHARE * total)
        .sorted(Map.Entry.<Long, Double>comparingByValue().reversed())
        .limit(MOST_KEYS)
        .forEach(key -> frequent.put(key.getKey(), key.getValue() / total));
    return new KeyShares(
        frequent, withNulls.values().stream().reduce(0.0, Math::max) / total, true);
  }
}
