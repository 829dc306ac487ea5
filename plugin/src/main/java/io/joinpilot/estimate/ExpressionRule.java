package io.joinpilot.estimate;

import static java.util.stream.Collectors.toList;

import io.joinpilot.plan.Expr;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** What an expression makes of its columns' values. */
final class ExpressionRule {
  private static final double DAYS_PER_YEAR = 365.2425;
  private static final List<String> CASTS =
      Arrays.asList(
          "tobyte toshort tointeger tolong tofloat todouble todecimal tostring tochar tovarchar todate date timestamp"
              .split(" ", -1));

  private ExpressionRule() {}

  static Column of(Expr expression, Estimate input) {
    if (expression.kind == Expr.Kind.COLUMN) {
      return input.column(expression.name);
    }
    if (expression.isLiteral()) {
      String text = expression.value == null ? "" : expression.value;
      return Column.computed(
          Values.NONE.withDistinct(1).withNullShare(expression.value == null ? 1 : 0),
          Width.exactly(text.getBytes(StandardCharsets.UTF_8).length));
    }
    Width width = WidthRule.of(expression, input);
    List<Expr> variables =
        expression.arguments.stream().filter(argument -> !argument.isLiteral()).collect(toList());
    if (variables.size() != 1) {
      return Column.computed(Values.NONE, width);
    }
    Expr variable = variables.get(0);
    Column only = input.column(variable);
    boolean neverNan =
        CASTS.contains(expression.name) && (Types.isExactNumber(variable.type) || only.neverNan);
    return only.derived(values(expression, variable, only.values), width, neverNan);
  }

  private static Values values(Expr call, Expr variable, Values of) {
    if (CASTS.contains(call.name)) {
      return cast(variable.type, call.type, of);
    }
    Expr last = call.arguments.get(call.arguments.size() - 1);
    boolean variableFirst = call.arguments.get(0).equals(variable);
    Expr other = variableFirst ? last : call.arguments.get(0);
    double operand = Types.position(other.value, other.type);
    switch (call.name) {
      case "plus":
      case "dateadd":
        return mapped(of, value -> value + operand);
      case "minus":
      case "datesub":
      case "datediff":
        return mapped(of, value -> variableFirst ? value - operand : operand - value);
      case "multiply":
        return mapped(of, value -> value * operand);
      case "divide":
        return variableFirst ? mapped(of, value -> value / operand) : Values.NONE;
      case "negative":
        return mapped(of, value -> -value);
      case "year":
        return of.hasRange() ? wholeNumbers(of, year(of.min), year(of.max)) : Values.NONE;
      case "quarter":
        return wholeNumbers(of, 1, 4);
      case "month":
        return wholeNumbers(of, 1, 12);
      case "dayofmonth":
        return wholeNumbers(of, 1, 31);
      case "upper":
      case "lower":
      case "trim":
      case "md5":
        return of.withoutRange();
      default:
        return Values.NONE;
    }
  }

  private static Values cast(String from, String to, Values of) {
    boolean sameScale =
        (Types.isNumber(from) && Types.isNumber(to)) || (Types.isTime(from) && Types.isTime(to));
    if (sameScale) {
      return of;
    }
    // Text that is no number or date becomes NULL.
    return Types.fixedBytes(to) < 0
        ? of.withoutRange()
        : of.withoutRange().withNullShare(Double.NaN);
  }

  private static Values mapped(Values of, DoubleUnaryOperator function) {
    double one = function.applyAsDouble(of.min);
    double other = function.applyAsDouble(of.max);
    return Double.isFinite(one - other) ? of.between(one, other) : of.withoutRange();
  }

  private static Values wholeNumbers(Values of, double first, double last) {
    return of.between(first, last).withDistinct(Math.min(of.distinct, last - first + 1));
  }

  private static double year(double days) {
    return Math.floor(1970 + (days + 0.5) / DAYS_PER_YEAR);
  }
}
