package io.joinpilot.rewrite.index;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/**
 * Finds, among some rows of one input, those that may meet one branch of the condition with a row
 * of the other.
 */
final class BranchIndex {
  private static final String[] NO_TEXTS = {};
  private static final double[] NO_PLACES = {};

  private final boolean isRange;
  private final List<OperandReader> probing;

  /**
   * The comparison in which the indexed row's value is the lesser. It is the greater in the other.
   */
  private final int start;

  private final String[][] texts = {NO_TEXTS, NO_TEXTS};
  private final SpanTree spans;
  private final EqualRows equalRows;
  private final int rowCount;

  /** {@code readers} has those of each input. */
  BranchIndex(
      boolean isRange, List<List<OperandReader>> readers, int indexed, List<List<Object>> rows) {
    this.isRange = isRange;
    this.probing = readers.get(1 - indexed);
    this.start = indexed;
    this.rowCount = rows.size();
    List<OperandReader> own = readers.get(indexed);
    for (int comparison = 0; isRange && comparison < 2; comparison++) {
      texts[comparison] =
          own.get(comparison).isText()
              ? sortedTexts(own.get(comparison), comparison != start, rows)
              : NO_TEXTS;
    }
    double[] starts = new double[rowCount];
    double[] ends = new double[rowCount];
    for (int id = 0; id < rowCount; id++) {
      try {
        starts[id] =
            isRange
                ? own.get(start).place(rows.get(id), false, texts[start])
                : OperandReader.hash(own, rows.get(id));
        ends[id] =
            isRange ? own.get(1 - start).place(rows.get(id), true, texts[1 - start]) : starts[id];
      } catch (HiveException | RuntimeException leftToTheCondition) {
        // Hive may never come to evaluate it for this row, and fails by itself if it does.
        starts[id] = Double.NEGATIVE_INFINITY;
        ends[id] = Double.POSITIVE_INFINITY;
      }
    }
    spans = isRange ? new SpanTree(starts, ends) : new SpanTree(NO_PLACES, NO_PLACES);
    equalRows = new EqualRows(isRange ? NO_PLACES : starts);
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

  void find(List<Object> row, IntConsumer found) {
    double latestStart;
    double earliestEnd;
    try {
      latestStart =
          isRange
              ? probing.get(start).place(row, true, texts[start])
              : OperandReader.hash(probing, row);
      earliestEnd =
          isRange ? probing.get(1 - start).place(row, false, texts[1 - start]) : latestStart;
    } catch (HiveException | RuntimeException leftToTheCondition) {
      IntStream.range(0, rowCount).forEach(found);
      return;
    }
    if (isRange) {
      spans.find(latestStart, earliestEnd, found);
    } else {
      equalRows.find(latestStart, found);
    }
  }
}
