package io.joinpilot.estimate;

import io.joinpilot.join.SizedBy;
import io.joinpilot.plan.ExpandNode;
import io.joinpilot.plan.Expr;
import java.util.stream.Stream;

/** The rows that a table function or a script makes of each row. */
final class ExpandRule {
  private static final double GUESSED_ROWS = 5;

  private ExpandRule() {}

  static Estimate of(ExpandNode node, Estimate input) {
    double known = rowsOfEach(node.function);
    Rows from = input.rows;
    Rows rows =
        Double.isNaN(known)
            ? new Rows(from.likely * GUESSED_ROWS, Rows.UNKNOWN, SizedBy.GUESS)
            : new Rows(from.likely * known, from.max * known, from.source);
    return new Estimate(
        rows,
        name -> {
          Expr repeated = node.repeated.get(name);
          if (repeated != null) {
            Column column = input.column(repeated);
            return column.with(column.width.repeated());
          }
          return Double.isNaN(known) ? Column.UNKNOWN : part(node.function, input, known);
        });
  }

  /**
   * NaN unless the call itself shows it. A lateral view may be OUTER, so it is never less than one.
   */
  private static double rowsOfEach(Expr function) {
    if (function.isCallOf("jsontuple") || function.isCallOf("parseurltuple")) {
      return 1;
    }
    if (function.arguments.isEmpty()) {
      return Double.NaN;
    }
    Expr first = function.arguments.get(0);
    if (function.isCallOf("stack")) {
      return Types.position(first.value, first.type);
    }
    boolean explodes = Stream.of("explode", "posexplode", "inline").anyMatch(function::isCallOf);
    return explodes && first.isCallOf("array") ? Math.max(1, first.arguments.size()) : Double.NaN;
  }

  /** Each of these functions gives out parts of its arguments. */
  private static Column part(Expr function, Estimate input, double parts) {
    Width whole = input.column(Expr.call("concat", "string", function.arguments)).width;
    return Column.computed(Values.NONE, whole.withAverage(whole.average / parts));
  }
}
