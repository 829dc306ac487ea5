package io.joinpilot.join;

/** The type of join that Hive finally plans, which may differ from the SQL. */
public enum JoinType {
  INNER,
  LEFT,
  RIGHT,
  FULL,
  SEMI,
  ANTI,
  CROSS
}
