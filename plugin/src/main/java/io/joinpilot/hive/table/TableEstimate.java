package io.joinpilot.hive.table;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.joinpilot.estimate.Column;
import io.joinpilot.estimate.Estimate;
import io.joinpilot.estimate.InputEstimate;
import io.joinpilot.estimate.Rows;
import io.joinpilot.estimate.Types;
import io.joinpilot.estimate.Values;
import io.joinpilot.estimate.Width;
import io.joinpilot.join.Engine;
import io.joinpilot.join.StatsState;
import io.joinpilot.plan.Expr;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A scan's rows and columns, in the estimator's terms. */
public final class TableEstimate {
  /** A transaction's write id, a bucket and a row number. */
  private static final double ROW_ID_BYTES = 24;

  private final TableRead read;
  private final TableSize size;
  private final Map<String, String> types = new LinkedHashMap<>();
  private final List<String> partitionKeys = new ArrayList<>();
  private double rawBytes = Double.NaN;

  private TableEstimate(TableRead read, boolean checkFiles) {
    this.read = read;
    this.size = read.size(checkFiles);
    read.table.getAllCols().forEach(column -> types.put(column.getName(), column.getType()));
    read.table.getPartCols().forEach(column -> partitionKeys.add(column.getName()));
  }

  public static Estimate of(TableRead read, boolean checkFiles) {
    TableEstimate table = new TableEstimate(read, checkFiles);
    return new Estimate(table.size.rows, table::column);
  }

  /** The hash table of a whole table, with every column that its files hold. */
  public static double memory(TableRead read, Engine engine) {
    List<Expr> columns =
        read.table.getCols().stream()
            .map(c -> Expr.column(c.getName(), c.getType()))
            .collect(toList());
    return new InputEstimate(of(read, true), Collections.emptyList(), columns).memory(engine);
  }

  private Column column(String written) {
    String name = written.toLowerCase(Locale.ROOT);
    String type = types.get(name);
    if (type == null) {
      Width rowId = new Width(ROW_ID_BYTES, ROW_ID_BYTES, Rows.UNKNOWN, false);
      return name.equals("row__id")
          ? Column.ofTable("", "", Values.NONE, rowId, size.rows.likely)
          : Column.UNKNOWN;
    }
    String origin = read.alias + "." + name;
    if (partitionKeys.contains(name) && !read.table.isNonNative()) {
      return partitionColumn(origin, type, partitionKeys.indexOf(name));
    }
    // Nothing is known of a column once its table has changed.
    ColumnStats stats =
        size.state == StatsState.FRESH
            ? read.columnStats().getOrDefault(name, ColumnStats.NONE)
            : ColumnStats.NONE;
    Values values = type.startsWith("timestamp") ? stats.values.withoutRange() : stats.values;
    Width width = Types.fixedBytes(type) < 0 ? width(name, type, stats) : Width.GUESSED;
    return Column.ofTable(origin, type, values, width, size.rows.likely);
  }

  /** Only the type and the files bound it. Hive vouches for lengths that a table has outgrown. */
  private Width width(String column, String type, ColumnStats stats) {
    double max = Types.maxBytes(type);
    double rows = 0;
    double bytes = 0;
    boolean exact = size.allOpened;
    for (FileContents file : size.opened.values()) {
      exact &= file.widthsExact;
      rows += file.guessed ? 0 : file.rows;
      bytes += file.guessed ? 0 : file.rows * file.width(column);
    }
    double analyzed = stats.averageLength;
    if (rows > 0 || exact) {
      double average =
          Math.max(bytes / Math.max(1, rows), Double.isFinite(analyzed) && !exact ? analyzed : 0);
      return new Width(average, max, exact ? bytes : Rows.UNKNOWN, false);
    }
    if (Double.isFinite(analyzed)) {
      return new Width(analyzed, max, Rows.UNKNOWN, false);
    }
    // Parquet's rawDataSize can be far below even the compressed size.
    if (Double.isNaN(rawBytes)) {
      rawBytes = read.parts.stream().mapToDouble(PartitionStats::rawBytes).sum();
    }
    double share = Math.max(rawBytes, size.bytes) / size.rows.likely / Math.max(1, types.size());
    return new Width(
        Double.isFinite(share) ? share : Width.GUESSED.average, max, Rows.UNKNOWN, true);
  }

  /** Its values are in the names of the partitions that are read. */
  private Column partitionColumn(String origin, String type, int key) {
    Set<String> texts =
        read.partitions().stream().map(p -> p.getValues().get(key)).collect(toSet());
    boolean hasNulls = texts.remove(PartitionStats.NULL_VALUE);
    DoubleSummaryStatistics range =
        texts.stream().mapToDouble(text -> Types.position(text, type)).summaryStatistics();
    IntSummaryStatistics bytes =
        texts.stream()
            .mapToInt(text -> text.getBytes(StandardCharsets.UTF_8).length)
            .summaryStatistics();
    Values values =
        Values.NONE
            .withDistinct(texts.size())
            .withNullShare(hasNulls ? 1.0 / (texts.size() + 1) : 0);
    return Column.ofTable(
        origin,
        type,
        Double.isFinite(range.getMax() - range.getMin())
            ? values.between(range.getMin(), range.getMax())
            : values,
        new Width(bytes.getAverage(), Math.max(0, bytes.getMax()), Rows.UNKNOWN, false),
        size.rows.likely);
  }
}
