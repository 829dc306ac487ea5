package io.joinpilot.estimate;

import static java.util.stream.Collectors.toList;

import io.joinpilot.plan.Expr;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleBinaryOperator;

/** How wide a function's result is, from its arguments. */
final class WidthRule {
  private static final double NUMBER_AS_TEXT = 12;

  /** A decimal of 38 digits with its sign and point, or a timestamp with its zone. */
  private static final double LONGEST_NUMBER_AS_TEXT = 80;

  /** What an element of a collection takes beside its own bytes. */
  static final double ELEMENT_BYTES = 24;

  /** Their result is one of the arguments, or a part of one. */
  private static final List<String> CHOOSING =
      names(
          "substr substringindex trim ltrim rtrim reverse coalesce nvl nullif if case when greatest least"
              + " tostring tovarchar tobinary index field regexpextract");

  /** Changing case can triple a letter's bytes. */
  private static final List<String> CASING = names("upper lower initcap");

  private static final List<String> COLLECTING = names("struct namedstruct array map");

  private WidthRule() {}

  static Width of(Expr call, Estimate input) {
    if (Types.fixedBytes(call.type) >= 0) {
      return Width.exactly(Types.fixedBytes(call.type));
    }
    List<Width> arguments = call.arguments.stream().map(a -> asText(a, input)).collect(toList());
    Width width = byFunction(call, arguments);
    double limit = Types.maxBytes(call.type);
    return new Width(width.average, Math.min(width.max, limit), Rows.UNKNOWN, width.guessed);
  }

  private static Width byFunction(Expr call, List<Width> arguments) {
    if (CHOOSING.contains(call.name)) {
      return combine(arguments, Math::max, 0, 1);
    } else if (CASING.contains(call.name)) {
      return combine(arguments, Math::max, 0, 3);
    } else if (COLLECTING.contains(call.name)) {
      return combine(arguments, Double::sum, ELEMENT_BYTES, 1);
    }
    double count = call.arguments.size() > 1 ? literal(call.arguments.get(1)) : Double.NaN;
    switch (call.name) {
      case "concat":
        return combine(arguments, Double::sum, 0, 1);
      case "md5":
        return Width.exactly(32);
      case "uuid":
        return Width.exactly(36);
      case "sha1":
        return Width.exactly(40);
      case "sha2":
        return new Width(64, 128, Rows.UNKNOWN, false);
      case "repeat":
        if (count >= 0) {
          Width once = arguments.get(0);
          return new Width(
              once.average * count, Rows.times(once.max, count), Rows.UNKNOWN, once.guessed);
        }
        break;
      case "lpad":
      case "rpad":
        if (count >= 0) {
          return new Width(count, Types.BYTES_PER_CHARACTER * count, Rows.UNKNOWN, false);
        }
        break;
      default:
        break;
    }
    double widest = combine(arguments, Math::max, 0, 1).average;
    return Width.GUESSED.withAverage(Math.max(widest, Width.GUESSED.average));
  }

  private static Width combine(
      List<Width> arguments, DoubleBinaryOperator how, double each, double growth) {
    return new Width(
        arguments.stream().mapToDouble(width -> width.average + each).reduce(0, how),
        growth * arguments.stream().mapToDouble(width -> width.max + each).reduce(0, how),
        Rows.UNKNOWN,
        arguments.stream().anyMatch(width -> width.guessed));
  }

  private static Width asText(Expr argument, Estimate input) {
    if (argument.type.equals("boolean")) {
      return Width.exactly("false".length());
    }
    return Types.fixedBytes(argument.type) >= 0 && !argument.isLiteral()
        ? new Width(NUMBER_AS_TEXT, LONGEST_NUMBER_AS_TEXT, Rows.UNKNOWN, false)
        : input.column(argument).width;
  }

  private static double literal(Expr argument) {
    return Types.position(argument.value, argument.type);
  }

  private static List<String> names(String spaced) {
    return Arrays.asList(spaced.split(" ", -1));
  }
}
