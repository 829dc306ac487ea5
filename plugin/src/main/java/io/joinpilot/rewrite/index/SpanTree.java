package io.joinpilot.rewrite.index;

import java.util.Arrays;
import java.util.Comparator;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Finds the spans that start at or before one value and end at or after another, in time that grows
 * with the number found and only by the logarithm with the number held. A span may end before it
 * starts.
 */
final class SpanTree {
  /** Sorted. */
  private final double[] starts;

  private final int[] ids;

  /**
   * A binary tree over the spans in that order, from index 1, with the greatest end beneath each
   * node.
   */
  private final double[] greatestEnds;

  /**
   * The greatest end among the spans up to each. It ends most searches after the last span that
   * they find.
   */
  private final double[] greatestSoFar;

  private final int leaves;

  /** A span's id is its position. One whose start or end is NaN is never found. */
  SpanTree(double[] allStarts, double[] allEnds) {
    ids =
        IntStream.range(0, allStarts.length)
            .filter(id -> !Double.isNaN(allStarts[id]) && !Double.isNaN(allEnds[id]))
            .boxed()
            .sorted(Comparator.comparingDouble(id -> allStarts[id]))
            .mapToInt(Integer::intValue)
            .toArray();
    starts = Arrays.stream(ids).mapToDouble(id -> allStarts[id]).toArray();
    leaves = Integer.highestOneBit(Math.max(1, 2 * ids.length - 1));
    greatestEnds = new double[2 * leaves];
    Arrays.fill(greatestEnds, Double.NEGATIVE_INFINITY);
    greatestSoFar = new double[ids.length];
    for (int index = 0; index < ids.length; index++) {
      greatestEnds[leaves + index] = allEnds[ids[index]];
      greatestSoFar[index] =
          Math.max(
              allEnds[ids[index]],
              index == 0 ? Double.NEGATIVE_INFINITY : greatestSoFar[index - 1]);
    }
    for (int node = leaves - 1; node > 0; node--) {
      greatestEnds[node] = Math.max(greatestEnds[2 * node], greatestEnds[2 * node + 1]);
    }
  }

  /** Finds nothing if either is NaN. */
  void find(double latestStart, double earliestEnd, IntConsumer found) {
    int index = countAtMost(latestStart) - 1;
    while (index >= 0 && greatestSoFar[index] >= earliestEnd) {
      index = lastThatReaches(index, earliestEnd);
      found.accept(ids[index--]);
    }
  }

  private int countAtMost(double value) {
    int low = 0;
    int high = starts.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (starts[middle] <= value) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** There must be one at or before this index. */
  private int lastThatReaches(int index, double end) {
    int node = leaves + index;
    while (greatestEnds[node] < end) {
      node = (node >> Integer.numberOfTrailingZeros(node)) - 1;
    }
    while (node < leaves) {
      node = greatestEnds[2 * node + 1] >= end ? 2 * node + 1 : 2 * node;
    }
    return node - leaves;
  }
}
