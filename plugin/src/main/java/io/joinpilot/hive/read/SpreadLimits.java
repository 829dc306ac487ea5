package io.joinpilot.hive.read;

import io.joinpilot.hive.compat.Functions;
import io.joinpilot.hive.compat.JoinTypes;
import io.joinpilot.join.JoinType;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;

/** The joins whose keys cannot be spread. */
final class SpreadLimits {
  private SpreadLimits() {}

  static Optional<String> whyNot(JoinSite join, JoinDesc desc, int position) {
    List<ExprNodeDesc> first = join.inputs().get(0).joinKeys().keys;
    if (join.type() == JoinType.CROSS || first.isEmpty()) {
      return Optional.of("this join has no key");
    }
    if (Arrays.stream(desc.getConds()).anyMatch(c -> JoinTypes.of(c) == JoinType.FULL)) {
      return Optional.of(
          "a FULL OUTER join preserves both sides, so copied rows would be duplicated");
    }
    if (join.sharesItsShuffle()) {
      return Optional.of(
          "Hive has merged this join's shuffle with another, which needs each key in one reducer");
    }
    for (JoinInput input : join.inputs()) {
      List<ExprNodeDesc> keys = input.joinKeys().keys;
      for (int key = 0; key < keys.size(); key++) {
        String type = kind(keys.get(key));
        if (type.matches("float|double|void|.*<.*") || !type.equals(kind(first.get(key)))) {
          return Optional.of(
              "a key of type " + keys.get(key).getTypeString() + " cannot be spread");
        }
      }
      if (input.joinKeys().areRandom()) {
        return Optional.of("its key is computed by a function that is not deterministic");
      }
    }
    JoinInput input = join.inputs().get(position);
    return input.joinKeys().saltMode().isPresent()
        ? Optional.empty()
        : Optional.of(
            "a task that is run again could send the rows of "
                + input.alias()
                + " to other reducers, as none of their values comes straight from a table");
  }

  private static String kind(ExprNodeDesc key) {
    return key.getTypeString().replaceAll("\\(.*", "").replace("varchar", "string");
  }
}
