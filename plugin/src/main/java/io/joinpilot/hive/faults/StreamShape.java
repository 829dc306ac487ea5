package io.joinpilot.hive.faults;

import java.util.Collection;
import java.util.function.ToLongFunction;
import org.apache.hadoop.hive.ql.exec.Operator;

/** An input that a map join would stream, whose tasks would then run the steps after the join. */
public final class StreamShape {
  final InputShape input;

  /** With the inserts after any further joins. */
  final Collection<Operator<?>> laterSteps;

  /** By the input's files, or if given false by the metastore alone. */
  final ToLongFunction<Boolean> tasks;

  public StreamShape(
      InputShape input, Collection<Operator<?>> laterSteps, ToLongFunction<Boolean> tasks) {
    this.input = input;
    this.laterSteps = laterSteps;
    this.tasks = tasks;
  }
}
