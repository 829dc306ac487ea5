package io.joinpilot.rewrite.filter;

import io.joinpilot.decide.Join;

/**
 * One input's scan drops the rows for which another input has no key, by one of the key's columns.
 */
final class RuntimeFilter {
  /** With room for twice the likely keys. */
  private static final double BYTES_PER_KEY = 1.6;

  private static final double SHARE_OF_BUDGET = 0.25;

  final int target;
  final int source;

  /** The position of the column in the join's key. */
  final int key;

  /** The share of the target's rows that is likely to pass; NaN if unknown. */
  final double passing;

  RuntimeFilter(int target, int source, int key, double passing) {
    this.target = target;
    this.source = source;
    this.key = key;
    this.passing = passing;
  }

  /** Every task on both sides holds it, beside any hash tables. */
  boolean fits(Join join, long budget) {
    double keys = (double) join.inputs().get(source).rows().orElse(Long.MAX_VALUE);
    return BYTES_PER_KEY * keys <= SHARE_OF_BUDGET * (double) budget;
  }
}
