package io.joinpilot.rewrite.spread;

import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * How a shuffle join's NULL and hot keys are shared among its tasks. Each row of a hot key takes
 * one of many salts, and the other inputs' rows of that key are copied to take them all.
 */
public final class Spread {
  public final int salts;

  /** How many keys are spread, with NULL as one. */
  public final int keys;

  /** Their share of their input's rows; NaN if unknown. */
  public final double share;

  /** The digests of the hot keys of each input that is spread. Its NULLs always are. */
  private final Map<Integer, Set<Long>> hot;

  /**
   * The inputs whose samples end after compiling, and those that must be able to copy rows for
   * them.
   */
  final Set<Integer> awaited = new TreeSet<>();

  final Set<Integer> mayHaveToCopy = new TreeSet<>();

  public Spread(Map<Integer, Set<Long>> hot, int salts, int keys, double share) {
    this.hot = hot;
    this.salts = salts;
    this.keys = keys;
    this.share = share;
  }

  public boolean spreads(int input) {
    return hot.containsKey(input) || awaited.contains(input);
  }

  boolean copies(int input) {
    return mayHaveToCopy.contains(input) || !copiedBy(input).isEmpty();
  }

  public Set<Long> sharedBy(int input) {
    return hot.getOrDefault(input, Collections.emptySet());
  }

  public Set<Long> copiedBy(int input) {
    Set<Long> keys = new HashSet<>();
    hot.values().forEach(keys::addAll);
    keys.removeAll(sharedBy(input));
    return keys;
  }
}
