package io.joinpilot.hive.table;

import java.util.Map;

/** What one data file holds. */
final class FileContents {
  final double rows;

  /** Average bytes in each row, by the table's name for the column. */
  private final Map<String, Double> widths;

  private final double otherWidth;

  FileContents(double rows, Map<String, Double> widths, double otherWidth) {
    this.rows = rows;
    this.widths = widths;
    this.otherWidth = otherWidth;
  }

  double width(String column) {
    return widths.getOrDefault(column, otherWidth);
  }
}
