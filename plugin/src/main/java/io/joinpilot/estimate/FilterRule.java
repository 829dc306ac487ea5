package io.joinpilot.estimate;

import static java.util.stream.Collectors.toList;

import io.joinpilot.join.SizedBy;
import io.joinpilot.plan.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.BiFunction;

/** The rows that a filter is likely to keep. At most, it keeps them all. */
final class FilterRule {
  /** The share taken to pass a condition that neither statistics nor a sample can judge. */
  private static final double GUESS = 0.5;

  private final Estimate input;

  /** Bounds on one column are intersected; as separate shares they would be far too high. */
  private final Map<Values, double[]> ranges = new LinkedHashMap<>();

  /** The share of each column's distinct values that the filter keeps. */
  private final Map<Values, Double> kept = new HashMap<>();

  /** The columns that cannot be NULL in a row that passes. */
  private final Set<String> notNull = new HashSet<>();

  private final List<Expr> judged = new ArrayList<>();
  private final List<Expr> unjudged = new ArrayList<>();
  private double share = 1;

  private FilterRule(Expr predicate, Estimate input) {
    this.input = input;
    for (Expr condition : predicate.conjuncts()) {
      double passing = share(condition);
      if (Double.isNaN(passing)) {
        unjudged.add(condition);
      } else {
        judged.add(condition);
        share *= passing;
      }
    }
    ranges.forEach(
        (column, range) -> {
          double covered = (range[1] - range[0]) / (column.max - column.min);
          share *= keep(column, Math.max(0, covered) + 1 / column.distinct);
        });
  }

  static Estimate of(
      Expr predicate, Estimate input, BiFunction<List<Expr>, List<Expr>, OptionalDouble> sample) {
    FilterRule filter = new FilterRule(predicate, input);
    double share = filter.share;
    SizedBy source = input.rows.source;
    if (!filter.unjudged.isEmpty()) {
      OptionalDouble sampled = sample.apply(filter.judged, filter.unjudged);
      share *= sampled.orElse(Math.pow(GUESS, filter.unjudged.size()));
      source = source.weakest(sampled.isPresent() ? SizedBy.SAMPLE : SizedBy.GUESS);
    }
    double likely = Math.max(input.rows.likely * share, Math.min(1, input.rows.likely));
    return new Estimate(new Rows(likely, input.rows.max, source), filter::column);
  }

  /** Hive copies a filter on a join key to both sides, and the join must not count it twice. */
  private Column column(String name) {
    Column column = input.column(name);
    Values values = column.values;
    double[] range = ranges.get(values);
    values = values.withDistinct(values.distinct * kept.getOrDefault(values, 1.0));
    if (range != null) {
      values = values.between(range[0], range[1]);
    }
    if (!notNull.contains(name)) {
      return column.with(values);
    }
    double nulls = column.values.nullShare;
    Width width = column.width;
    return column
        .with(values.withNullShare(0))
        .with(nulls > 0 && nulls < 1 ? width.withAverage(width.average / (1 - nulls)) : width);
  }

  /** NaN if statistics cannot judge it. */
  private double share(Expr condition) {
    List<Expr> arguments = condition.arguments;
    if (condition.isLiteral()) {
      return "true".equals(condition.value) ? 1 : 0;
    }
    switch (condition.kind == Expr.Kind.CALL ? condition.name : "") {
      case "or":
        return Math.min(1, arguments.stream().mapToDouble(this::alone).sum());
      case "not":
        return 1 - alone(arguments.get(0));
      case "null":
        return values(arguments.get(0)).nullShare;
      case "notnull":
        return withoutNulls(arguments.get(0));
      case "equal":
      case "in":
        return oneOf(arguments);
      case "notequal":
        return 1 - alone(Expr.call("equal", condition.type, arguments));
      case "lessthan":
      case "equalorlessthan":
        return ordered(arguments.get(0), arguments.get(1));
      case "greaterthan":
      case "equalorgreaterthan":
        return ordered(arguments.get(1), arguments.get(0));
      case "between":
        return "false".equals(arguments.get(0).value)
            ? ordered(arguments.get(2), arguments.get(1))
                * ordered(arguments.get(1), arguments.get(3))
            : Double.NaN;
      default:
        return Double.NaN;
    }
  }

  /** For a part of OR or NOT, which says nothing certain of any column. */
  private double alone(Expr condition) {
    FilterRule filter = new FilterRule(condition, input);
    return filter.unjudged.isEmpty() ? filter.share : Double.NaN;
  }

  /** Hive adds this test for each key of an inner join, so with no statistics it is no guess. */
  private double withoutNulls(Expr tested) {
    double nulls = values(tested).nullShare;
    boolean counted = tested.kind == Expr.Kind.COLUMN && !notNull.add(tested.name);
    return Double.isNaN(nulls) || counted ? 1 : 1 - nulls;
  }

  private double oneOf(List<Expr> arguments) {
    List<Expr> variables = arguments.stream().filter(a -> !a.isLiteral()).collect(toList());
    Values values = variables.size() == 1 ? values(variables.get(0)) : Values.NONE;
    return Double.isInfinite(values.distinct)
        ? Double.NaN
        : keep(values, (arguments.size() - 1) / values.distinct) * withoutNulls(variables.get(0));
  }

  /** Narrows a column's range, which is counted at the end. */
  private double ordered(Expr lower, Expr upper) {
    double from = Types.position(lower.value, lower.type);
    double to = Types.position(upper.value, upper.type);
    Expr variable = Double.isNaN(to) ? upper : lower;
    Values values = values(variable);
    if (Double.isNaN(from) == Double.isNaN(to) || !values.hasRange()) {
      return Double.NaN;
    }
    if (values.max > values.min) {
      double[] range = ranges.computeIfAbsent(values, key -> new double[] {values.min, values.max});
      range[0] = Double.isNaN(from) ? range[0] : Math.max(range[0], from);
      range[1] = Double.isNaN(to) ? range[1] : Math.min(range[1], to);
    }
    return withoutNulls(variable);
  }

  private double keep(Values column, double passing) {
    kept.merge(column, Math.min(1, passing), Math::min);
    return Math.min(1, passing);
  }

  private Values values(Expr expression) {
    return input.column(expression).values;
  }
}
