package io.joinpilot.hive.estimate;

import io.joinpilot.hive.Operators;
import io.joinpilot.hive.stats.ColumnStats;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.jspecify.annotations.Nullable;

/** The share of rows that a filter keeps. What statistics cannot judge keeps them all. */
final class Selectivity {
  private final Flow input;

  /** Bounds on one column are intersected; as separate shares they would be far too high. */
  private final IdentityHashMap<ColumnStats, double[]> ranges = new IdentityHashMap<>();

  private Selectivity(Flow input) {
    this.input = input;
  }

  static double of(ExprNodeDesc predicate, Flow input) {
    Selectivity filter = new Selectivity(input);
    double share = filter.share(predicate);
    for (Map.Entry<ColumnStats, double[]> range : filter.ranges.entrySet()) {
      ColumnStats stats = range.getKey();
      double covered = (range.getValue()[1] - range.getValue()[0]) / (stats.max - stats.min);
      share *= Math.min(1, Math.max(0, covered) + 1 / stats.distinct);
    }
    return Math.min(1, share);
  }

  private double share(ExprNodeDesc predicate) {
    List<ExprNodeDesc> arguments = Operators.copy(predicate.getChildren());
    switch (Expressions.function(predicate)) {
      case "And":
        return arguments.stream().mapToDouble(this::share).reduce(1, (a, b) -> a * b);
      case "Or":
        return Math.min(1, arguments.stream().mapToDouble(option -> of(option, input)).sum());
      case "Null":
        return orAll(stats(arguments.get(0)).nullShare);
      case "NotNull":
        return orAll(1 - stats(arguments.get(0)).nullShare);
      case "Equal":
      case "In":
        return oneOf(arguments);
      case "LessThan":
      case "EqualOrLessThan":
        return ordered(arguments.get(0), arguments.get(1));
      case "GreaterThan":
      case "EqualOrGreaterThan":
        return ordered(arguments.get(1), arguments.get(0));
      case "Between":
        return Boolean.FALSE.equals(constant(arguments.get(0)))
            ? ordered(arguments.get(2), arguments.get(1))
                * ordered(arguments.get(1), arguments.get(3))
            : 1;
      default:
        return 1;
    }
  }

  private double oneOf(List<ExprNodeDesc> arguments) {
    List<ExprNodeDesc> variables = new ArrayList<>(arguments);
    variables.removeIf(ExprNodeConstantDesc.class::isInstance);
    double distinct = variables.size() == 1 ? stats(variables.get(0)).distinct : 1;
    return Double.isInfinite(distinct) ? 1 : Math.min(1, (arguments.size() - 1) / distinct);
  }

  /** Narrows a column's range, which is counted at the end. */
  private double ordered(ExprNodeDesc lower, ExprNodeDesc upper) {
    number(upper).ifPresent(limit -> narrow(stats(lower), Double.NEGATIVE_INFINITY, limit));
    number(lower).ifPresent(limit -> narrow(stats(upper), limit, Double.POSITIVE_INFINITY));
    return 1;
  }

  private void narrow(ColumnStats stats, double from, double to) {
    if (Double.isFinite(stats.max - stats.min) && stats.max > stats.min) {
      double[] range = ranges.computeIfAbsent(stats, key -> new double[] {stats.min, stats.max});
      range[0] = Math.max(range[0], from);
      range[1] = Math.min(range[1], to);
    }
  }

  private ColumnStats stats(ExprNodeDesc expression) {
    return Expressions.column(expression, input).stats;
  }

  private static double orAll(double share) {
    return Double.isNaN(share) ? 1 : share;
  }

  private static @Nullable Object constant(ExprNodeDesc expression) {
    return expression instanceof ExprNodeConstantDesc
        ? ((ExprNodeConstantDesc) expression).getValue()
        : null;
  }

  private static OptionalDouble number(ExprNodeDesc expression) {
    Object value = constant(expression);
    String type = expression.getTypeString();
    if (value != null && type.equals("date")) {
      return OptionalDouble.of((double) LocalDate.parse(value.toString()).toEpochDay());
    }
    return value instanceof Number || (value != null && type.startsWith("decimal"))
        ? OptionalDouble.of(Double.parseDouble(value.toString()))
        : OptionalDouble.empty();
  }
}
