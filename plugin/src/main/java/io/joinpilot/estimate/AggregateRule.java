package io.joinpilot.estimate;

import io.joinpilot.join.SizedBy;
import io.joinpilot.plan.AggregateNode;
import io.joinpilot.plan.Expr;

/** The groups of a GROUP BY. Counts of distinct values are approximate, so they give no bound. */
final class AggregateRule {
  private AggregateRule() {}

  static Estimate of(AggregateNode node, Estimate input) {
    Rows rows = rows(node, input);
    return new Estimate(
        rows,
        name -> {
          Expr key = node.keys.get(name);
          Expr aggregate = node.aggregates.get(name);
          if (key == null) {
            return aggregate == null ? Column.UNKNOWN : aggregate(aggregate, input, rows);
          }
          Column column = input.column(key);
          return node.groupingSets > 1
              ? column.with(Values.NONE).with(column.width.repeated())
              : column;
        });
  }

  private static Rows rows(AggregateNode node, Estimate input) {
    if (node.keys.isEmpty()) {
      return new Rows(1, node.partial ? Rows.UNKNOWN : 1, SizedBy.STATISTICS);
    }
    double combinations = 1;
    for (Expr key : node.keys.values()) {
      Values values = input.column(key).values;
      combinations *= values.distinct + (values.nullShare > 0 ? 1 : 0);
    }
    // A grouping set of no keys has its row even if there is no input.
    double most =
        node.groupingSets > 1 ? node.groupingSets * Math.max(1, input.rows.max) : input.rows.max;
    return new Rows(
        node.groupingSets * Math.min(input.rows.likely, combinations),
        most,
        Double.isFinite(combinations) ? input.rows.source : SizedBy.GUESS);
  }

  private static Column aggregate(Expr call, Estimate input, Rows groups) {
    if (call.arguments.isEmpty()) {
      return Column.UNKNOWN;
    }
    Expr argument = call.arguments.get(0);
    Width each = input.column(argument).width;
    if (call.isCallOf("min") || call.isCallOf("max")) {
      return Column.computed(Values.NONE, each.repeated());
    }
    if (!call.name.startsWith("collect_")) {
      return Column.UNKNOWN;
    }
    int fixed = Types.fixedBytes(argument.type);
    double element =
        argument.type.startsWith("array")
            ? each.average
            : WidthRule.ELEMENT_BYTES + (fixed >= 0 ? fixed : each.average);
    double perGroup = input.rows.likely / Math.max(1, groups.likely);
    return Column.computed(Values.NONE, Width.GUESSED.withAverage(element * perGroup));
  }
}
