package io.joinpilot.hive.faults;

import io.joinpilot.hive.compat.Operators;
import java.util.Collections;
import java.util.List;
import java.util.function.ToLongFunction;
import org.apache.hadoop.hive.ql.exec.Operator;

/** An input that a map join would stream, whose tasks would then run the steps after the join. */
public final class StreamShape {
  final InputShape input;
  final List<Operator<?>> laterSteps;

  /** By the input's files, or if given false by the metastore alone. */
  final ToLongFunction<Boolean> tasks;

  public StreamShape(InputShape input, Operator<?> join, ToLongFunction<Boolean> tasks) {
    this.input = input;
    this.laterSteps = Operators.untilShuffle(Collections.singletonList(join), Operators::children);
    this.tasks = tasks;
  }
}
