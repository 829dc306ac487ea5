package io.joinpilot.hive.table;

import static java.util.stream.Collectors.toList;

import io.joinpilot.join.StatsState;
import io.joinpilot.join.TableFacts;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.metadata.Partition;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One scan of a table: its partitions and columns, as the metastore and the files describe them.
 */
public final class TableRead implements TableFacts {
  private static final Logger LOG = LoggerFactory.getLogger(TableRead.class);

  /** The length that a file name may have, which is what a partition's value is kept in. */
  private static final double PARTITION_VALUE_BYTES = 64;

  public final Table table;
  public final String alias;
  public final List<String> columns;

  private final List<PartitionStats> slices;
  private final Configuration conf;
  private final TimeLimit timeLimit;
  private final Map<String, Double> widthsInFiles = new HashMap<>();
  private @Nullable TableSize claimed;
  private @Nullable TableSize measured;
  private @Nullable Map<String, ColumnStats> columnStats;
  private @Nullable String lookupProblem;

  TableRead(
      Table table,
      String alias,
      List<String> columns,
      List<PartitionStats> slices,
      Configuration conf,
      TimeLimit timeLimit) {
    this.table = table;
    this.alias = alias;
    this.columns = columns;
    this.slices = slices;
    this.conf = conf;
    this.timeLimit = timeLimit;
  }

  @Override
  public String name() {
    return (table.getDbName() + "." + table.getTableName()).toLowerCase(Locale.ROOT);
  }

  @Override
  public String format() {
    String reader =
        table.isNonNative()
            ? table.getProperty("storage_handler")
            : String.valueOf(table.getTTable().getSd().getInputFormat());
    return reader
        .substring(reader.lastIndexOf('.') + 1)
        .toLowerCase(Locale.ROOT)
        .replaceAll("^(mapred|hive)|(container)?(inputformat|storagehandler)$", "");
  }

  @Override
  public Map<String, String> properties() {
    return table.getParameters();
  }

  /**
   * A materialized CTE has no files until the statement runs, and a storage handler none at all.
   */
  public boolean canBeAnalyzed() {
    return !table.isNonNative() && !table.isMaterializedTable();
  }

  /** None for a table that is not partitioned. */
  public List<Partition> partitions() {
    return slices.stream().map(slice -> slice.partition).filter(Objects::nonNull).collect(toList());
  }

  public List<Path> folders() {
    return slices.stream()
        .map(slice -> slice.location.get())
        .filter(Objects::nonNull)
        .collect(toList());
  }

  public boolean filesChecked() {
    return measured != null;
  }

  public boolean hasColumnStats() {
    return columns.stream().anyMatch(column -> !Double.isNaN(stats(column, true).nullShare));
  }

  /**
   * The size of what is read.
   *
   * @param look whether to check the files; without it, the metastore's word stands unless they
   *     have been checked already
   */
  public TableSize size(boolean look) {
    if (!canBeAnalyzed()) {
      return TableSize.UNKNOWN;
    }
    if (claimed == null) {
      claimed = TableSize.claimed(slices);
    }
    if (look && measured == null) {
      FileCheck survey = new FileCheck(conf, shapes(), AcidUtils.isTransactionalTable(table));
      measured = lookUp(() -> survey.measure(slices)).orElse(TableSize.unknown(claimed.state));
    }
    return measured == null ? claimed : measured;
  }

  /** Nothing is known of a column once its table has changed. */
  public ColumnStats stats(String column, boolean look) {
    if (size(look).state != StatsState.FRESH) {
      return ColumnStats.NONE;
    }
    if (columnStats == null) {
      columnStats = ColumnStatsCache.of(table, slices, columns);
    }
    return columnStats.getOrDefault(column, ColumnStats.NONE);
  }

  /** Average bytes of a column whose type does not fix them. */
  public double width(String column, boolean look) {
    if (table.isPartitionKey(column)) {
      return PARTITION_VALUE_BYTES;
    }
    TableSize size = size(look);
    double analyzed = stats(column, look).averageLength;
    if (Double.isFinite(analyzed) || Double.isInfinite(size.rows)) {
      return analyzed;
    }
    if (measured == null) {
      // Parquet's rawDataSize can be far below even the compressed size.
      double raw = slices.stream().mapToDouble(PartitionStats::rawBytes).sum();
      return Math.max(raw, size.bytes) / Math.max(1, size.rows);
    }
    FileReaders shapes = shapes();
    return widthsInFiles.computeIfAbsent(
        column,
        key -> lookUp(() -> widest(shapes, size.sample, column)).orElse(Double.POSITIVE_INFINITY));
  }

  /** Why the files could not be checked, if they could not. */
  public Optional<String> lookupProblem() {
    return Optional.ofNullable(lookupProblem);
  }

  private static double widest(FileReaders shapes, List<FileStatus> files, String column)
      throws IOException {
    double widest = 0;
    for (FileStatus file : files) {
      widest = Math.max(widest, shapes.of(file).width(column));
    }
    return widest;
  }

  private FileReaders shapes() {
    return new FileReaders(conf, table, format());
  }

  private <T> Optional<T> lookUp(PrivilegedExceptionAction<T> work) {
    try {
      return Optional.of(timeLimit.run(UserGroupInformation.getCurrentUser(), work));
    } catch (IOException e) {
      LOG.warn("JoinPilot could not check the files of {}", name(), e);
      lookupProblem = "the files of " + name() + " could not be checked in time, or at all";
      return Optional.empty();
    }
  }
}
