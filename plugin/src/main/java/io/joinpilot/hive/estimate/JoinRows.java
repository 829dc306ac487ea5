package io.joinpilot.hive.estimate;

import io.joinpilot.join.JoinType;

/** The rows that a join of two sides puts out. */
final class JoinRows {
  private JoinRows() {}

  /** {@code left} stands for the inputs before {@code right}, whose keys are those of the first. */
  static Flow of(JoinType type, Flow left, Side first, Side right) {
    Flow other = right.flow;
    double keys = sharedKeys(first, right);
    // Without distinct counts, the likeliest join is on the key of the smaller table.
    double likelyKeys =
        Double.isFinite(keys) ? keys : Math.min(keyTableRows(first), keyTableRows(right));
    if (type == JoinType.ANTI) {
      return left;
    }
    if (type == JoinType.SEMI) {
      boolean judged = Double.isFinite(keys) && !right.keys().isEmpty();
      return left.withRows(
          left.rows * (judged ? Math.min(1, other.rows / keys) : 1),
          left.ceiling,
          left.likely * (judged ? Math.min(1, other.likely / keys) : 1));
    }
    double ceiling = left.ceiling * other.ceiling;
    if (right.isUnique()) {
      ceiling = left.ceiling;
    } else if (first.isUnique() && left.equals(first.flow)) {
      ceiling = other.ceiling;
    }
    // Without distinct counts, every row may match every other.
    double rows = Math.min(ceiling, left.rows * other.rows / (Double.isFinite(keys) ? keys : 1));
    double likely =
        Double.isFinite(likelyKeys)
            ? left.likely * other.likely / likelyKeys
            : Math.max(left.likely, other.likely);
    if (type == JoinType.LEFT || type == JoinType.FULL) {
      likely = Math.max(likely, left.likely);
      rows = Math.max(rows, left.rows);
      ceiling = right.isUnique() ? ceiling : ceiling + left.ceiling;
    }
    if (type == JoinType.RIGHT || type == JoinType.FULL) {
      likely = Math.max(likely, other.likely);
      rows = Math.max(rows, other.rows);
      ceiling += other.ceiling;
    }
    return left.withRows(rows, ceiling, likely);
  }

  /**
   * The size of the domain that both sides draw keys from. One side's count alone is a lower bound
   * on it. A composite key is taken to refer to the side with fewer combinations.
   */
  private static double sharedKeys(Side left, Side right) {
    double fewer = Math.min(left.distinctKeys(), right.distinctKeys());
    double ofOneKey = Math.max(keysLeft(left), keysLeft(right));
    return Math.max(1, Math.max(fewer, ofOneKey));
  }

  /**
   * The keys that a filter leaves may be the very ones that the other side uses: a year picked from
   * two centuries of dates is a year with sales.
   */
  private static double keysLeft(Side side) {
    double distinct = side.distinctOfOneKey();
    return Double.isFinite(distinct) ? Math.min(distinct, side.flow.rows) : 1;
  }

  /** A computed key comes from no one table, so the side's own rows stand in. */
  private static double keyTableRows(Side side) {
    return Double.isFinite(side.tableRows()) ? side.tableRows() : side.flow.rows;
  }
}
