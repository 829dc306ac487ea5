package io.joinpilot.hive.read;

import io.joinpilot.hive.faults.InputShape;
import io.joinpilot.join.Engine;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hive.ql.exec.Operator;

/** What MapReduce's local task can do for one input, and what a job must do before it. */
final class LocalTaskLimits {
  private final boolean onMapReduce;
  private final InputShape shape;
  private final BooleanSupplier isPlainScan;

  /** {@code local} are the input's operators in the join's own job. */
  LocalTaskLimits(
      JoinSites sites, InputShape shape, List<JoinEdge> edges, List<Operator<?>> local) {
    this.onMapReduce = sites.engine == Engine.MR;
    this.shape = shape;
    this.isPlainScan = () -> edges.size() == 1 && PlainScan.isIn(local, sites.graph);
  }

  boolean fails() {
    return onMapReduce && shape.readsRowIds();
  }

  boolean canBeScannedAhead() {
    return onMapReduce && isPlainScan.getAsBoolean();
  }

  boolean mustBeScannedAhead() {
    return onMapReduce && shape.runsUsersCode();
  }

  Optional<String> whyNotHashed() {
    return (onMapReduce && shape.joinRunsUsersCode())
            || (mustBeScannedAhead() && !canBeScannedAhead())
        ? Optional.of("a function of your own would run on the server, without a task's files")
        : Optional.empty();
  }
}
