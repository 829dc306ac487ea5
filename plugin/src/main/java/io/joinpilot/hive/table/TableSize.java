package io.joinpilot.hive.table;

import io.joinpilot.estimate.Rows;
import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.join.SizedBy;
import io.joinpilot.join.StatsState;
import io.joinpilot.join.Words;
import io.joinpilot.log.PlanRecord;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How much of a table is read. An unknown figure is infinity. */
public final class TableSize {
  private static final Logger LOG = LoggerFactory.getLogger(TableSize.class);
  private static final double USUAL_ROW_BYTES_ON_DISK = 50;

  public final Rows rows;
  public final double bytes;
  public final StatsState state;

  /** False for the metastore's word alone. */
  public final boolean checked;

  /** The files that were looked into. */
  final Map<DataFile, FileContents> opened;

  /** The files of the partitions that were listed. */
  final List<DataFile> listed;

  /** Whether the opened ones are all of the files. */
  final boolean allOpened;

  TableSize(
      Rows rows,
      double bytes,
      StatsState state,
      Map<DataFile, FileContents> opened,
      List<DataFile> listed,
      boolean allOpened,
      boolean checked) {
    this.checked = checked;
    this.listed = listed;
    this.rows = rows;
    this.bytes = bytes;
    this.state = state;
    this.opened = opened;
    this.allOpened = allOpened;
  }

  TableSize(Rows rows, double bytes, StatsState state) {
    this(rows, bytes, state, Collections.emptyMap(), Collections.emptyList(), false, true);
  }

  public int listedFiles() {
    return listed.size();
  }

  /** The files may have changed since, so it has no bound. */
  TableSize asRemembered() {
    return new TableSize(new Rows(rows.likely, Rows.UNKNOWN, rows.source), bytes, state);
  }

  /** As the log and the console have it. Only the files can show that statistics are fresh. */
  public static String stats(List<TableSize> sizes) {
    StatsState worst =
        sizes.stream().map(size -> size.state).reduce(StatsState::worst).orElse(StatsState.MISSING);
    return worst == StatsState.FRESH && sizes.stream().anyMatch(size -> !size.checked)
        ? PlanRecord.Input.UNCHECKED
        : Words.of(worst);
  }

  /** A figure as users see it: whole, or null if it is unknown. */
  public static @Nullable Long orNull(double figure) {
    return Double.isFinite(figure) ? Long.valueOf(Math.round(figure)) : null;
  }

  /** The metastore's word. Unchecked, it is no bound. */
  static TableSize claimed(List<PartitionStats> partitions) {
    double rows = 0;
    double bytes = 0;
    StatsState state = StatsState.FRESH;
    for (PartitionStats partition : partitions) {
      StatsState claimed = partition.claimedState();
      double bySize = partition.bytes() / USUAL_ROW_BYTES_ON_DISK;
      rows +=
          claimed == StatsState.FRESH
              ? partition.rows()
              : Math.max(bySize, claimed == StatsState.STALE ? partition.rows() : 0);
      bytes += partition.bytes();
      state = state.worst(claimed);
    }
    SizedBy source = state == StatsState.FRESH ? SizedBy.STATISTICS : SizedBy.GUESS;
    return new TableSize(
        new Rows(rows, Rows.UNKNOWN, source),
        bytes,
        state,
        Collections.emptyMap(),
        Collections.emptyList(),
        false,
        false);
  }

  /** Empty for a table whose rows are in files of its own. */
  static Optional<TableSize> withoutFiles(Table table) {
    if (table.getDbName().equals("_dummy_database")) {
      // What Hive scans for a SELECT without FROM.
      return Optional.of(new TableSize(new Rows(1, 1, SizedBy.STATISTICS), 0, StatsState.FRESH));
    }
    return table.isNonNative() ? Optional.of(ofHandler(table)) : Optional.empty();
  }

  private static TableSize ofHandler(Table table) {
    try {
      PartitionStats given = PartitionStats.of(table, HiveApi.handlersFigures(table));
      if (Double.isFinite(given.rows())) {
        return new TableSize(
            new Rows(given.rows(), Rows.UNKNOWN, SizedBy.HANDLER), given.bytes(), StatsState.FRESH);
      }
    } catch (IllegalStateException e) {
      LOG.warn("JoinPilot got no figures from the storage handler of {}", table.getTableName(), e);
    }
    // The metastore does not see what others write there, and calls a new table empty.
    double counted = PartitionStats.of(table, table.getParameters()).rows();
    return new TableSize(
        counted > 0 ? new Rows(counted, Rows.UNKNOWN, SizedBy.GUESS) : Rows.UNSIZED,
        Rows.UNKNOWN,
        StatsState.MISSING);
  }
}
