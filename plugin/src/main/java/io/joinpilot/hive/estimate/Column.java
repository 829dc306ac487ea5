package io.joinpilot.hive.estimate;

import io.joinpilot.hive.table.ColumnStats;
import java.util.function.DoubleSupplier;

/** What is known of the values in one column of an operator's output. */
public final class Column {
  static final Column UNKNOWN = computed(ColumnStats.NONE, () -> Double.POSITIVE_INFINITY);

  /** The table column that it comes from, as {@code alias.name}; empty if there is no one such. */
  public final String origin;

  public final String originType;

  /**
   * Distinct values are those of the whole table, less only what filters on this column removed.
   */
  public final ColumnStats stats;

  /** Rows of the table that it comes from. */
  final double tableRows;

  /** Average bytes, for a type that does not fix them. On demand, as it may open files. */
  final DoubleSupplier width;

  /** Whether it is an integer or a decimal cast to a floating-point type, and so never NaN. */
  public final boolean castFromExact;

  Column(
      String origin,
      String originType,
      ColumnStats stats,
      double tableRows,
      DoubleSupplier width,
      boolean castFromExact) {
    this.castFromExact = castFromExact;
    this.origin = origin;
    this.originType = originType;
    this.stats = stats;
    this.tableRows = tableRows;
    this.width = width;
  }

  static Column computed(ColumnStats stats, DoubleSupplier width) {
    return new Column("", "", stats, Double.POSITIVE_INFINITY, width, false);
  }

  Column with(ColumnStats other) {
    return new Column(origin, originType, other, tableRows, width, castFromExact);
  }

  /** The same column of two branches of a union. */
  Column union(Column other) {
    return new Column(
        origin,
        originType,
        stats.union(other.stats),
        tableRows + other.tableRows,
        () -> Math.max(width.getAsDouble(), other.width.getAsDouble()),
        castFromExact && other.castFromExact);
  }
}
