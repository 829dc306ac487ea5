package io.joinpilot.rules;

/** What a condition can be about, in the order in which conditions are tried: cheapest first. */
enum Key {
  TABLE,
  READS,
  FORMAT,
  PROPERTY,
  JOIN,
  CONDITION,
  ENGINE,
  USER,
  QUEUE,
  QUERY_NAME,
  FINGERPRINT,
  GROUP,
  STATS,
  SIZE,
  ROWS,
  MEMORY,
  KEY_NULLS,
  KEY_SKEW,
  OUTPUT_ROWS,
  FAN_OUT;

  /** Whether finding the fact may take a look at files or a call to a directory service. */
  boolean isCostly() {
    return compareTo(GROUP) >= 0;
  }

  /** Whether the fact differs between the inputs of a join, and so may stand under "other". */
  boolean isAboutInput() {
    return compareTo(JOIN) < 0 || (compareTo(GROUP) > 0 && compareTo(OUTPUT_ROWS) < 0);
  }
}
