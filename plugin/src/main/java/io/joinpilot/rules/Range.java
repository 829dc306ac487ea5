package io.joinpilot.rules;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The numbers that a comparison such as {@code "< 256MB"} accepts, both ends included. */
final class Range {
  private static final Pattern COMPARISON = Pattern.compile("([<>]=?)(.*)");

  private final double low;
  private final double high;
  private final String text;

  private Range(double low, double high, String text) {
    this.low = low;
    this.high = high;
    this.text = text;
  }

  /** Throws IllegalArgumentException with a message for the user. */
  static Range parse(String text, Quantities.Kind kind) {
    Matcher comparison = COMPARISON.matcher(text);
    if (comparison.matches()) {
      double bound = kind.parse(comparison.group(2));
      switch (comparison.group(1)) {
        case "<":
          return new Range(0, Math.nextDown(bound), text);
        case "<=":
          return new Range(0, bound, text);
        case ">":
          return new Range(Math.nextUp(bound), kind.greatest(), text);
        default:
          return new Range(bound, kind.greatest(), text);
      }
    }
    int dots = text.indexOf("..");
    if (dots < 0) {
      throw new IllegalArgumentException(
          Spelling.quote(text)
              + " is not a comparison; start it with <, <=, > or >=, or write a range, low .. high");
    }
    return new Range(
        kind.parse(text.substring(0, dots)), kind.parse(text.substring(dots + 2)), text);
  }

  boolean isEmpty() {
    return low > high;
  }

  boolean contains(double figure) {
    return low <= figure && figure <= high;
  }

  boolean covers(Range narrower) {
    return low <= narrower.low && narrower.high <= high;
  }

  @Override
  public String toString() {
    return text;
  }
}
