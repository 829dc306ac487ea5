package io.joinpilot.hive.table;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.join.SizedBy;
import io.joinpilot.join.TableFacts;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.ql.metadata.Partition;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.jspecify.annotations.Nullable;

/**
 * One scan of a table: its partitions and columns, as the metastore and the files describe them.
 */
public final class TableRead implements TableFacts {
  public final Table table;
  public final String alias;
  public final List<String> columns;

  final List<PartitionStats> parts;

  /** For a materialized CTE, the tables whose figures its own give away. */
  final List<Table> sizedFrom;

  /** For a table that has no files of its own to check. */
  private final Optional<TableSize> given;

  private final String name;
  private final boolean joinsTables;
  private final TableFiles files;
  private @Nullable TableSize claimed;
  private @Nullable Map<String, ColumnStats> columnStats;

  TableRead(
      Table table,
      String alias,
      List<String> columns,
      List<PartitionStats> parts,
      Optional<CteSources> cte,
      TableFiles files) {
    this.table = table;
    this.name = nameOf(table);
    this.joinsTables = cte.filter(sources -> sources.joins).isPresent();
    this.alias = alias;
    this.columns = columns;
    this.parts = parts;
    this.given = cte.isPresent() ? cte.map(CteSources::guess) : TableSize.withoutFiles(table);
    this.sizedFrom = cte.map(sources -> sources.tables).orElse(Collections.emptyList());
    this.files = files;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<String> namesRead() {
    return Stream.concat(Stream.of(name), sizedFrom.stream().map(TableRead::nameOf))
        .distinct()
        .collect(toList());
  }

  /** Its own name and, for a materialized CTE whose rows come from one table, that table's. */
  public List<String> ownNames() {
    return joinsTables || namesRead().size() > 2 ? Collections.singletonList(name) : namesRead();
  }

  private static String nameOf(Table table) {
    return (table.getDbName() + "." + table.getTableName()).toLowerCase(Locale.ROOT);
  }

  @Override
  public String format() {
    return DataFile.formatOf(
        table.isNonNative()
            ? table.getProperty("storage_handler")
            : table.getSd().getInputFormat());
  }

  /** A partition keeps the format that its table had when it was written. */
  public boolean hasFilesOf(String format) {
    return parts.stream()
        .anyMatch(part -> DataFile.formatOf(part.storage.getInputFormat()).equals(format));
  }

  @Override
  public Map<String, String> properties() {
    return table.getParameters();
  }

  public boolean canBeAnalyzed() {
    return !given.isPresent();
  }

  /** None for a table that is not partitioned. */
  public List<Partition> partitions() {
    return parts.stream().map(part -> part.partition).filter(Objects::nonNull).collect(toList());
  }

  public List<Path> folders() {
    return parts.stream()
        .map(part -> part.location.get())
        .filter(Objects::nonNull)
        .collect(toList());
  }

  public boolean readsSamePartitions(TableRead other) {
    return name.equals(other.name) && partitionValues().equals(other.partitionValues());
  }

  private Set<List<String>> partitionValues() {
    return partitions().stream().map(Partition::getValues).collect(toSet());
  }

  /** Whether {@link #size} can check the files at no further cost. */
  public boolean filesChecked() {
    return given.isPresent() || files.wereAskedFor();
  }

  public boolean hasColumnStats() {
    return !columnStats().isEmpty();
  }

  /**
   * If the files are not to be checked, or cannot be, an earlier check or the metastore's word
   * stands.
   */
  public TableSize size(boolean checkFiles) {
    if (claimed == null) {
      claimed = given.orElseGet(() -> files.lastDoubt().orElseGet(() -> TableSize.claimed(parts)));
    }
    return checkFiles && !given.isPresent() ? files.size().orElse(claimed) : claimed;
  }

  /** Has the files checked in the background, together with the next that are asked for. */
  public void expectCheck() {
    if (!given.isPresent()) {
      files.lookUps.expect(files);
    }
  }

  /** Also by a check that ended after the plan was made. */
  public TableSize latestSize() {
    return given.isPresent() ? given.get() : files.latestSize().orElseGet(() -> size(false));
  }

  public OptionalDouble sampledShare(List<ExprNodeDesc> passed, List<ExprNodeDesc> conditions) {
    return given.isPresent() ? OptionalDouble.empty() : files.sampledShare(passed, conditions);
  }

  /** Of the rows that pass the conditions. */
  public Optional<KeyLookUp> keys(
      List<ExprNodeDesc> keys, boolean[] nullSafe, List<ExprNodeDesc> conditions) {
    return given.isPresent() ? Optional.empty() : KeyLookUp.of(files, keys, nullSafe, conditions);
  }

  /** Why the files could not be checked, if they could not. */
  public Optional<String> lookupProblem() {
    return files.wereAskedFor() && !files.size().isPresent()
        ? Optional.of(
            "the files of "
                + name()
                + (files.wereLate()
                    ? " were not checked within joinpilot.lookup.timeout"
                    : " could not be checked"))
        : Optional.empty();
  }

  Map<String, ColumnStats> columnStats() {
    if (columnStats == null) {
      columnStats = new HashMap<>();
      if (!given.isPresent()) {
        columnStats = ColumnStatsCache.of(table, parts, columns);
      } else if (given.get().rows.source == SizedBy.HANDLER) {
        for (ColumnStatisticsObj column : HiveApi.handlersColumnStats(table, columns)) {
          columnStats.put(
              column.getColName(), ColumnStats.of(column.getStatsData(), given.get().rows.likely));
        }
      }
    }
    return columnStats;
  }
}
