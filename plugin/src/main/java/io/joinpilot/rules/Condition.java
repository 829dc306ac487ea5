package io.joinpilot.rules;

import io.joinpilot.join.InputFacts;

/** One condition of a rule. Its {@code toString} is what users read. */
interface Condition {
  Key key();

  boolean holds(Subject subject, InputFacts input);

  /** True only if this condition is sure to hold wherever {@code narrower} does. */
  boolean covers(Condition narrower);
}
