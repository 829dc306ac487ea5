package io.joinpilot.udtf;

import io.joinpilot.hive.table.PartitionStats;
import io.joinpilot.hive.table.TableEstimate;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.hive.table.TableSize;
import io.joinpilot.hive.table.Tables;
import io.joinpilot.join.Engine;
import io.joinpilot.join.StatsState;
import io.joinpilot.lifecycle.Compilation;
import io.joinpilot.lifecycle.Statement;
import io.joinpilot.rules.Globs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.jspecify.annotations.Nullable;

/** {@code joinpilot_stats}. */
@Description(
    name = "joinpilot_stats",
    value =
        "_FUNC_(glob) - For each table: what the rules see, and the ANALYZE statement that would"
            + " mend it",
    extended = "SELECT joinpilot_stats('sales.*')")
@UDFType(deterministic = false)
public final class StatsFunction extends TableFunction {
  private static final int MOST_TABLES = 1_000;

  @Override
  String[] columns() {
    return new String[] {
      "table_name string", "format string", "partition_count int", "row_count bigint",
      "size bigint", "memory bigint", "stats string", "analyze_statement string"
    };
  }

  @Override
  boolean waitsForFiles() {
    return true;
  }

  @Override
  int arity() {
    return 1;
  }

  @Override
  List<Object[]> compute(Compilation compilation, List<String> arguments) throws HiveException {
    Statement statement = compilation.statement;
    Catalog catalog = new Catalog(statement);
    Globs globs = Globs.ofTables(arguments.get(0));
    List<String> names = catalog.matching(globs::matches);
    if (globs.isEmpty() || names.size() > MOST_TABLES) {
      throw new HiveException(
          "it takes a table glob that matches at most " + MOST_TABLES + " tables");
    }
    Tables tables = new Tables(statement.conf, statement.timeLimit, statement.reader);
    tables.checkTogether();
    List<TableRead> reads = new ArrayList<>();
    for (String name : names) {
      Table table = Hive.get().getTable(name);
      if (!table.isView() && compilation.statement.access.maySee(table)) {
        List<PartitionStats> partitions =
            table.isPartitioned() && !table.isNonNative()
                ? Tables.stats(Hive.get().getAllPartitionsOf(table))
                : Collections.emptyList();
        reads.add(
            tables.read(
                table,
                name,
                Utilities.getColumnNamesFromFieldSchema(table.getCols()),
                t -> partitions));
      }
    }
    return reads.stream()
        .map(read -> describe(read, statement.engine()))
        .collect(Collectors.toList());
  }

  private static Object[] describe(TableRead read, Engine engine) {
    TableSize size = read.size(true);
    return row(
        read.name(),
        read.format(),
        read.table.isPartitioned() ? read.partitions().size() : null,
        TableSize.orNull(size.rows.likely),
        TableSize.orNull(size.bytes),
        TableSize.orNull(TableEstimate.memory(read, engine)),
        TableSize.stats(Collections.singletonList(size)),
        analyze(read, size));
  }

  /** FOR COLUMNS counts the rows too. */
  private static @Nullable String analyze(TableRead read, TableSize size) {
    boolean mended =
        size.state == StatsState.FRESH && (size.rows.likely == 0 || read.hasColumnStats());
    if (mended || !read.canBeAnalyzed()) {
      return null;
    }
    String keys =
        read.table.getPartCols().stream()
            .map(key -> quoted(key.getName()))
            .collect(Collectors.joining(", "));
    return "ANALYZE TABLE "
        + quoted(read.table.getDbName())
        + "."
        + quoted(read.table.getTableName())
        + (keys.isEmpty() ? "" : " PARTITION (" + keys + ")")
        + " COMPUTE STATISTICS FOR COLUMNS";
  }

  private static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
