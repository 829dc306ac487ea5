package io.joinpilot.rewrite.index;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntConsumer;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** For a branch that is a range. */
final class RangeIndex implements BranchIndex {
  private final List<OperandReader> probing;

  /**
   * The comparison in which the indexed row's value is the lesser. It is the greater in the other.
   */
  private final int start;

  /** By comparison, the indexed rows' values in order, if they are text. */
  private final String[][] texts = new String[2][];

  private final SpanTree spans;

  RangeIndex(
      List<OperandReader> own, List<OperandReader> probing, int start, List<List<Object>> rows) {
    this.probing = probing;
    this.start = start;
    Arrays.setAll(
        texts,
        comparison ->
            own.get(comparison).isText()
                ? sortedTexts(own.get(comparison), comparison != start, rows)
                : new String[0]);
    double[] starts = new double[rows.size()];
    double[] ends = new double[rows.size()];
    for (int id = 0; id < rows.size(); id++) {
      try {
        starts[id] = own.get(start).place(rows.get(id), false, texts[start]);
        ends[id] = own.get(1 - start).place(rows.get(id), true, texts[1 - start]);
      } catch (HiveException | RuntimeException leftToTheCondition) {
        // Hive may never come to evaluate it for this row, and fails by itself if it does.
        starts[id] = Double.NEGATIVE_INFINITY;
        ends[id] = Double.POSITIVE_INFINITY;
      }
    }
    spans = new SpanTree(starts, ends);
  }

  private static String[] sortedTexts(
      OperandReader reader, boolean greatest, List<List<Object>> rows) {
    Set<String> texts = new HashSet<>();
    for (List<Object> row : rows) {
      try {
        texts.add(reader.text(row, greatest));
      } catch (HiveException | RuntimeException leftToTheCondition) {
        // Such a row is always found, and needs no place.
      }
    }
    return texts.stream().filter(Objects::nonNull).sorted().toArray(String[]::new);
  }

  @Override
  public void find(List<Object> row, IntConsumer found) throws HiveException {
    spans.find(
        probing.get(start).place(row, true, texts[start]),
        probing.get(1 - start).place(row, false, texts[1 - start]),
        found);
  }
}
