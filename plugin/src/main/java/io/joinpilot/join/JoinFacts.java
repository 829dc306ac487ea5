package io.joinpilot.join;

import java.util.List;

/** A join, as rules see it. */
public interface JoinFacts {
  JoinType type();

  default ConditionKind condition() {
    return ConditionKind.EQUALITY;
  }

  /** The likely rows of its result; NaN if unknown. It may take samples. */
  default double outputRows() {
    return Double.NaN;
  }

  /** Those rows, divided by the rows of its largest input. */
  default double fanOut() {
    return outputRows()
        / (double)
            Math.max(
                1, inputs().stream().mapToLong(input -> input.rows().orElse(0)).max().orElse(0));
  }

  /** Two or more, in Hive's order. */
  List<? extends InputFacts> inputs();
}
