package io.joinpilot.rewrite.index;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.ObjectSizes;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Reflection;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.CommonJoinOperator;
import org.apache.hadoop.hive.ql.exec.persistence.AbstractRowContainer;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.io.ShortWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.jspecify.annotations.Nullable;

/**
 * The two inputs of one join operator in a task, with the rows that Hive holds of the current key.
 * It hands Hive's own code only the pairs that may match. That code still tries the whole condition
 * on each, and still decides what becomes of a row with no match.
 */
final class IndexedInputs {
  /** A nested loop over fewer rows is no slower. */
  static final int LEAST_ROWS = 8;

  // A row's list and its places in the index, and each value's object.
  private static final long ROW_BYTES = 120;
  private static final long VALUE_BYTES = 48;

  final IndexPlan plan;
  private final Step hivesJoin;
  private final AbstractRowContainer<List<Object>>[] storage;
  private final int[] tags = new int[2];
  private final List<List<ObjectInspector>> types = new ArrayList<>();

  /**
   * What Hive holds, which for a column that a map join takes from the streamed row's key is not of
   * the standard kind.
   */
  private final List<List<ObjectInspector>> held = new ArrayList<>();

  /** By branch, input and comparison. */
  private final List<List<List<OperandReader>>> readers = new ArrayList<>();

  /** Hive's own code for the rows in storage. */
  interface Step {
    void run() throws HiveException;
  }

  @SuppressWarnings("unchecked")
  IndexedInputs(IndexPlan plan, CommonJoinOperator<?> join, Step hivesJoin) throws HiveException {
    this.plan = plan;
    this.hivesJoin = hivesJoin;
    storage = (AbstractRowContainer<List<Object>>[]) read(join, "storage");
    Byte[] order = (Byte[]) read(join, "order");
    List<ObjectInspector>[] inspectors =
        (List<ObjectInspector>[]) read(join, "joinValuesStandardObjectInspectors");
    List<String> names = join.getConf().getOutputColumnNames();
    List<ObjectInspector> rows = new ArrayList<>();
    Iterator<? extends StructField> output =
        ((StructObjectInspector) join.getOutputObjInspector()).getAllStructFieldRefs().iterator();
    for (int input = 0; input < 2; input++) {
      tags[input] = order[input];
      List<ObjectInspector> columns = Operators.copy(inspectors[tags[input]]);
      types.add(columns);
      held.add(
          columns.stream()
              .map(column -> output.next().getFieldObjectInspector())
              .collect(toList()));
      rows.add(
          ObjectInspectorFactory.getStandardStructObjectInspector(
              new ArrayList<>(names.subList(0, columns.size())), columns));
      names = names.subList(columns.size(), names.size());
    }
    for (IndexPlan.Branch branch : plan.branches) {
      List<List<OperandReader>> ofBranch = Arrays.asList(new ArrayList<>(), new ArrayList<>());
      for (IndexPlan.Comparison comparison : branch.comparisons) {
        for (int input = 0; input < 2; input++) {
          ofBranch.get(input).add(new OperandReader(comparison, input, rows.get(input)));
        }
      }
      readers.add(ofBranch);
    }
  }

  static Field field(String name) {
    return Reflection.field(CommonJoinOperator.class, name)
        .orElseThrow(() -> new NoSuchFieldError(name));
  }

  AbstractRowContainer<List<Object>> rows(int input) {
    return storage[tags[input]];
  }

  void setRows(int input, AbstractRowContainer<List<Object>> rows) {
    storage[tags[input]] = rows;
  }

  void joinAllPairs() throws HiveException {
    hivesJoin.run();
  }

  /** Copies rows from {@code first} on, until they end or take this many bytes. */
  Block copy(
      int input,
      List<Object> first,
      AbstractRowContainer.RowIterator<List<Object>> rest,
      long mostBytes)
      throws HiveException {
    Block block = new Block(input);
    List<ObjectInspector> columns = held.get(input);
    List<Object> row = first;
    for (; row != null && block.bytes <= mostBytes; row = rest.next()) {
      List<Object> copy = new ArrayList<>(row.size());
      for (int column = 0; column < columns.size(); column++) {
        copy.add(
            ObjectInspectorUtils.copyToStandardObject(
                row.get(column),
                columns.get(column),
                ObjectInspectorUtils.ObjectInspectorCopyOption.WRITABLE));
        block.bytes += VALUE_BYTES + ObjectSizes.of(row.get(column), columns.get(column));
      }
      if (row.size() > columns.size()) {
        // Which of an outer join's conditions on this input alone the row has failed.
        copy.add(new ShortWritable(((ShortWritable) row.get(row.size() - 1)).get()));
      }
      block.rows.add(copy);
      block.bytes += ROW_BYTES * readers.size();
    }
    block.following = row;
    return block;
  }

  /** Copies of rows of one input, and once it is asked for, their index. */
  final class Block {
    final List<List<Object>> rows = new ArrayList<>();
    long bytes;

    /** The first row that did not fit. */
    @Nullable List<Object> following;

    private final int input;
    private final List<BranchIndex> branches = new ArrayList<>();
    private @Nullable Candidates candidates;

    private Block(int input) {
      this.input = input;
    }

    void release() {
      rows.clear();
      branches.clear();
      candidates = null;
    }

    /** Joins these rows to the one row that storage has of the other input. */
    void joinTo(List<Object> row) throws HiveException {
      joinTo(row, Collections.emptyMap());
    }

    /** {@code borrowed} are the values, by column, that all these rows take from that one. */
    void joinTo(List<Object> row, Map<Integer, Object> borrowed) throws HiveException {
      Candidates found = find(row);
      if (!found.hasRows() && !plan.dropsUnmatched) {
        // Any row will do: it fails the condition, as all the others would.
        found.accept(0);
      }
      if (found.hasRows()) {
        borrowed.forEach(found::fill);
        setRows(input, found);
        hivesJoin.run();
      }
    }

    /** Those that may match this row of the other input. They are valid until the next call. */
    Candidates find(List<Object> row) {
      Candidates found = candidates == null ? index() : candidates;
      found.clearRows();
      try {
        if (plan.dropsUnmatched || !hasFailedItsOwnCondition(row)) {
          for (BranchIndex branch : branches) {
            branch.find(row, found);
          }
        }
      } catch (HiveException | RuntimeException leftToTheCondition) {
        IntStream.range(0, rows.size()).forEach(found);
      }
      return found;
    }

    private Candidates index() {
      for (int branch = 0; branch < readers.size(); branch++) {
        List<OperandReader> own = readers.get(branch).get(input);
        List<OperandReader> probing = readers.get(branch).get(1 - input);
        branches.add(
            plan.branches.get(branch).isRange
                ? new RangeIndex(own, probing, input, rows)
                : new EqualityIndex(own, probing, rows));
      }
      candidates = new Candidates(rows);
      return candidates;
    }

    private boolean hasFailedItsOwnCondition(List<Object> row) {
      return row.size() > types.get(1 - input).size()
          && ((ShortWritable) row.get(row.size() - 1)).get() != 0;
    }
  }

  private static Object read(CommonJoinOperator<?> join, String name) {
    return requireNonNull(Reflection.get(field(name), join));
  }
}
