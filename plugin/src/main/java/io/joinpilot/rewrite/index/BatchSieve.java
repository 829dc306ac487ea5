package io.joinpilot.rewrite.index;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpressionWriter;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpressionWriterFactory;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;

/**
 * Takes the rows that the index has no candidate for out of a vectorized batch. Hive's join then
 * goes row by row through the rest alone. It is for a join without a key, in which such a row gives
 * nothing.
 */
final class BatchSieve {
  /** After a batch of which most rows passed, this many go by unsifted. */
  private static final int PAUSE = 16;

  private final IndexedInputs.Block block;
  private final VectorExpressionWriter[] writers;
  private final int[] columns;
  private int[] passed = new int[0];
  private int paused;

  /** The join's values of a streamed row must be columns of the batch as they are. */
  BatchSieve(IndexedInputs.Block block, List<ExprNodeDesc> values, VectorExpression[] vectorized)
      throws HiveException {
    this.block = block;
    writers = VectorExpressionWriterFactory.getExpressionWriters(values);
    columns = Arrays.stream(vectorized).mapToInt(VectorExpression::getOutputColumnNum).toArray();
  }

  /** Leaves the batch as it was, for any other operator that reads it. */
  void sift(VectorizedRowBatch batch, IndexedInputs.Step join) throws HiveException {
    if (paused > 0) {
      paused--;
      join.run();
      return;
    }
    int size = batch.size;
    int[] selected = batch.selected;
    boolean selectedInUse = batch.selectedInUse;
    passed = passed.length < selected.length ? new int[selected.length] : passed;
    int count = 0;
    Row row = new Row(batch);
    for (int index = 0; index < size; index++) {
      row.position = selectedInUse ? selected[index] : index;
      if (block.find(row).hasRows()) {
        passed[count++] = row.position;
      }
    }
    paused = 2 * count > size ? PAUSE : 0;
    if (count > 0) {
      batch.size = count;
      batch.selected = passed;
      batch.selectedInUse = true;
      join.run();
      batch.size = size;
      batch.selected = selected;
      batch.selectedInUse = selectedInUse;
    }
  }

  /** Reads only the values that are asked for, with the code that Hive's join reads them with. */
  private final class Row extends AbstractList<Object> {
    private final VectorizedRowBatch batch;
    private int position;

    Row(VectorizedRowBatch batch) {
      this.batch = batch;
    }

    @Override
    public Object get(int value) {
      try {
        return writers[value].writeValue(batch.cols[columns[value]], position);
      } catch (HiveException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public int size() {
      return columns.length;
    }
  }
}
