package io.joinpilot.rewrite.spread;

import io.joinpilot.hive.faults.RowOrder;
import io.joinpilot.hive.read.JoinInput;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.join.Engine;
import io.joinpilot.join.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;

/**
 * What Hive's plan allows of spreading one join. It keeps its answers for when that plan has
 * changed.
 */
final class SpreadLimits implements SpreadPlanner.Limits {
  private final JoinSite join;
  private final Map<Integer, Optional<String>> obstacles = new HashMap<>();
  private final Map<Integer, Set<Long>> declared = new HashMap<>();

  SpreadLimits(JoinSite join) {
    this.join = join;
  }

  @Override
  public Optional<String> whyNotSpread(int input) {
    return obstacles.computeIfAbsent(
        input,
        position -> {
          Optional<String> ofServer = join.sites.surroundings.whyNotInTasks();
          ofServer = ofServer.isPresent() ? ofServer : join.sites.counters.whyNoMoreOperators();
          return ofServer.isPresent() ? ofServer : whyNot(position);
        });
  }

  @Override
  public Optional<String> whyNotCopied(int input) {
    return join.mayBeDivided(input)
        ? Optional.empty()
        : Optional.of(
            "copies of the other side's rows would be duplicated in the result of this "
                + Words.of(join.type())
                + " join");
  }

  @Override
  public Set<Long> declaredHotKeys(int input) {
    return declared.computeIfAbsent(
        input, position -> join.inputs().get(position).joinKeys().declared());
  }

  @Override
  public OptionalLong digest(int input, List<String> value) {
    return join.inputs().get(input).joinKeys().digest(value);
  }

  private Optional<String> whyNot(int position) {
    List<ExprNodeDesc> first = join.inputs().get(0).joinKeys().keys;
    if (first.isEmpty()) {
      return Optional.of("this join has no key");
    }
    if (join.sharesItsShuffle()) {
      return Optional.of(
          "Hive has merged this join's shuffle with another, which needs each key in one reducer");
    }
    if (RowOrder.mattersTo(join.desc, join.sites.engine)) {
      return Optional.of(
          "Hive's result for a FULL OUTER join with an ON filter depends on the order of its rows");
    }
    for (JoinInput input : join.inputs()) {
      List<ExprNodeDesc> keys = input.joinKeys().keys;
      for (int key = 0; key < keys.size(); key++) {
        String type = kind(keys.get(key));
        if (type.matches("void|.*<.*")
            || (type.matches("float|double") && equalValuesMayPart(key))
            || !type.equals(kind(first.get(key)))) {
          return Optional.of(
              "a key of type " + keys.get(key).getTypeString() + " cannot be spread");
        }
      }
      if (input.joinKeys().areRandom()) {
        return Optional.of("its key is computed by a function that is not deterministic");
      }
    }
    return new SaltSource(join, position).mode().isPresent()
        ? Optional.empty()
        : Optional.of(
            "a task that is run again could send the rows of "
                + join.inputs().get(position).alias()
                + " to other reducers, as none of their values comes straight from a table");
  }

  /**
   * Hive's shuffles do not agree on whether two NaNs are equal. And on Tez, a FULL OUTER join lacks
   * the remedy that brings -0.0 to the reducer of 0.0.
   */
  private boolean equalValuesMayPart(int key) {
    long inexact = join.inputs().stream().filter(input -> input.keyMayBeNan(key)).count();
    return inexact > (isFullOnTez() ? 0 : 1);
  }

  private boolean isFullOnTez() {
    return join.sites.engine == Engine.TEZ && join.hasFullOuterPart();
  }

  private static String kind(ExprNodeDesc key) {
    return key.getTypeString().replaceAll("\\(.*", "").replace("varchar", "string");
  }
}
