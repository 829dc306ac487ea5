package io.joinpilot.it.support;

/** Rows made up in SQL. */
public final class Numbers {
  private Numbers() {}

  /** A FROM clause whose column k counts from 0. */
  public static String upTo(int count) {
    return " FROM (SELECT posexplode(split(space(%d), ' ')) AS (k, blank)) numbers"
        .formatted(count - 1);
  }
}
