package io.joinpilot.hive.estimate;

import io.joinpilot.hive.read.JoinEdge;
import io.joinpilot.join.HashTableSize.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;

/** The rows that enter one input of a join. */
public final class Side {
  public final Flow flow;
  private final List<ExprNodeDesc> keys;
  private final List<ExprNodeDesc> values;

  /** The branches of a union name their columns alike, so the first speaks for all. */
  Side(Flow flow, List<JoinEdge> feeds) {
    this.flow = flow;
    this.keys = feeds.isEmpty() ? Collections.emptyList() : feeds.get(0).keys;
    this.values = feeds.isEmpty() ? Collections.emptyList() : feeds.get(0).values;
  }

  public List<Column> keys() {
    return keys.stream().map(key -> Expressions.column(key, flow)).collect(Collectors.toList());
  }

  /** The columns that a hash table of this side would hold. */
  public List<Field> fields() {
    List<Field> fields = new ArrayList<>();
    keys.forEach(key -> fields.add(Expressions.field(key, flow)));
    values.forEach(value -> fields.add(Expressions.field(value, flow)));
    return fields;
  }

  /** Of the key's column with the most. */
  double distinctOfOneKey() {
    return keys().stream().mapToDouble(key -> key.stats.distinct).max().orElse(1);
  }

  /** Of the key's columns together, which cannot be more than their table has rows. */
  double distinctKeys() {
    double combinations =
        keys().stream().mapToDouble(key -> key.stats.distinct).reduce(1, (a, b) -> a * b);
    return Double.isInfinite(combinations) ? combinations : Math.min(combinations, tableRows());
  }

  /** Of the largest table that the key comes from. */
  double tableRows() {
    return keys().stream().mapToDouble(key -> key.tableRows).max().orElse(1);
  }

  /** Whether a key is on one row at most. Hive's distinct counts are off by a few per cent. */
  boolean isUnique() {
    return flow.ceiling <= 1
        || (keys.size() == 1
            && Double.isFinite(distinctKeys())
            && distinctKeys() >= 0.9 * flow.ceiling);
  }
}
