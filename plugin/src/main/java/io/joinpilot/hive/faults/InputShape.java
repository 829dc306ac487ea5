package io.joinpilot.hive.faults;

import io.joinpilot.hive.table.TableRead;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;

/** One input of a join, as far as Hive's faults depend on it. */
public final class InputShape {
  final List<ExprNodeDesc> keys;
  final List<ExprNodeDesc> values;

  /** Those that make its rows in the join's own stage or vertex. */
  final List<Operator<?>> operators;

  /** The tables that those operators scan. */
  final List<TableRead> scans;

  final boolean sampled;

  /** By the key's position. */
  final IntPredicate keyMayBeNan;

  final Configuration conf;

  public InputShape(
      List<ExprNodeDesc> keys,
      List<ExprNodeDesc> values,
      List<Operator<?>> operators,
      List<TableRead> scans,
      boolean sampled,
      IntPredicate keyMayBeNan,
      Configuration conf) {
    this.keys = keys;
    this.values = values;
    this.operators = operators;
    this.scans = scans;
    this.sampled = sampled;
    this.keyMayBeNan = keyMayBeNan;
    this.conf = conf;
  }
}
