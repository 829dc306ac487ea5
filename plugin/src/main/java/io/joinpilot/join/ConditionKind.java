package io.joinpilot.join;

/** What decides whether two rows of a join match. */
public enum ConditionKind {
  EQUALITY,
  RANGE,
  OR,
  OTHER,
  NONE
}
