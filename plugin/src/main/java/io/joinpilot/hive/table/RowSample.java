package io.joinpilot.hive.table;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.joinpilot.cache.Recent;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.lookup.Deadline;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.SerDeException;

/**
 * Tries a scan's conditions on the first rows of a few of its files, through Hive's own readers.
 */
final class RowSample {
  private static final int FILES = 4;
  private static final int ROWS_PER_FILE = 20_000;
  private static final Duration TIME_PER_FILE = Duration.ofMillis(500);

  /** Rows counted, and rows that passed. */
  private static final Recent<List<Object>, double[]> TAKEN = new Recent<>(2_000, Long.MAX_VALUE);

  private final Table table;

  /** Only rows that pass the first {@link #given} of them count. */
  private final List<ExprNodeDesc> conditions;

  private final int given;

  private final Configuration conf;

  private RowSample(Table table, List<ExprNodeDesc> conditions, int given, Configuration conf) {
    this.table = table;
    this.conditions = RowExpressions.copies(conditions, Collections.emptyList());
    this.given = given;

    this.conf = conf;
  }

  /** Empty unless the conditions are safe to run in the server, on plain files. */
  static Optional<RowSample> of(
      Table table, List<ExprNodeDesc> given, List<ExprNodeDesc> tried, Configuration conf) {
    Set<String> stored = table.getCols().stream().map(FieldSchema::getName).collect(toSet());
    List<ExprNodeDesc> conditions = new ArrayList<>(given);
    // The partitions have been chosen by these already.
    conditions.removeIf(
        condition -> Collections.disjoint(Operators.copy(condition.getCols()), stored));
    conditions.addAll(tried);
    boolean safe = !AcidUtils.isTransactionalTable(table) && ServerSafe.over(stored, conditions);
    return safe
        ? Optional.of(new RowSample(table, conditions, conditions.size() - tried.size(), conf))
        : Optional.empty();
  }

  OptionalDouble share(List<DataFile> files) throws Exception {
    List<DataFile> readable =
        files.stream().filter(file -> RowRuns.canRead(file, table)).collect(toList());
    double weights = 0;
    double share = 0;
    double rows = 0;
    for (DataFile file : FileCheck.spread(readable, FILES)) {
      List<Object> key = file.key(given, RowExpressions.texts(conditions));
      Optional<double[]> known = TAKEN.get(key);
      double[] counts = known.isPresent() ? known.get() : ReadLimits.sample(() -> count(file));
      if (counts[0] > 0) {
        TAKEN.put(key, counts);
        rows += counts[0];
        weights += (double) file.length();
        share += (double) file.length() * counts[1] / counts[0];
      }
    }
    // What no row of a sample passes, a few of the others may.
    return rows == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(Math.max(share / weights, 0.5 / rows));
  }

  private double[] count(DataFile file) throws IOException, HiveException, SerDeException {
    RowExpressions tests = new RowExpressions(table, conditions);
    double[] counts = new double[2];
    RowRuns.Sink counter =
        (run, row) -> {
          if (tests.hold(0, given, row)) {
            counts[0]++;
            counts[1] += tests.hold(given, conditions.size(), row) ? 1 : 0;
          }
        };
    new RowRuns(file, tests.row, counter, new Deadline(TIME_PER_FILE))
        .readFirst(table, ROWS_PER_FILE, conf);
    return counts;
  }
}
