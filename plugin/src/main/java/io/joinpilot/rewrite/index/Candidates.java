package io.joinpilot.rewrite.index;

import java.util.List;
import java.util.function.IntConsumer;
import org.apache.hadoop.hive.ql.exec.persistence.AbstractRowContainer;
import org.jspecify.annotations.Nullable;

/** Some of an index's rows, each once, in the form in which Hive's joins read the rows of a key. */
final class Candidates
    implements AbstractRowContainer<List<Object>>,
        AbstractRowContainer.RowIterator<List<Object>>,
        IntConsumer {
  final List<List<Object>> rows;
  private final int[] ids;
  private final boolean[] taken;
  private int count;
  private int next;

  Candidates(List<List<Object>> rows) {
    this.rows = rows;
    ids = new int[rows.size()];
    taken = new boolean[rows.size()];
  }

  @Override
  public void accept(int id) {
    if (!taken[id]) {
      taken[id] = true;
      ids[count++] = id;
    }
  }

  void fill(int column, Object value) {
    for (int at = 0; at < count; at++) {
      rows.get(ids[at]).set(column, value);
    }
  }

  @Override
  public void clearRows() {
    while (count > 0) {
      taken[ids[--count]] = false;
    }
  }

  @Override
  public RowIterator<List<Object>> rowIter() {
    return this;
  }

  @Override
  public @Nullable List<Object> first() {
    next = 0;
    return next();
  }

  @Override
  public @Nullable List<Object> next() {
    return next < count ? rows.get(ids[next++]) : null;
  }

  @Override
  public void addRow(List<Object> row) {
    throw new UnsupportedOperationException("Hive adds a row only to an input that has none");
  }

  @Override
  public boolean hasRows() {
    return count > 0;
  }

  @Override
  public boolean isSingleRow() {
    return count == 1;
  }

  @Override
  public int rowCount() {
    return count;
  }
}
