package io.joinpilot.estimate;

/** What is known of one column of a node's rows. Immutable. */
public final class Column {
  public static final Column UNKNOWN = computed(Values.NONE, Width.GUESSED);

  /** The table column that it comes from, as {@code alias.name}; empty if there is no one such. */
  public final String origin;

  public final String originType;

  /**
   * Distinct values are those of the whole table, less only what filters on this column removed.
   */
  public final Values values;

  public final Width width;

  /** Rows of the table that it comes from. */
  final double tableRows;

  /** Whether it is an integer or a decimal cast to a floating-point type. */
  public final boolean neverNan;

  private Column(
      String origin,
      String originType,
      Values values,
      Width width,
      double tableRows,
      boolean neverNan) {
    this.origin = origin;
    this.originType = originType;
    this.values = values;
    this.width = width;
    this.tableRows = tableRows;
    this.neverNan = neverNan;
  }

  public static Column ofTable(
      String origin, String type, Values values, Width width, double tableRows) {
    return new Column(origin, type, values, width, tableRows, false);
  }

  static Column computed(Values values, Width width) {
    return new Column("", "", values, width, Rows.UNKNOWN, false);
  }

  /** A function of this column alone. */
  Column derived(Values newValues, Width newWidth, boolean isNeverNan) {
    return new Column(origin, originType, newValues, newWidth, tableRows, isNeverNan);
  }

  Column with(Values newValues) {
    return derived(newValues, width, neverNan);
  }

  Column with(Width newWidth) {
    return derived(values, newWidth, neverNan);
  }

  /** The same column of two branches of a union. */
  Column union(Column other) {
    Width both =
        new Width(
            Math.max(width.average, other.width.average),
            Math.max(width.max, other.width.max),
            width.maxTotal + other.width.maxTotal,
            width.guessed || other.width.guessed);
    return new Column(
        origin,
        originType,
        values.union(other.values),
        both,
        tableRows + other.tableRows,
        neverNan && other.neverNan);
  }
}
