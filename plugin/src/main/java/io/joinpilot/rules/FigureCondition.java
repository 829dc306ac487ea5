package io.joinpilot.rules;

import io.joinpilot.join.InputFacts;
import io.joinpilot.join.Words;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** A condition on a number: it must lie in one of the ranges. */
final class FigureCondition implements Condition {
  private final Key key;
  private final List<Range> ranges;

  FigureCondition(Key key, List<Range> ranges) {
    this.key = key;
    this.ranges = ranges;
  }

  @Override
  public Key key() {
    return key;
  }

  boolean isImpossible() {
    return ranges.stream().allMatch(Range::isEmpty);
  }

  @Override
  public boolean holds(Subject subject, InputFacts input) {
    double figure = figure(subject, input);
    if (key == Key.KEY_SKEW && subject.isProvisional && input.awaitsSample()) {
      return true;
    }
    for (Range range : ranges) {
      if (range.contains(figure)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean covers(Condition narrower) {
    if (narrower.key() != key) {
      return false;
    }
    for (Range range : ((FigureCondition) narrower).ranges) {
      if (!covers(range)) {
        return false;
      }
    }
    return true;
  }

  private boolean covers(Range narrower) {
    for (Range range : ranges) {
      if (range.covers(narrower)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public String toString() {
    return Words.of(key)
        + " "
        + ranges.stream().map(Range::toString).collect(Collectors.joining(" or "));
  }

  private double figure(Subject subject, InputFacts input) {
    switch (key) {
      case OUTPUT_ROWS:
        return subject.join().outputRows();
      case FAN_OUT:
        return subject.join().fanOut();
      case ROWS:
        return hugeIfUnknown(input.rows());
      case SIZE:
        return hugeIfUnknown(input.size());
      case MEMORY:
        return hugeIfUnknown(input.memory());
      case KEY_NULLS:
        // NaN lies in no range.
        return input.keyNulls().orElse(Double.NaN);
      case KEY_SKEW:
        return input.keySkew().orElse(Double.NaN);
      default:
        throw new IllegalStateException(key + " is a name, not a figure");
    }
  }

  private static double hugeIfUnknown(OptionalLong figure) {
    return figure.isPresent() ? (double) figure.getAsLong() : Double.POSITIVE_INFINITY;
  }
}
