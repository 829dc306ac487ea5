package io.joinpilot.estimate;

/** How a column's values are spread. Unknown is infinity, or NaN for the share of NULLs. */
public final class Values {
  public static final Values NONE =
      new Values(Rows.UNKNOWN, Double.NaN, -Rows.UNKNOWN, Rows.UNKNOWN);

  public final double distinct;
  public final double nullShare;

  /** A date or a timestamp counts as its days since 1970. */
  public final double min;

  public final double max;

  public Values(double distinct, double nullShare, double min, double max) {
    this.distinct = Math.max(1, distinct);
    this.nullShare = nullShare;
    this.min = min;
    this.max = max;
  }

  public Values withDistinct(double count) {
    return new Values(count, nullShare, min, max);
  }

  public Values withNullShare(double share) {
    return new Values(distinct, share, min, max);
  }

  public Values between(double one, double other) {
    return new Values(distinct, nullShare, Math.min(one, other), Math.max(one, other));
  }

  public Values withoutRange() {
    return between(-Rows.UNKNOWN, Rows.UNKNOWN);
  }

  boolean hasRange() {
    return Double.isFinite(max - min);
  }

  /** Most often the branches of a union draw on the same values. */
  Values union(Values other) {
    return new Values(
        Math.max(distinct, other.distinct),
        Math.max(nullShare, other.nullShare),
        Math.min(min, other.min),
        Math.max(max, other.max));
  }
}
