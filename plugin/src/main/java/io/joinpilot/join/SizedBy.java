package io.joinpilot.join;

/** Where a size comes from, the most trustworthy first. */
public enum SizedBy {
  STATISTICS,
  FILES,
  HANDLER,
  HISTORY,
  SAMPLE,
  GUESS;

  public SizedBy weakest(SizedBy other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
