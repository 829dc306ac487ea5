package io.joinpilot.hive.table;

import io.joinpilot.cache.Recent;
import io.joinpilot.hive.compat.HiveApi;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;

/** Column statistics, asked of the metastore again when a table's parameters change. */
final class ColumnStatsCache {
  private static final int PARTITIONS_ASKED = 100;
  private static final Recent<List<Object>, Map<String, ColumnStats>> FETCHED =
      new Recent<>(1_000, TimeUnit.MINUTES.toNanos(1));

  private ColumnStatsCache() {}

  /** Those of the columns whose statistics Hive calls accurate. */
  static Map<String, ColumnStats> of(
      Table table, List<PartitionStats> parts, List<String> columns) {
    List<PartitionStats> asked = FileCheck.spread(parts, PARTITIONS_ASKED);
    List<String> names = asked.stream().map(part -> part.name.get()).collect(Collectors.toList());
    long version = 0;
    for (PartitionStats part : asked) {
      version = 31 * version + part.parameters.hashCode();
    }
    List<Object> key =
        Arrays.asList(
            table.getDbName(), table.getTableName(), columns, names, parts.size(), version);
    Optional<Map<String, ColumnStats>> known = FETCHED.get(key);
    if (known.isPresent()) {
      return known.get();
    }
    Map<String, ColumnStats> stats = new HashMap<>();
    double rows = asked.stream().mapToDouble(PartitionStats::rows).sum();
    for (ColumnStatisticsObj column : fetch(table, asked, names, columns)) {
      ColumnStats figures = ColumnStats.of(column.getStatsData(), rows);
      stats.put(column.getColName(), figures.over(asked.size(), parts.size()));
    }
    FETCHED.put(key, stats);
    return stats;
  }

  private static List<ColumnStatisticsObj> fetch(
      Table table, List<PartitionStats> parts, List<String> partitionNames, List<String> columns) {
    Set<String> vouched = new LinkedHashSet<>(columns);
    parts.stream().map(PartitionStats::analyzedColumns).forEach(vouched::retainAll);
    List<String> accurate = new ArrayList<>(vouched);
    if (accurate.isEmpty() || parts.isEmpty()) {
      return Collections.emptyList();
    }
    try {
      Hive hive = Hive.get();
      String database = table.getDbName();
      return table.isPartitioned()
          ? HiveApi.columnStats(hive, database, table.getTableName(), accurate, partitionNames)
          : HiveApi.columnStats(hive, database, table.getTableName(), accurate);
    } catch (HiveException e) {
      throw new IllegalStateException(e);
    }
  }
}
