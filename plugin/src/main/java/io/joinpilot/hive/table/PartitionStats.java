package io.joinpilot.hive.table;

import io.joinpilot.join.StatsState;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.metadata.Partition;
import org.jspecify.annotations.Nullable;

/** A partition, or a table that has none, with what the metastore claims of it. */
public final class PartitionStats {
  static final String ACCURATE = "COLUMN_STATS_ACCURATE";

  final Supplier<String> name;
  final Supplier<Path> location;
  final Map<String, String> parameters;

  final @Nullable Partition partition;

  PartitionStats(Supplier<String> name, Supplier<Path> location, Map<String, String> parameters) {
    this(name, location, parameters, null);
  }

  PartitionStats(
      Supplier<String> name,
      Supplier<Path> location,
      Map<String, String> parameters,
      @Nullable Partition partition) {
    this.partition = partition;
    this.name = name;
    this.location = location;
    this.parameters = parameters;
  }

  double rows() {
    return figure("numRows");
  }

  double bytes() {
    return figure("totalSize");
  }

  double rawBytes() {
    return figure("rawDataSize");
  }

  /** Parsing the flag's JSON would show in the compile time of a table of many partitions. */
  StatsState claimedState() {
    String flag = parameters.getOrDefault(ACCURATE, "");
    boolean vouched = flag.contains("\"BASIC_STATS\":\"true\"") || flag.equalsIgnoreCase("true");
    if (Double.isInfinite(rows())) {
      return StatsState.MISSING;
    }
    // A new table starts with zero rows, which LOAD DATA leaves standing: nothing was ever counted.
    return vouched ? StatsState.FRESH : rows() > 0 ? StatsState.STALE : StatsState.MISSING;
  }

  private double figure(String key) {
    String text = parameters.get(key);
    try {
      long value = text == null ? -1 : Long.parseLong(text.trim());
      return value < 0 ? Double.POSITIVE_INFINITY : (double) value;
    } catch (NumberFormatException e) {
      return Double.POSITIVE_INFINITY;
    }
  }
}
