package io.joinpilot.estimate;

/** The bytes of a column whose type does not fix them. A bound that is unknown is infinity. */
public final class Width {
  private static final double USUAL_BYTES = 32;

  /** For a value that nothing is known of. */
  public static final Width GUESSED = new Width(USUAL_BYTES, Rows.UNKNOWN, Rows.UNKNOWN, true);

  /** Over all rows, the NULLs among them. */
  public final double average;

  /** Of one value. */
  final double max;

  /** Of all rows together. */
  final double maxTotal;

  final boolean guessed;

  public Width(double average, double max, double maxTotal, boolean guessed) {
    this.max = Math.min(max, maxTotal);
    this.average = Math.min(average, this.max);
    this.maxTotal = maxTotal;
    this.guessed = guessed;
  }

  static Width exactly(double bytes) {
    return new Width(bytes, bytes, Rows.UNKNOWN, false);
  }

  /** After a step that may put out a row more than once. */
  Width repeated() {
    return new Width(average, max, Rows.UNKNOWN, guessed);
  }

  Width withAverage(double bytes) {
    return new Width(bytes, max, maxTotal, guessed);
  }

  double maxOver(double rows) {
    return Math.min(maxTotal, Rows.times(rows, max));
  }
}
