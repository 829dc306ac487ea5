package io.joinpilot.hive.read;

import io.joinpilot.decide.HivesChoice;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.table.TableRead;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.exec.Operator;

/** A plan's operators as one graph, however Hive has cut it into stages and vertices so far. */
public interface PlanGraph {
  List<Operator<?>> operators();

  /** The operators that feed one that is not a join. */
  List<Operator<?>> parents(Operator<?> operator);

  /** For each input of a join, the operators that feed it: several after a union. */
  List<List<Operator<?>>> inputs(Operator<?> join);

  /** The operators that feed any operator. */
  default List<Operator<?>> upstream(Operator<?> operator) {
    if (!Operators.isJoin(operator)) {
      return parents(operator);
    }
    List<Operator<?>> feeders = new ArrayList<>();
    inputs(operator).forEach(feeders::addAll);
    return feeders;
  }

  /** Gives another compilation the rows that Hive counted in earlier runs, and plans by. */
  default void lendCounts(Context other) {}

  /** Empty unless this operator scans a table. */
  Optional<TableRead> table(Operator<?> operator);

  /** Equal for a join before and after the steps that Hive has yet to take. */
  Object identity(Operator<?> join);

  /** Why this engine cannot hash what this operator feeds to a join. */
  default Optional<String> whyNotHashed(Operator<?> feeder) {
    return Optional.empty();
  }

  /** Whether this operator scans only a sample of its table. */
  default boolean isSampled(Operator<?> scan) {
    return false;
  }

  /** Whether this operator is a scan that skips partitions or rows by another input's keys. */
  default boolean isPrunedAtRunTime(Operator<?> scan) {
    return false;
  }

  /** What Hive would make of a join that it has not converted yet. */
  default HivesChoice hivesChoice(Operator<?> join, JoinSite site) {
    return HivesChoice.SHUFFLE;
  }

  /** The tables that these operators scan. */
  default List<TableRead> tables(List<Operator<?>> operators) {
    List<TableRead> reads = new ArrayList<>();
    operators.forEach(operator -> table(operator).ifPresent(reads::add));
    return reads;
  }

  /** Why this join cannot be made a conditional with a backup. */
  default Optional<String> whyNoBackup(Operator<?> join) {
    return Optional.empty();
  }

  /** Why this engine cannot make any map join of this join, as it stands in this graph. */
  default Optional<String> whyNotMapJoin(Operator<?> join) {
    return Optional.empty();
  }
}
