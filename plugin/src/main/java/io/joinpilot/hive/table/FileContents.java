package io.joinpilot.hive.table;

import java.util.Collections;
import java.util.Map;

/** What one data file holds, and how sure that is. */
final class FileContents {
  final double rows;
  final boolean rowsExact;
  final boolean widthsExact;

  /** Whether the figures rest on nothing but the file's length. */
  final boolean guessed;

  /** Average bytes in each row, by the table's name for the column. */
  private final Map<String, Double> widths;

  private final double otherWidth;

  private FileContents(
      double rows,
      Map<String, Double> widths,
      double otherWidth,
      boolean rowsExact,
      boolean widthsExact,
      boolean guessed) {
    this.rows = rows;
    this.widths = widths;
    this.otherWidth = otherWidth;
    this.rowsExact = rowsExact;
    this.widthsExact = widthsExact;
    this.guessed = guessed;
  }

  static FileContents counted(
      double rows, Map<String, Double> widths, double otherWidth, boolean widthsExact) {
    return new FileContents(rows, widths, otherWidth, true, widthsExact, false);
  }

  static FileContents sampled(double rows, Map<String, Double> widths, double otherWidth) {
    return new FileContents(rows, widths, otherWidth, false, false, false);
  }

  static FileContents guessed(double rows, double width) {
    return new FileContents(rows, Collections.emptyMap(), width, false, false, true);
  }

  double width(String column) {
    return widths.getOrDefault(column, otherWidth);
  }
}
