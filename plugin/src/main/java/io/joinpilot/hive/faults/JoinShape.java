package io.joinpilot.hive.faults;

import static java.util.stream.Collectors.toList;

import io.joinpilot.estimate.Types;
import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.hive.compat.JoinTypes;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.join.Engine;
import io.joinpilot.join.JoinType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;

/** A join that is yet to be decided, as far as Hive's faults depend on it. */
public final class JoinShape {
  final List<InputShape> inputs;
  final JoinDesc desc;
  final Engine engine;
  final boolean mustKeepRowOrder;
  private final Configuration conf;
  private final List<JoinType> types;

  public JoinShape(
      JoinDesc join,
      List<InputShape> inputs,
      Engine engine,
      Configuration conf,
      boolean mustKeepRowOrder) {
    this.conf = conf;
    this.mustKeepRowOrder = mustKeepRowOrder;
    this.desc = join;
    this.engine = engine;
    this.inputs = inputs;
    this.types = Arrays.stream(join.getConds()).map(JoinTypes::of).collect(toList());
  }

  boolean has(JoinType type) {
    return types.contains(type);
  }

  boolean hasOuterJoinAmongSeveral() {
    return types.size() > 1 && (has(JoinType.LEFT) || has(JoinType.RIGHT));
  }

  boolean hasComplexKey() {
    return inputs.stream().flatMap(input -> input.keys.stream()).anyMatch(JoinShape::isComplex);
  }

  boolean hasComplexValue() {
    return inputs.stream().flatMap(input -> input.values.stream()).anyMatch(JoinShape::isComplex);
  }

  /** Tez does so only if its packed table is turned off, or one of the keys does not fit it. */
  boolean hashesKeysAsObjects() {
    return engine != Engine.TEZ
        || !conf.getBoolean("hive.mapjoin.optimized.hashtable", true)
        || !HiveFeatures.packsKeys(inputs.get(0).keys);
  }

  boolean nanKeysMayMeet() {
    List<ExprNodeDesc> keys = inputs.get(0).keys;
    int[] floating =
        IntStream.range(0, keys.size()).filter(key -> isFloating(keys.get(key))).toArray();
    // Of several such keys, the signs of zeros may cancel out in a hash code.
    return floating.length > 1
        || (floating.length == 1
            && inputs.stream().filter(input -> input.keyMayBeNan.test(floating[0])).count() > 1);
  }

  Stream<TableRead> scans() {
    return inputs.stream().flatMap(input -> input.scans.stream());
  }

  static boolean isFloating(ExprNodeDesc expression) {
    return Types.isFloating(expression.getTypeString());
  }

  private static boolean isComplex(ExprNodeDesc expression) {
    return !(expression.getTypeInfo() instanceof PrimitiveTypeInfo);
  }
}
