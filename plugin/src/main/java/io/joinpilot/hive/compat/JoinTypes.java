package io.joinpilot.hive.compat;

import io.joinpilot.join.JoinType;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.plan.JoinCondDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;

/** Hive's join conditions in our terms. */
public final class JoinTypes {
  private JoinTypes() {}

  public static JoinType of(JoinCondDesc condition) {
    switch (condition.getType()) {
      case JoinDesc.INNER_JOIN:
        return JoinType.INNER;
      case JoinDesc.LEFT_OUTER_JOIN:
        return JoinType.LEFT;
      case JoinDesc.RIGHT_OUTER_JOIN:
        return JoinType.RIGHT;
      case JoinDesc.LEFT_SEMI_JOIN:
        return JoinType.SEMI;
      case JoinDesc.ANTI_JOIN:
        return JoinType.ANTI;
      default:
        // UNIQUEJOIN too: it may preserve every side, and Hive never hashes one.
        return JoinType.FULL;
    }
  }

  public static boolean anyIsFull(JoinDesc join) {
    return Arrays.stream(join.getConds()).anyMatch(condition -> of(condition) == JoinType.FULL);
  }

  /** Of a join of several conditions, the first that is not inner. */
  public static JoinType of(JoinDesc join) {
    for (JoinCondDesc condition : join.getConds()) {
      if (of(condition) != JoinType.INNER) {
        return of(condition);
      }
    }
    return JoinType.INNER;
  }
}
