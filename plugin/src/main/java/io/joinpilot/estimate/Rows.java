package io.joinpilot.estimate;

import io.joinpilot.join.SizedBy;

/** A number of rows: the likely one, and one that cannot be exceeded. Unknown is infinity. */
public final class Rows {
  public static final double UNKNOWN = Double.POSITIVE_INFINITY;
  public static final Rows UNSIZED = new Rows(UNKNOWN, UNKNOWN, SizedBy.GUESS);

  public final double likely;
  public final double max;
  public final SizedBy source;

  public Rows(double likely, double max, SizedBy source) {
    this.max = Double.isNaN(max) ? UNKNOWN : max;
    this.likely = Math.min(Double.isNaN(likely) ? UNKNOWN : likely, this.max);
    this.source = source;
  }

  public Rows plus(Rows other) {
    return new Rows(likely + other.likely, max + other.max, source.weakest(other.source));
  }

  /** Nothing times an unknown figure is nothing. */
  static double times(double one, double other) {
    return one == 0 || other == 0 ? 0 : one * other;
  }
}
