package io.joinpilot.hive;

import io.joinpilot.join.Engine;
import io.joinpilot.join.JoinType;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;

/** Joins where a map join, whichever side it hashes, would fail or not give the shuffle's rows. */
final class UnsafeShapes {
  private UnsafeShapes() {}

  static Optional<String> why(JoinDesc join, List<Feed> feeds, Engine engine) {
    List<JoinType> types =
        Arrays.stream(join.getConds()).map(JoinTypes::of).collect(Collectors.toList());
    List<ExprNodeDesc> keys =
        feeds.stream().flatMap(feed -> feed.keys.stream()).collect(Collectors.toList());
    if (types.contains(JoinType.FULL)) {
      return Optional.of("a FULL OUTER join preserves both sides, so neither can be broadcast");
    }
    if (join.isFixedAsSorted()
        || feeds.stream().anyMatch(feed -> feed.feeder.getName().endsWith("MUX"))) {
      return Optional.of("Hive has merged this join's shuffle with another");
    }
    // HIVE-9038 and HIVE-27138 on Tez; on either engine, the outer join's filler row counts as a
    // match.
    boolean outer = types.contains(JoinType.LEFT) || types.contains(JoinType.RIGHT);
    if (outer && types.size() > 1 && (engine == Engine.TEZ || types.contains(JoinType.ANTI))) {
      return Optional.of(
          "a map join of more than two inputs is not safe with an outer join among them");
    }
    if (keys.stream().anyMatch(UnsafeShapes::isComplex)) {
      return Optional.of("Hive's hash tables are not sure to match keys of a complex type");
    }
    if (engine == Engine.MR
        && keys.stream().anyMatch(key -> key.getTypeString().matches("double|float"))) {
      return Optional.of("on MapReduce a NaN key matches in a shuffle, and not in a hash table");
    }
    if (engine == Engine.TEZ
        && feeds.stream().flatMap(feed -> feed.values.stream()).anyMatch(UnsafeShapes::isComplex)
        && !HiveApi.mapJoinCarriesComplexValues()) {
      return Optional.of("this Hive's vectorized map join fails on a column of a complex type");
    }
    return Optional.empty();
  }

  private static boolean isComplex(ExprNodeDesc expression) {
    return !(expression.getTypeInfo() instanceof PrimitiveTypeInfo);
  }
}
