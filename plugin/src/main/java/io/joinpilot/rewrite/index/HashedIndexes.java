package io.joinpilot.rewrite.index;

import static java.util.Objects.requireNonNull;

import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Reflection;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.persistence.AbstractRowContainer;
import org.apache.hadoop.hive.ql.exec.persistence.MapJoinRowContainer;
import org.apache.hadoop.hive.ql.exec.persistence.MapJoinTableContainer;
import org.apache.hadoop.hive.ql.exec.persistence.UnwrapRowContainer;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A map join's indexes: one for each key of its hash table that has many rows, built when it is
 * first met.
 */
final class HashedIndexes {
  private static final Logger LOG = LoggerFactory.getLogger(HashedIndexes.class);

  private final IndexedInputs inputs;
  private final int hashed;
  private final boolean hasKeys;

  /** The hashed input's columns that are keys, which Hive does not store. */
  private final int[] keyColumns;

  /** Empty for a key whose rows did not fit. */
  private final Map<Object, Optional<IndexedInputs.Block>> byKey = new HashMap<>();

  /** Some containers are lists, which would compare by their rows. */
  @SuppressWarnings("IdentityHashMapUsage")
  private final Map<Object, Optional<IndexedInputs.Block>> byContainer = new IdentityHashMap<>();

  private final Map<Class<?>, Optional<Field>> lookUps = new HashMap<>();
  private final Map<Class<?>, Field> offsets = new HashMap<>();

  private final UncopiedRows uncopied = new UncopiedRows();
  private long bytes;

  HashedIndexes(IndexedInputs inputs, MapJoinDesc join) {
    this.inputs = inputs;
    hashed = 1 - join.getPosBigTable();
    hasKeys = !Operators.copy(join.getKeys().get((byte) hashed)).isEmpty();
    int[] sources = join.getValueIndex((byte) hashed);
    keyColumns =
        sources == null || !hasKeys
            ? new int[0]
            : IntStream.range(0, sources.length).filter(column -> sources[column] >= 0).toArray();
  }

  /** Follows each of Hive's look-ups of a key. */
  void after(MapJoinTableContainer.ReusableGetAdaptor lookUp) throws HiveException {
    uncopied.after(lookUp);
  }

  /**
   * The index of all hashed rows, once it is built, if a streamed row for which it finds none gives
   * nothing.
   */
  Optional<IndexedInputs.Block> decisiveIndex() {
    return inputs.plan.dropsUnmatched
        ? byKey.getOrDefault(this, Optional.empty())
        : Optional.empty();
  }

  /**
   * For the one streamed row that storage has. {@code lookedUp} are the hash tables' readers, by
   * input.
   */
  void join(MapJoinTableContainer.ReusableGetAdaptor[] lookedUp) throws HiveException {
    MapJoinRowContainer ofKey = lookedUp[hashed].getCurrentRows();
    // For a NULL key, Hive puts a row of NULLs or none in place of what it has found.
    Optional<IndexedInputs.Block> block =
        ofKey == null || !(inputs.rows(hashed) instanceof MapJoinRowContainer)
            ? Optional.empty()
            : indexOf(ofKey);
    if (block.isPresent()) {
      block.get().joinTo(inputs.rows(1 - hashed).rowIter().first(), borrowedKeys());
    } else {
      inputs.joinAllPairs();
    }
  }

  /** The operators that follow expect the streamed row's own objects there. */
  private Map<Integer, Object> borrowedKeys() throws HiveException {
    if (keyColumns.length == 0 || !(inputs.rows(hashed) instanceof UnwrapRowContainer)) {
      return Collections.emptyMap();
    }
    List<Object> any = inputs.rows(hashed).rowIter().first();
    Map<Integer, Object> keys = new HashMap<>();
    Arrays.stream(keyColumns).forEach(column -> keys.put(column, any.get(column)));
    return Collections.unmodifiableMap(keys);
  }

  private Optional<IndexedInputs.Block> indexOf(MapJoinRowContainer ofKey) throws HiveException {
    AbstractRowContainer<List<Object>> rows = inputs.rows(hashed);
    if (!rows.hasRows() || rows.isSingleRow()) {
      return Optional.empty();
    }
    Object key = hasKeys ? identity(ofKey) : this;
    Map<Object, Optional<IndexedInputs.Block>> indexes =
        key instanceof MapJoinRowContainer ? byContainer : byKey;
    Optional<IndexedInputs.Block> known = indexes.get(key);
    if (known != null) {
      return known;
    }
    AbstractRowContainer.RowIterator<List<Object>> each = rows.rowIter();
    int count = 0;
    for (List<Object> row = each.first();
        row != null && count < IndexedInputs.LEAST_ROWS;
        row = each.next()) {
      count++;
    }
    if (hasKeys && count < IndexedInputs.LEAST_ROWS) {
      return Optional.empty();
    }
    IndexedInputs.Block block =
        inputs.copy(hashed, each.first(), each, inputs.plan.mostBytes - bytes);
    Optional<IndexedInputs.Block> whole = Optional.of(block).filter(all -> all.following == null);
    bytes += whole.isPresent() ? block.bytes : 0;
    if (!whole.isPresent()) {
      LOG.warn(
          "JoinPilot tries every pair of one key, as an index of its rows would pass the budget");
    }
    indexes.put(key, whole);
    return whole;
  }

  /**
   * A table of objects has a container for each key. A packed one reuses its container, which knows
   * where the rows begin.
   */
  private Object identity(MapJoinRowContainer ofKey) {
    Optional<Field> lookUp =
        lookUps.computeIfAbsent(ofKey.getClass(), type -> Reflection.field(type, "hashMapResult"));
    if (!lookUp.isPresent()) {
      return ofKey;
    }
    Object result = requireNonNull(Reflection.get(lookUp.get(), ofKey));
    return requireNonNull(
        Reflection.get(
            offsets.computeIfAbsent(
                result.getClass(),
                type ->
                    Reflection.field(type, "firstOffset").orElseThrow(IllegalStateException::new)),
            result));
  }
}
