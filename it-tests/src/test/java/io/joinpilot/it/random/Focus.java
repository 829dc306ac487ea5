package io.joinpilot.it.random;

import java.util.Locale;

/**
 * A shape that some seeds are sure to have, as chance alone would seldom give it with the rule that
 * it needs.
 */
enum Focus {
  NONE,
  /** A partitioned table, joined on its partition column, and a filter. */
  PARTITIONS,
  /** Inner joins, and a filter, which on Tez is a runtime filter. */
  INNER,
  /** FULL OUTER joins that are spread. */
  FULL;

  /** Each comes on both engines. -Djoins.focus gives every seed the same. */
  static Focus of(long seed) {
    String given = System.getProperty("joins.focus");
    if (given != null) {
      return valueOf(given.toUpperCase(Locale.ROOT));
    }
    return switch ((int) (seed % 20)) {
      case 3, 6, 9, 13, 19 -> PARTITIONS;
      case 4, 8, 10, 11, 15, 17 -> FULL;
      case 1, 2, 12 -> INNER;
      default -> NONE;
    };
  }
}
