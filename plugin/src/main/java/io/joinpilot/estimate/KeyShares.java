package io.joinpilot.estimate;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** How one input's rows are shared among its join keys. A key is known by a digest. Immutable. */
public final class KeyShares {
  public static final KeyShares UNKNOWN = ofNulls(Double.NaN);

  /** Of a sample that is still being taken. */
  public static final KeyShares AWAITED = ofNulls(Double.NaN);

  /** The frequent keys that can match, with the share of the rows that each has. */
  public final Map<Long, Double> frequent;

  /**
   * The share of the most frequent key that a NULL keeps from matching; NaN if unknown. Such keys
   * still go to several reducers if their other columns differ.
   */
  public final double nulls;

  /** Without a sample, any key may be frequent. */
  public final boolean sampled;

  public KeyShares(Map<Long, Double> frequent, double nulls, boolean sampled) {
    this.frequent = Collections.unmodifiableMap(new HashMap<>(frequent));
    this.nulls = nulls;
    this.sampled = sampled;
  }

  public static KeyShares ofNulls(double share) {
    return new KeyShares(Collections.emptyMap(), share, false);
  }

  public double of(long key) {
    return frequent.getOrDefault(key, 0.0);
  }

  /** The share of the most frequent key, NULL included; NaN if nothing is known. */
  public double skew() {
    double most = frequent.values().stream().mapToDouble(Double::doubleValue).max().orElse(0);
    return Double.isNaN(nulls) && sampled ? most : Math.max(most, nulls);
  }

  /** Of a union, of whose rows the other branch has this share. */
  public KeyShares and(KeyShares other, double weight) {
    Map<Long, Double> both = new HashMap<>();
    frequent.forEach((key, share) -> both.put(key, share * (1 - weight)));
    other.frequent.forEach((key, share) -> both.merge(key, share * weight, Double::sum));
    return new KeyShares(
        both, nulls * (1 - weight) + other.nulls * weight, sampled || other.sampled);
  }

  /**
   * For each key that is frequent in all of a join's inputs, the rows of the result that it gives.
   */
  public static Map<Long, Double> product(List<KeyShares> inputs, double[] rows) {
    Map<Long, Double> product = new HashMap<>();
    for (long key : inputs.get(0).frequent.keySet()) {
      double pairs =
          IntStream.range(0, rows.length)
              .mapToDouble(input -> inputs.get(input).of(key) * rows[input])
              .reduce(1, (a, b) -> a * b);
      if (pairs > 0 && Double.isFinite(pairs)) {
        product.put(key, pairs);
      }
    }
    return product;
  }
}
