package io.joinpilot.estimate;

import io.joinpilot.plan.Expr;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Function;

/** The rows that leave a node. Each column is worked out once, and only if it is asked for. */
public final class Estimate {
  public final Rows rows;
  private final Function<String, Column> rule;
  private final Map<String, Column> columns = new HashMap<>();
  private final IdentityHashMap<Expr, Column> computed = new IdentityHashMap<>();

  public Estimate(Rows rows, Function<String, Column> rule) {
    this.rows = rows;
    this.rule = rule;
  }

  Column column(String name) {
    Column column = columns.get(name);
    if (column == null) {
      column = rule.apply(name);
      columns.put(name, column);
    }
    return column;
  }

  /** The values of an expression over these rows. */
  Column column(Expr expression) {
    Column column = computed.get(expression);
    if (column == null) {
      column = ExpressionRule.of(expression, this);
      computed.put(expression, column);
    }
    return column;
  }

  Estimate with(Rows other) {
    return new Estimate(other, this::column);
  }
}
