package io.joinpilot.plan;

import java.util.List;

/** Reads a table, or some of its partitions. */
public final class ScanNode extends PlanNode {
  public final String table;

  /** The partitions stand for the literals that chose them, which Hive takes out of the filter. */
  public ScanNode(String alias, String table, List<String> partitions) {
    super(Signature.of(table).withAlias(alias).withLiteral(String.join(",", partitions)));
    this.table = table;
  }

  @Override
  public <T> T accept(Visitor<T> visitor) {
    return visitor.scan(this);
  }

  /** Hive scans this table for a SELECT without FROM. */
  @Override
  public boolean hasAtMostOneRow() {
    return table.startsWith("_dummy_database.");
  }
}
