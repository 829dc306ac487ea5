package io.joinpilot.estimate;

import io.joinpilot.join.JoinType;
import io.joinpilot.join.SizedBy;
import io.joinpilot.plan.Expr;
import io.joinpilot.plan.JoinNode;
import java.util.List;

/** The rows that a join puts out. At most, every row matches every other. */
public final class JoinRule {
  private JoinRule() {}

  static Estimate of(JoinNode node, List<InputEstimate> inputs) {
    Rows rows = inputs.get(0).rows;
    for (int position = 1; position < inputs.size(); position++) {
      rows = rows(node.types.get(position - 1), rows, inputs.get(0), inputs.get(position));
    }
    return new Estimate(rows, name -> column(name, node, inputs));
  }

  /** The pairs of the first two inputs' rows that have the same key. */
  public static Rows pairs(List<InputEstimate> inputs) {
    return rows(JoinType.INNER, inputs.get(0).rows, inputs.get(0), inputs.get(1));
  }

  /**
   * {@code left} stands for the inputs before {@code second}, whose keys are those of the first.
   */
  private static Rows rows(JoinType type, Rows left, InputEstimate first, InputEstimate second) {
    Rows right = second.rows;
    if (type == JoinType.ANTI) {
      return left;
    }
    double keys = sharedKeys(first, second);
    SizedBy source = left.source.weakest(right.source);
    if (Double.isInfinite(keys)) {
      // Without distinct counts, the likeliest join is on the key of the smaller table.
      keys = Math.max(1, Math.min(keyTableRows(first), keyTableRows(second)));
      source = SizedBy.GUESS;
    }
    if (type == JoinType.SEMI) {
      boolean judged = Double.isFinite(keys) && !second.keys().isEmpty();
      return new Rows(
          left.likely * (judged ? Math.min(1, right.likely / keys) : 1), left.max, source);
    }
    double likely = Rows.times(left.likely, right.likely) / keys;
    boolean keepsLeft = type == JoinType.LEFT || type == JoinType.FULL;
    boolean keepsRight = type == JoinType.RIGHT || type == JoinType.FULL;
    likely = Math.max(likely, Math.max(keepsLeft ? left.likely : 0, keepsRight ? right.likely : 0));
    double most =
        Math.max(
            Rows.times(left.max, right.max),
            (keepsLeft ? left.max : 0) + (keepsRight ? right.max : 0));
    return new Rows(likely, most, source);
  }

  /**
   * The size of the domain that both sides draw keys from. One side's count alone is a lower bound
   * on it. A composite key is taken to refer to the side with fewer combinations.
   */
  private static double sharedKeys(InputEstimate left, InputEstimate right) {
    double fewer = Math.min(combinations(left), combinations(right));
    return Math.max(1, Math.max(fewer, Math.max(keysLeft(left), keysLeft(right))));
  }

  /** Of the key's columns together, which cannot be more than their table has rows. */
  private static double combinations(InputEstimate input) {
    double product =
        input.keys().stream().mapToDouble(key -> key.values.distinct).reduce(1, (a, b) -> a * b);
    return Double.isInfinite(product) ? product : Math.min(product, tableRows(input));
  }

  /**
   * The keys that a filter leaves may be the very ones that the other side uses: a year picked from
   * two centuries of dates is a year with sales.
   */
  private static double keysLeft(InputEstimate input) {
    double distinct = input.keys().stream().mapToDouble(key -> key.values.distinct).max().orElse(1);
    return Double.isFinite(distinct) ? Math.min(distinct, input.rows.likely) : 1;
  }

  /** A computed key comes from no one table, so the input's own rows stand in. */
  private static double keyTableRows(InputEstimate input) {
    return Double.isFinite(tableRows(input)) ? tableRows(input) : input.rows.likely;
  }

  private static double tableRows(InputEstimate input) {
    return input.keys().stream().mapToDouble(key -> key.tableRows).max().orElse(1);
  }

  private static Column column(String name, JoinNode node, List<InputEstimate> inputs) {
    for (int position = 0; position < inputs.size(); position++) {
      Expr output = node.inputs.get(position).outputs.get(name);
      if (output != null) {
        Column column = inputs.get(position).estimate.column(output);
        column = column.with(column.width.repeated());
        return node.fillsWithNulls(position)
            ? column.with(column.values.withNullShare(Double.NaN))
            : column;
      }
    }
    return Column.UNKNOWN;
  }
}
