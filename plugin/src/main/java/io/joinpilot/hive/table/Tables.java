package io.joinpilot.hive.table;

import io.joinpilot.hive.compat.Operators;
import io.joinpilot.lookup.TimeLimit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.metadata.Partition;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** The table scans of one statement, which share one allowance of time for looking at files. */
public final class Tables {
  private final LookUps lookUps;
  private final Function<String, CteSources> ctes;
  private final Map<String, CteSources> ctesRead = new HashMap<>();
  private final IdentityHashMap<TableScanDesc, TableRead> reads = new IdentityHashMap<>();
  private Collection<ReadEntity> entities = Collections.emptyList();
  private @Nullable Map<Path, Partition> partitionsByPath;
  private boolean together;

  public Tables(Configuration conf, TimeLimit limit, UserGroupInformation user) {
    this(conf, limit, user, name -> new CteSources(Collections.emptyList(), false, false));
  }

  /** {@code ctes} looks up a materialized CTE by its name. */
  public Tables(
      Configuration conf,
      TimeLimit limit,
      UserGroupInformation user,
      Function<String, CteSources> ctes) {
    this.lookUps = new LookUps(conf, limit, user);
    this.ctes = ctes;
  }

  /** Every scan is likely to be sized, so their files are best checked side by side. */
  public void checkTogether() {
    together = true;
  }

  /** Begins to check the files of the scans read so far, while planning goes on. */
  public void beginChecks() {
    lookUps.begin();
  }

  /** A finished plan names its partitions by path alone; these entities have their statistics. */
  public void use(Collection<ReadEntity> statementInputs) {
    entities = statementInputs;
  }

  /** Empty for the scan of an earlier stage's output. */
  public Optional<TableRead> read(
      @Nullable TableScanDesc scan, Function<Table, List<PartitionStats>> partitions) {
    if (scan == null) {
      return Optional.empty();
    }
    return tableOf(scan)
        .map(
            table ->
                reads.computeIfAbsent(
                    scan,
                    key ->
                        read(
                            table,
                            String.valueOf(scan.getAlias()).toLowerCase(Locale.ROOT),
                            Operators.copy(scan.getNeededColumns()),
                            partitions)));
  }

  public TableRead read(
      Table table,
      String alias,
      List<String> columns,
      Function<Table, List<PartitionStats>> partitions) {
    List<PartitionStats> parts =
        table.isPartitioned() && !table.isNonNative()
            ? partitions.apply(table)
            : Collections.singletonList(PartitionStats.of(table, table.getParameters()));
    Optional<CteSources> cte =
        table.isMaterializedTable()
            ? Optional.of(ctesRead.computeIfAbsent(table.getTableName(), ctes))
            : Optional.empty();
    TableFiles files = new TableFiles(table, parts, lookUps);
    TableRead read = new TableRead(table, alias, columns, parts, cte, files);
    if (together) {
      read.expectCheck();
    }
    return read;
  }

  public static List<PartitionStats> stats(Collection<Partition> partitions) {
    List<PartitionStats> parts = new ArrayList<>();
    partitions.forEach(partition -> parts.add(PartitionStats.of(partition)));
    return parts;
  }

  public Set<Partition> partitionsAt(Collection<Path> paths) {
    return paths.stream()
        .map(partitionsByPath()::get)
        .filter(Objects::nonNull)
        .collect(Collectors.toSet());
  }

  private Map<Path, Partition> partitionsByPath() {
    if (partitionsByPath == null) {
      partitionsByPath = new HashMap<>();
      for (ReadEntity entity : entities) {
        if (entity.getPartition() != null) {
          partitionsByPath.put(entity.getPartition().getDataLocation(), entity.getPartition());
        }
      }
    }
    return partitionsByPath;
  }

  public List<PartitionStats> statsAt(Table table, Collection<Path> paths) {
    List<PartitionStats> parts = new ArrayList<>();
    for (Path path : paths) {
      Partition partition = partitionsByPath().get(path);
      if (partition != null) {
        parts.add(PartitionStats.of(partition));
      } else if (!"nullscan".equals(path.toUri().getScheme())) {
        parts.add(PartitionStats.at(table, path));
      }
    }
    return parts;
  }

  /** Hive 3.1 drops the table from a scan that it copies, and keeps only its name. */
  private Optional<Table> tableOf(TableScanDesc scan) {
    if (scan.getTableMetadata() != null || scan.getTableName() == null) {
      return Optional.ofNullable(scan.getTableMetadata());
    }
    return entities.stream()
        .map(ReadEntity::getTable)
        .filter(table -> table != null && table.getTableName().equals(scan.getTableName()))
        .filter(table -> table.getDbName().equals(scan.getDatabaseName()))
        .findFirst();
  }
}
