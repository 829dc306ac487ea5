package io.joinpilot.it.proof;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;

/** Holds other forms of one call against the results that a given form has row by row. */
final class Comparison {
  /** Half of a batch, which leaves room for rows that are not selected. */
  private static final int BATCH_ROWS = 512;

  private static final int ROWS_TRIED_ALONE = 36;

  private final Call call;
  private final List<String> expected;
  private final List<List<Integer>> batches = new ArrayList<>();

  Comparison(Call call, ExprNodeDesc reference, Random random) throws HiveException {
    this.call = call;
    expected = Results.rowByRow(reference, call);
    // Vectorized code has a path for columns with NULLs, one for those without, and one for those
    // that repeat a value. The batches follow each other, so each finds what the last one left.
    addBatches(row -> true);
    addBatches(row -> Arrays.stream(call.rows.get(row)).allMatch(Objects::nonNull));
    for (int column = 0; column < call.types.size(); column++) {
      int at = column;
      String value = Results.spelling(call.rows.get(random.nextInt(call.rows.size()))[at]);
      addBatches(row -> call.rows.get(row)[at] == null);
      addBatches(row -> Results.spelling(call.rows.get(row)[at]).equals(value));
    }
    for (int row = 0; row < ROWS_TRIED_ALONE; row++) {
      addBatches(Integer.valueOf(row)::equals);
    }
    addBatches(row -> row % 3 == 0);
  }

  private void addBatches(IntPredicate chosen) {
    List<Integer> rows =
        IntStream.range(0, call.rows.size())
            .filter(row -> chosen.test(row) && !expected.get(row).equals(Results.FAILS))
            .boxed()
            .collect(toList());
    for (int from = 0; from < rows.size(); from += BATCH_ROWS) {
      batches.add(rows.subList(from, Math.min(rows.size(), from + BATCH_ROWS)));
    }
  }

  /** Vectorized code also evaluates rows that a condition around the call would have kept off. */
  Optional<String> failure() {
    int row = expected.indexOf(Results.FAILS);
    return row < 0 ? Optional.empty() : Optional.of(describe(row, "should not", "row by row"));
  }

  /** The same, unless this form fails on that row too when it is vectorized. */
  Optional<String> failureUnlike(ExprNodeDesc form, boolean filters, HiveConf conf)
      throws HiveException {
    int row = expected.indexOf(Results.FAILS);
    return row >= 0
            && new Vectorized(form, call, filters, true, conf)
                .evaluate(Collections.singletonList(row), false)
                .get(0)
                .startsWith(Results.FAILS)
        ? Optional.empty()
        : failure();
  }

  /** The first row for which this form, run row by row, gives another result. */
  Optional<String> rowByRow(ExprNodeDesc form) throws HiveException {
    List<String> results = Results.rowByRow(form, call);
    return IntStream.range(0, results.size())
        .filter(row -> !results.get(row).equals(expected.get(row)))
        .mapToObj(row -> describe(row, results.get(row), "row by row"))
        .findFirst();
  }

  /** The same for it vectorized. Empty too if Hive cannot vectorize it, and so would not. */
  Optional<String> vectorized(ExprNodeDesc form, boolean filters, HiveConf conf) {
    Optional<String> difference = vectorized(form, filters, false, conf);
    return difference.isPresent() || call.types.stream().noneMatch(Vectorized::isShortDecimal)
        ? difference
        : vectorized(form, filters, true, conf).map(text -> text + " with short decimals");
  }

  private Optional<String> vectorized(
      ExprNodeDesc form, boolean filters, boolean shortDecimals, HiveConf conf) {
    try {
      return compare(new Vectorized(form, call, filters, shortDecimals, conf), filters);
    } catch (HiveException notVectorized) {
      return Optional.empty();
    } catch (RuntimeException | AssertionError failure) {
      return Optional.of(call + " cannot be set up: " + failure);
    }
  }

  private Optional<String> compare(Vectorized vectorized, boolean filters) {
    for (List<Integer> rows : batches) {
      for (boolean sparse : new boolean[] {false, true}) {
        List<String> results = vectorized.evaluate(rows, sparse);
        for (int index = 0; index < rows.size(); index++) {
          String wanted = expected.get(rows.get(index));
          if (!results.get(index).equals(filters ? "" + wanted.equals("true") : wanted)) {
            String way = (filters ? "in a filter of " : "in a select of ") + rows.size();
            return Optional.of(describe(rows.get(index), results.get(index), way));
          }
        }
      }
    }
    return Optional.empty();
  }

  private String describe(int row, String result, String way) {
    return String.format(
            "%s at %s gives %s, but %s %s",
            call,
            Arrays.stream(call.rows.get(row)).map(Results::spelling).collect(toList()),
            expected.get(row),
            result,
            way)
        .replace("\n", "\\n");
  }
}
