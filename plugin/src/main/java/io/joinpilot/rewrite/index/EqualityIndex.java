package io.joinpilot.rewrite.index;

import java.util.List;
import java.util.function.IntConsumer;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** For a branch of equalities. */
final class EqualityIndex implements BranchIndex {
  private final List<OperandReader> probing;
  private final EqualRows equalRows;

  EqualityIndex(List<OperandReader> own, List<OperandReader> probing, List<List<Object>> rows) {
    this.probing = probing;
    equalRows = new EqualRows(rows.stream().mapToDouble(row -> hash(own, row)).toArray());
  }

  private static double hash(List<OperandReader> own, List<Object> row) {
    try {
      return OperandReader.hash(own, row);
    } catch (HiveException | RuntimeException leftToTheCondition) {
      // Hive may never come to evaluate it for this row, and fails by itself if it does.
      return Double.NEGATIVE_INFINITY;
    }
  }

  @Override
  public void find(List<Object> row, IntConsumer found) throws HiveException {
    equalRows.find(OperandReader.hash(probing, row), found);
  }
}
