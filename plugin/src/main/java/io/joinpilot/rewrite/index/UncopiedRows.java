package io.joinpilot.rewrite.index;

import io.joinpilot.hive.compat.Reflection;
import java.lang.reflect.Field;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.persistence.AbstractRowContainer;
import org.apache.hadoop.hive.ql.exec.persistence.MapJoinEagerRowContainer;
import org.apache.hadoop.hive.ql.exec.persistence.MapJoinRowContainer;
import org.apache.hadoop.hive.ql.exec.persistence.MapJoinTableContainer.ReusableGetAdaptor;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.jspecify.annotations.Nullable;

/**
 * A hash table of objects, as on MapReduce, may be shared, so Hive copies a key's whole list of
 * rows for each streamed row. That alone would be a nested loop. One operator needs only one copy.
 */
final class UncopiedRows {
  private final IdentityHashMap<MapJoinRowContainer, Own> copies = new IdentityHashMap<>();
  private @Nullable Field found;

  /** Puts this operator's copy in place of what the look-up has just found. */
  void after(ReusableGetAdaptor lookUp) throws HiveException {
    MapJoinRowContainer shared = lookUp.getCurrentRows();
    if (!(shared instanceof MapJoinEagerRowContainer)
        || shared.rowCount() < IndexedInputs.LEAST_ROWS) {
      return;
    }
    if (found == null) {
      found =
          Reflection.field(lookUp.getClass(), "currentValue")
              .orElseThrow(() -> new NoSuchFieldError("currentValue"));
    }
    Own own = copies.get(shared);
    if (own == null) {
      own = new Own(shared.getAliasFilter());
      AbstractRowContainer.RowIterator<List<Object>> rows = shared.copy().rowIter();
      for (List<Object> row = rows.first(); row != null; row = rows.next()) {
        own.addRow(row);
      }
      copies.put(shared, own);
    }
    Reflection.set(found, lookUp, own);
  }

  private static final class Own extends MapJoinEagerRowContainer {
    private final byte aliasFilter;

    Own(byte aliasFilter) {
      this.aliasFilter = aliasFilter;
    }

    @Override
    public byte getAliasFilter() {
      return aliasFilter;
    }

    @Override
    public MapJoinRowContainer copy() {
      return this;
    }
  }
}
