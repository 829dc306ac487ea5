package io.joinpilot.hive.table;

import io.joinpilot.join.StatsState;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/** How much of a table is read. An unknown figure is infinity. */
public final class TableSize {
  static final TableSize UNKNOWN = unknown(StatsState.MISSING);

  public final double rows;
  public final double bytes;
  public final StatsState state;

  /** Some of the files, if they were listed. */
  final List<FileStatus> sample;

  TableSize(double rows, double bytes, StatsState state, List<FileStatus> sample) {
    this.rows = rows;
    this.bytes = bytes;
    this.state = state;
    this.sample = sample;
  }

  /** A figure as users see it: whole, or null if it is unknown. */
  public static @Nullable Long orNull(double figure) {
    return Double.isFinite(figure) ? Long.valueOf(Math.round(figure)) : null;
  }

  static TableSize unknown(StatsState state) {
    return new TableSize(
        Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY, state, Collections.emptyList());
  }

  /** The metastore's word, unchecked. */
  static TableSize claimed(List<PartitionStats> slices) {
    double rows = 0;
    double bytes = 0;
    StatsState state = StatsState.FRESH;
    for (PartitionStats slice : slices) {
      StatsState claimed = slice.claimedState();
      rows += claimed == StatsState.FRESH ? slice.rows() : Double.POSITIVE_INFINITY;
      bytes += slice.bytes();
      state = state.worst(claimed);
    }
    return new TableSize(rows, bytes, state, Collections.emptyList());
  }
}
