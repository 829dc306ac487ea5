package io.joinpilot.hive.estimate;

import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.table.ColumnStats;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDynamicListDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDynamicValueDesc;
import org.jspecify.annotations.Nullable;

/** The share of rows that a filter keeps. What statistics cannot judge keeps them all. */
final class Selectivity {
  /** The share that is likely to pass a comparison or a pattern that statistics cannot judge. */
  private static final double GUESS = 0.5;

  private final Flow input;

  /** Bounds on one column are intersected; as separate shares they would be far too high. */
  private final IdentityHashMap<ColumnStats, double[]> ranges = new IdentityHashMap<>();

  /** The share of each column's values that the filter keeps. */
  private final IdentityHashMap<ColumnStats, Double> kept = new IdentityHashMap<>();

  private final double total;

  /** The share of {@link #total} that is likely to pass what was not judged. */
  private double guessed = 1;

  private Selectivity(ExprNodeDesc predicate, Flow input) {
    this.input = input;
    double share = share(predicate);
    for (Map.Entry<ColumnStats, double[]> range : ranges.entrySet()) {
      ColumnStats stats = range.getKey();
      double covered = (range.getValue()[1] - range.getValue()[0]) / (stats.max - stats.min);
      share *= keep(stats, Math.max(0, covered) + 1 / stats.distinct);
    }
    total = share;
  }

  /** Whether the estimate goes by the filter's literals. */
  static boolean judgesLiterals(ExprNodeDesc predicate, Flow input) {
    Selectivity filter = new Selectivity(predicate, input);
    return !filter.kept.isEmpty();
  }

  /** Hive copies a filter on a join key to both sides, and the join must not count it twice. */
  static Flow filter(ExprNodeDesc predicate, Flow input) {
    Selectivity filter = new Selectivity(predicate, input);
    return new Flow(
        Math.max(input.rows * filter.total, Math.min(1, input.rows)),
        input.ceiling,
        input.likely * filter.total * filter.guessed,
        name -> {
          Column column = input.column(name);
          Double share = filter.kept.get(column.stats);
          return share == null ? column : column.with(column.stats.narrowedTo(share));
        });
  }

  private double keep(ColumnStats column, double share) {
    kept.merge(column, Math.min(1, share), Math::min);
    return Math.min(1, share);
  }

  private double share(ExprNodeDesc predicate) {
    List<ExprNodeDesc> arguments = Operators.copy(predicate.getChildren());
    // Hive adds these for a join's other side, and may yet take them out.
    if (arguments.stream()
        .anyMatch(
            argument ->
                argument instanceof ExprNodeDynamicValueDesc
                    || argument instanceof ExprNodeDynamicListDesc)) {
      return 1;
    }
    switch (Expressions.function(predicate)) {
      case "And":
        return arguments.stream().mapToDouble(this::share).reduce(1, (a, b) -> a * b);
      case "Or":
        return Math.min(
            1,
            arguments.stream().mapToDouble(option -> new Selectivity(option, input).total).sum());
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
      case "Like":
      case "RegExp":
        return unjudged();
      default:
        return 1;
    }
  }

  private double unjudged() {
    guessed *= GUESS;
    return 1;
  }

  private double oneOf(List<ExprNodeDesc> arguments) {
    List<ExprNodeDesc> variables = new ArrayList<>(arguments);
    variables.removeIf(ExprNodeConstantDesc.class::isInstance);
    ColumnStats stats = variables.size() == 1 ? stats(variables.get(0)) : ColumnStats.NONE;
    return Double.isInfinite(stats.distinct)
        ? unjudged()
        : keep(stats, (arguments.size() - 1) / stats.distinct);
  }

  /** Narrows a column's range, which is counted at the end. */
  private double ordered(ExprNodeDesc lower, ExprNodeDesc upper) {
    OptionalDouble from = number(lower);
    OptionalDouble to = number(upper);
    ColumnStats stats = stats(to.isPresent() ? lower : upper);
    if (from.isPresent() == to.isPresent() || !Double.isFinite(stats.max - stats.min)) {
      return unjudged();
    }
    if (stats.max > stats.min) {
      double[] range = ranges.computeIfAbsent(stats, key -> new double[] {stats.min, stats.max});
      range[0] = Math.max(range[0], from.orElse(stats.min));
      range[1] = Math.min(range[1], to.orElse(stats.max));
    }
    return 1;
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
