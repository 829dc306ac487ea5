package io.joinpilot.hive.faults;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.Functions;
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

  /** The conditions of ON that read this input alone. */
  final List<ExprNodeDesc> filters;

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
      List<ExprNodeDesc> filters,
      List<Operator<?>> operators,
      List<TableRead> scans,
      boolean sampled,
      IntPredicate keyMayBeNan,
      Configuration conf) {
    this.keys = keys;
    this.values = values;
    this.filters = filters;
    this.operators = operators;
    this.scans = scans;
    this.sampled = sampled;
    this.keyMayBeNan = keyMayBeNan;
    this.conf = conf;
  }

  /** Whether its operators call a function that may need the files or anything else of a task. */
  public boolean runsUsersCode() {
    return LocalTask.functions(this).stream().anyMatch(Functions::runsUsersCode);
  }

  /** The same for what the join itself computes of it, which no job before it can. */
  public boolean joinRunsUsersCode() {
    return LocalTask.functionsInJoin(this).stream().anyMatch(Functions::runsUsersCode);
  }

  /** As the target of a MERGE, UPDATE or DELETE does. */
  public boolean readsRowIds() {
    return LocalTask.lacksAColumn(this) && values.stream().anyMatch(Expressions::isRowId);
  }
}
