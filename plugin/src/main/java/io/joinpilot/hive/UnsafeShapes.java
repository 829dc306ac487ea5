package io.joinpilot.hive;

import io.joinpilot.hive.estimate.Column;
import io.joinpilot.join.Engine;
import io.joinpilot.join.JoinType;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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
    if (engine == Engine.TEZ
        && feeds.stream().flatMap(feed -> feed.values.stream()).anyMatch(UnsafeShapes::isComplex)
        && !HiveApi.mapJoinCarriesComplexValues()) {
      return Optional.of("this Hive's vectorized map join fails on a column of a complex type");
    }
    return Optional.empty();
  }

  /** Why the rows would depend on the strategy, so that not even a shuffle may be forced. */
  static Optional<String> whyLeftToHive(List<JoinInput> inputs, Engine engine) {
    List<ExprNodeDesc> keys =
        inputs.stream()
            .flatMap(input -> input.feeds.stream())
            .map(feed -> feed.keys)
            .findFirst()
            .orElse(Collections.emptyList());
    int[] floating =
        IntStream.range(0, keys.size())
            .filter(key -> keys.get(key).getTypeString().matches("double|float"))
            .toArray();
    // Of several such keys, the signs of zeros may cancel out in a hash code.
    boolean mayDiffer =
        floating.length > 1
            || (floating.length == 1
                && inputs.stream().filter(input -> mayBeNan(input, floating[0])).count() > 1);
    return engine == Engine.MR && mayDiffer
        ? Optional.of(
            "left to Hive, as on MapReduce a NaN key matches in a shuffle, and not in a hash table")
        : Optional.empty();
  }

  private static boolean mayBeNan(JoinInput input, int key) {
    List<Column> keys = input.keys();
    return key >= keys.size() || !keys.get(key).castFromExact;
  }

  private static boolean isComplex(ExprNodeDesc expression) {
    return !(expression.getTypeInfo() instanceof PrimitiveTypeInfo);
  }
}
