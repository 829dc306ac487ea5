package io.joinpilot.join;

/** How far the metastore's statistics can be trusted, best first. An empty table is fresh. */
public enum StatsState {
  FRESH,
  STALE,
  MISSING;

  public StatsState worst(StatsState other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
