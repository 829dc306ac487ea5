package io.joinpilot.hive.table;

import io.joinpilot.estimate.Rows;
import io.joinpilot.join.SizedBy;
import io.joinpilot.join.StatsState;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.ql.metadata.Table;

/**
 * What the query of a materialized CTE reads. Hive plans it apart, and its result has no files yet.
 */
public final class CteSources {
  /** An aggregate is guessed to have this many groups for the square root of its rows. */
  private static final double GROUPS = 100;

  final List<Table> tables;
  final boolean joins;
  private final boolean aggregates;

  public CteSources(List<Table> tables, boolean joins, boolean aggregates) {
    this.joins = joins;
    this.tables = tables;
    this.aggregates = aggregates;
  }

  /** As many rows as its largest table has. */
  TableSize guess() {
    double rows = tables.isEmpty() ? Rows.UNKNOWN : 0;
    double bytes = rows;
    for (Table table : tables) {
      TableSize size =
          TableSize.withoutFiles(table)
              .orElseGet(
                  () ->
                      TableSize.claimed(
                          Collections.singletonList(
                              PartitionStats.of(table, table.getParameters()))));
      rows = Math.max(rows, size.rows.likely);
      bytes += size.bytes;
    }
    double likely = aggregates ? Math.min(rows, GROUPS * Math.sqrt(rows)) : rows;
    return new TableSize(new Rows(likely, Rows.UNKNOWN, SizedBy.GUESS), bytes, StatsState.MISSING);
  }
}
