package io.joinpilot.hive.faults;

import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Splice;
import io.joinpilot.join.Engine;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;

/**
 * A hash table of objects fails when it compares a timestamp with a NULL of the same hash code, as
 * that of 1970-01-01 00:00:00 is.
 */
final class TimestampKeys {
  private TimestampKeys() {}

  /** A row whose key is NULL matches nothing, so it need not be hashed. */
  static void hashNoNulls(SteeredPlan plan) {
    for (Operator<?> join : plan.mapJoins().collect(toList())) {
      MapJoinDesc desc = (MapJoinDesc) join.getConf();
      for (byte position = 0; position < join.getNumParent(); position++) {
        List<ExprNodeDesc> keys = Operators.copy(desc.getKeys().get(position));
        for (int key = 0; position != desc.getPosBigTable() && key < keys.size(); key++) {
          if (isTimestamp(keys.get(key)) && !isNullSafe(desc, key)) {
            Splice.filter(
                join.getParentOperators().get(position), Splice.notNull(keys.get(key).clone()));
          }
        }
      }
    }
  }

  static boolean mustHashNulls(JoinShape join) {
    List<ExprNodeDesc> keys = join.inputs.get(0).keys;
    boolean onTez = join.engine == Engine.TEZ;
    return join.hashesKeysAsObjects()
        && IntStream.range(0, keys.size())
            .anyMatch(key -> isTimestamp(keys.get(key)) && (onTez || isNullSafe(join.desc, key)));
  }

  private static boolean isTimestamp(ExprNodeDesc key) {
    return key.getTypeString().equals("timestamp");
  }

  private static boolean isNullSafe(JoinDesc join, int key) {
    return join.getNullSafes() != null && join.getNullSafes()[key];
  }
}
