package io.joinpilot.decide;

import static java.util.stream.Collectors.toList;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Whether one task of a shuffle join would get far more rows than the others. */
public final class Skew {
  // A smaller join is over too soon for its skew to be worth a sample.
  private static final long LEAST_REDUCERS = 4;
  private static final long LEAST_ROWS = 100_000;

  /** One key's rows, as a multiple of a reducer's even share. */
  private static final double SKEWED = 2;

  private Skew() {}

  /**
   * Whether one key of an input of {@code rows} rows could be too large, were it frequent enough.
   */
  public static boolean couldMatter(long reducers, double rows, double allRows) {
    return reducers >= LEAST_REDUCERS
        && rows >= LEAST_ROWS
        && isTooLarge(1, reducers, rows, allRows);
  }

  /** For a key that has this share of its input's rows. */
  public static boolean isTooLarge(double share, long reducers, double rows, double allRows) {
    return share * rows / allRows * (double) reducers >= SKEWED;
  }

  /** The inputs that have a key too large for one reducer. */
  public static List<Integer> skewedInputs(Join join) {
    return IntStream.range(0, join.inputs().size())
        .filter(input -> evenShares(join, input) >= SKEWED)
        .boxed()
        .collect(toList());
  }

  /** How many times as long as an even shuffle its slowest task takes. */
  static double waitFactor(Join join) {
    return skewedInputs(join).stream()
        .mapToDouble(input -> evenShares(join, input))
        .max()
        .orElse(1);
  }

  private static double evenShares(Join join, int position) {
    Candidate input = join.inputs().get(position);
    double rows = (double) input.rows().orElse(0);

    double all = join.inputs().stream().mapToDouble(each -> (double) each.rows().orElse(0)).sum();
    double byInput =
        couldMatter(join.reducers(), rows, all)
            ? input.keySkew().orElse(0) * rows / all * (double) join.reducers()
            : 0;
    return Math.max(
        byInput, couldMatter(join.reducers(), rows, rows) ? byOutput(join, position) : 0);
  }

  /**
   * A key that is frequent in every input counts for the one that has the most rows of it, of those
   * that may stream.
   */
  private static double byOutput(Join join, int position) {
    Optional<Map.Entry<Long, Double>> hottest =
        join.outputByKey().entrySet().stream()
            .max(Map.Entry.comparingByValue())
            .filter(key -> key.getValue() >= LEAST_ROWS);
    if (!hottest.isPresent()) {
      return 0;
    }
    int owner =
        IntStream.range(0, join.inputs().size())
            .boxed()
            .max(
                Comparator.<Integer, Boolean>comparing(join::preserves)
                    .thenComparingDouble(
                        each ->
                            Prices.rows(join.inputs().get(each))
                                * join.inputs().get(each).keyShares().of(hottest.get().getKey())))
            .orElse(position);
    return owner == position
        ? hottest.get().getValue() / join.outputRows() * (double) join.reducers()
        : 0;
  }
}
