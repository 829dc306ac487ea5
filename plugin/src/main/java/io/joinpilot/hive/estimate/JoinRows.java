package io.joinpilot.hive.estimate;

import io.joinpilot.join.JoinType;

/** The rows that a join of two sides puts out. */
final class JoinRows {
  private JoinRows() {}

  /** {@code left} stands for the inputs before {@code right}, whose keys are those of the first. */
  static Flow of(JoinType type, Flow left, Side first, Side right) {
    Flow other = right.flow;
    double keys = sharedKeys(first, right);
    if (type == JoinType.ANTI) {
      return left;
    }
    if (type == JoinType.SEMI) {
      boolean judged = Double.isFinite(keys) && !right.keys().isEmpty();
      return left.withRows(left.rows * (judged ? Math.min(1, other.rows / keys) : 1), left.ceiling);
    }
    double ceiling = left.ceiling * other.ceiling;
    if (right.isUnique()) {
      ceiling = left.ceiling;
    } else if (first.isUnique() && left.equals(first.flow)) {
      ceiling = other.ceiling;
    }
    // Without distinct counts, every row may match every other.
    double rows = Math.min(ceiling, left.rows * other.rows / (Double.isFinite(keys) ? keys : 1));
    if (type == JoinType.LEFT || type == JoinType.FULL) {
      rows = Math.max(rows, left.rows);
      ceiling = right.isUnique() ? ceiling : ceiling + left.ceiling;
    }
    if (type == JoinType.RIGHT || type == JoinType.FULL) {
      rows = Math.max(rows, other.rows);
      ceiling += other.ceiling;
    }
    return left.withRows(rows, ceiling);
  }

  /**
   * The size of the domain that both sides draw keys from. One side's count alone is a lower bound
   * on it. A composite key is taken to refer to the side with fewer combinations.
   */
  private static double sharedKeys(Side left, Side right) {
    double fewer = Math.min(left.distinctKeys(), right.distinctKeys());
    double ofOneKey = Math.max(known(left.distinctOfOneKey()), known(right.distinctOfOneKey()));
    return Math.max(1, Math.max(fewer, ofOneKey));
  }

  private static double known(double distinct) {
    return Double.isFinite(distinct) ? distinct : 1;
  }
}
