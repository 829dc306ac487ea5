package io.joinpilot.rewrite.index;

import java.util.List;
import java.util.function.IntConsumer;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/**
 * Finds, among some rows of one input, those that may meet one branch of the condition with a row
 * of the other.
 */
interface BranchIndex {
  /** Throws if an operand cannot be worked out for this row. */
  void find(List<Object> row, IntConsumer found) throws HiveException;
}
