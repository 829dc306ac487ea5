package io.joinpilot.it.random;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Conditions that Hive runs as a nested loop: ranges, overlaps, bands, and ORs. */
final class WildRanges {
  /** Columns that both engines put in the same order. */
  private static final List<List<String>> ORDERED =
      List.of(
          List.of("ti", "sm", "i", "bi", "id", "d64", "d128"),
          List.of("db", "fl"),
          List.of("dt", "ts"),
          List.of("s", "vc", "vc_shorter"),
          List.of("c", "c_longer"));

  private final Random random;
  private final String one;
  private final String other;
  private final List<String> family;

  WildRanges(Random random, String left, String right) {
    this.random = random;
    boolean swapped = random.nextInt(4) == 0;
    one = swapped ? right : left;
    other = swapped ? left : right;
    family = ORDERED.get(random.nextInt(ORDERED.size()));
  }

  String condition(Supplier<String> equality) {
    return switch (random.nextInt(6)) {
      case 0 -> "(%s OR %s)".formatted(equality.get(), equality.get());
      case 1 -> "(%s OR (%s))".formatted(equality.get(), range());
      case 2 -> "%s.bo = %s.bo AND %s".formatted(one, other, range());
      default -> range();
    };
  }

  private String range() {
    String point = column(one);
    String end = column(other);
    return switch (random.nextInt(5)) {
      case 0 -> "%s BETWEEN %s AND %s".formatted(point, column(other), end);
      case 1 -> "%1$s > %2$s AND %1$s <= %3$s".formatted(point, column(other), end);
      case 2 ->
          "%1$s >= %2$s AND (%3$s IS NULL OR %1$s < %3$s)".formatted(point, column(other), end);
      case 3 -> "%s <= %s AND %s >= %s".formatted(point, end, column(one), column(other));
      default -> "%s.id BETWEEN %s.id - 2 AND %2$s.id + 1".formatted(one, other);
    };
  }

  private String column(String alias) {
    return alias + "." + family.get(random.nextInt(family.size()));
  }
}
