package io.joinpilot.rewrite.index;

import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.Reflection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.CommonJoinOperator;
import org.apache.hadoop.hive.ql.exec.persistence.AbstractRowContainer;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/**
 * A shuffle join's indexes. A reducer has all rows of a key from both inputs, on disk if they are
 * many. One input is indexed, in as many blocks as the budget makes of it, and the other is read
 * once for each block.
 */
final class ShuffledIndexes {
  private final IndexedInputs inputs;

  /**
   * Hive notes here which of an outer join's conditions all rows of the key have failed, and clears
   * that after each call. An inner join has none.
   */
  private final List<short[]> notes = new ArrayList<>();

  ShuffledIndexes(IndexedInputs inputs, CommonJoinOperator<?> join) {
    this.inputs = inputs;
    // Or Hive would hand over one input a thousand rows at a time, as it does not for an outer
    // join.
    Reflection.set(IndexedInputs.field("joinEmitInterval"), join, -1);
    for (String name : Arrays.asList("aliasFilterTags", "aliasFilterTagsNext")) {
      Reflection.field(CommonJoinOperator.class, name)
          .map(field -> (short[]) Reflection.get(field, join))
          .ifPresent(notes::add);
    }
  }

  void join() throws HiveException {
    int preserved = inputs.plan.preserved;
    int indexed =
        preserved >= 0
            ? 1 - preserved
            : inputs.rows(0).rowCount() < inputs.rows(1).rowCount() ? 0 : 1;
    AbstractRowContainer<List<Object>> many = inputs.rows(indexed);
    AbstractRowContainer<List<Object>> probing = inputs.rows(1 - indexed);
    if (many.rowCount() < IndexedInputs.LEAST_ROWS || probing.rowCount() < 2) {
      inputs.joinAllPairs();
      return;
    }
    AbstractRowContainer.RowIterator<List<Object>> rest = many.rowIter();
    IndexedInputs.Block block = inputs.copy(indexed, rest.first(), rest, inputs.plan.mostBytes);
    if (preserved >= 0 && block.following != null) {
      // Whether a preserved row has a match cannot be told block by block.
      inputs.joinAllPairs();
      return;
    }
    try {
      probe(block, 1 - indexed, probing);
      while (block.following != null) {
        List<Object> first = block.following;
        block.release();
        block = inputs.copy(indexed, first, rest, inputs.plan.mostBytes);
        probe(block, 1 - indexed, probing);
      }
    } finally {
      inputs.setRows(indexed, many);
      inputs.setRows(1 - indexed, probing);
    }
  }

  private void probe(IndexedInputs.Block block, int input, AbstractRowContainer<List<Object>> rows)
      throws HiveException {
    List<short[]> before = notes.stream().map(short[]::clone).collect(toList());
    Candidates one =
        new Candidates(new ArrayList<>(Collections.singletonList(Collections.emptyList())));
    one.accept(0);
    inputs.setRows(input, one);
    AbstractRowContainer.RowIterator<List<Object>> each = rows.rowIter();
    for (List<Object> row = each.first(); row != null; row = each.next()) {
      for (int note = 0; note < notes.size(); note++) {
        System.arraycopy(before.get(note), 0, notes.get(note), 0, notes.get(note).length);
      }
      one.rows.set(0, row);
      block.joinTo(row);
    }
  }
}
