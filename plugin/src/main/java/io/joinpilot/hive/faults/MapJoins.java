package io.joinpilot.hive.faults;

import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.hive.compat.JoinTypes;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Splice;
import io.joinpilot.join.JoinType;
import java.util.Arrays;
import java.util.Collections;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;

/** Shapes and remedies for the faults of map joins on Tez. */
final class MapJoins {
  private MapJoins() {}

  static boolean exist(SteeredPlan plan) {
    return plan.mapJoins().findAny().isPresent();
  }

  static boolean includeOuterJoin(SteeredPlan plan) {
    return descriptors(plan).anyMatch(join -> !join.isNoOuterJoin());
  }

  /** When a batch has one key and no match, the native operator forgets which rows it had. */
  static boolean filterTheirPreservedSideUnsafely(SteeredPlan plan) {
    return !HiveFeatures.hasAntiJoins()
        && descriptors(plan)
            .filter(join -> !join.isNoOuterJoin())
            .anyMatch(join -> !Operators.copy(join.getFilters().get(streamed(join))).isEmpty());
  }

  /**
   * Hive 3.1 gives a key column the other side's scale without a cast, so no plan shows which
   * differ.
   */
  static boolean mayRescaleDecimalKeys(SteeredPlan plan) {
    return !HiveFeatures.hasAntiJoins()
        && descriptors(plan)
            .flatMap(join -> join.getKeys().values().stream())
            .flatMap(keys -> Operators.copy(keys).stream())
            .anyMatch(key -> key.getTypeString().startsWith("decimal"));
  }

  /** The operator for one text key drops the rows whose key is NULL; the general one keeps them. */
  static boolean includeAntiJoinOnText(SteeredPlan plan) {
    return descriptors(plan)
        .filter(join -> JoinTypes.of(join.getConds()[0]) == JoinType.ANTI)
        .map(join -> join.getKeys().get(streamed(join)))
        .anyMatch(
            keys ->
                keys.size() == 1
                    && keys.get(0).getTypeString().matches("string|binary|(var)?char.*"));
  }

  /**
   * An inner join that adds no column forwards a batch of one key once for each match, and the next
   * map join changes that batch in between. A filter gives the batch back as it was.
   */
  static void shieldRepeatedBatches(SteeredPlan plan) {
    for (Operator<?> join : plan.mapJoins().collect(toList())) {
      if (addsNoColumn((MapJoinDesc) join.getConf()) && feedsAnotherMapJoin(join)) {
        Splice.filter(join, Splice.alwaysTrue());
      }
    }
  }

  /**
   * Hive walks back from a hashed input through its map joins, and steps past a scan that streams
   * straight into one. A filter between the two stops it at the scan.
   */
  static void keepScansApart(SteeredPlan plan) {
    for (Operator<?> join : plan.mapJoins().collect(toList())) {
      boolean isHashed =
          Operators.from(Collections.singletonList(join)).stream()
              .filter(Operators::isShuffle)
              .anyMatch(sink -> Operators.children(sink).stream().anyMatch(Operators::isMapJoin));
      for (Operator<?> scan : Operators.parents(join)) {
        if (isHashed && scan.getConf() instanceof TableScanDesc) {
          Splice.filter(scan, Splice.alwaysTrue());
        }
      }
    }
  }

  private static boolean addsNoColumn(MapJoinDesc join) {
    byte hashed = (byte) (1 - join.getPosBigTable());
    return join.getConds().length == 1
        && JoinTypes.of(join.getConds()[0]) == JoinType.INNER
        && Operators.copy(join.getExprs().get(hashed)).stream()
            .allMatch(
                value ->
                    Operators.copy(join.getKeys().get(hashed)).stream().anyMatch(value::isSame));
  }

  private static boolean feedsAnotherMapJoin(Operator<?> join) {
    Operator<?> next = join;
    do {
      if (next.getNumChild() != 1) {
        return false;
      }
      next = Operators.children(next).get(0);
    } while (Arrays.asList("SEL", "UNION", "LIM").contains(next.getName()));
    return Operators.isMapJoin(next);
  }

  /**
   * The hybrid hash table spills at Hive's own threshold, and fails when it spills decimals. Hive's
   * memory manager would count our tables against that threshold, and make Hive's own spill.
   */
  static void neverSpill(SteeredPlan plan) {
    for (Operator<?> join : plan.ourMapJoins.keySet()) {
      MapJoinDesc desc = (MapJoinDesc) join.getConf();
      if (desc.isHybridHashJoin()) {
        desc.setHybridHashJoin(false);
        plan.settings.set("hive.tez.enable.memory.manager", false);
      }
    }
  }

  /** A task allocates a slot for each key that Hive expects. Too few is safe: the table grows. */
  static void sizeForTheirRows(SteeredPlan plan) {
    plan.ourMapJoins.forEach(
        (join, keys) ->
            keys.forEach(
                (position, count) ->
                    ((MapJoinDesc) join.getConf())
                        .getParentKeyCounts()
                        .merge(position, Math.max(1, count), Math::min)));
  }

  private static byte streamed(MapJoinDesc join) {
    return (byte) join.getPosBigTable();
  }

  private static Stream<MapJoinDesc> descriptors(SteeredPlan plan) {
    return plan.mapJoins().map(join -> (MapJoinDesc) join.getConf());
  }
}
