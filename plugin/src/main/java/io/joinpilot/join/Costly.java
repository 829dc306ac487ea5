package io.joinpilot.join;

/** From where on a join is worth a warning, a row of the report, and a rule. */
public final class Costly {
  /** A nested loop of some seconds. */
  public static final double MANY_PAIRS = 20_000_000;

  /** Trying a pair takes about a tenth of what finding a row's matches in an index does. */
  private static final double PAIRS_FOR_A_ROW = 20;

  // A result of this many rows, and this many times its largest input, is seldom meant.
  private static final double MANY_ROWS = 10_000_000;
  private static final double HIGH_FAN_OUT = 20;

  private Costly() {}

  /** For a join whose inputs have {@code rows} together. */
  public static boolean isNestedLoop(double pairs, double rows, double leastPairs) {
    return Double.isFinite(pairs) && pairs >= Math.max(leastPairs, PAIRS_FOR_A_ROW * rows);
  }

  public static boolean multipliesRows(double outputRows, double fanOut) {
    return outputRows >= MANY_ROWS && fanOut >= HIGH_FAN_OUT;
  }
}
