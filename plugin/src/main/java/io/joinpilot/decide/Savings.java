package io.joinpilot.decide;

/** What the rewrites would take off the costs of one join. */
public interface Savings {
  Savings NONE = new Savings() {};

  /**
   * A shuffle's cost as a multiple of an even one's, if its slowest task takes {@code wait} times
   * as long.
   */
  default double skewedCost(double wait) {
    return wait;
  }

  /** In seconds. */
  default double ifShuffled() {
    return 0;
  }

  /** In seconds. */
  default double ifHashed(Candidate hashed) {
    return 0;
  }
}
