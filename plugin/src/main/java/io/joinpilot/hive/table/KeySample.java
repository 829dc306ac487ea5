package io.joinpilot.hive.table;

import io.joinpilot.cache.Recent;
import io.joinpilot.estimate.KeyShares;
import io.joinpilot.estimate.KeyTally;
import io.joinpilot.hive.keys.KeyDigest;
import io.joinpilot.lookup.Deadline;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.jspecify.annotations.Nullable;

/**
 * Finds a scan's frequent join keys in short runs of rows, at even steps over all of its bytes: the
 * first rows of a sorted file would tell nothing.
 */
final class KeySample {
  private static final int RUNS = 64;
  private static final Recent<List<Object>, KeyShares> TAKEN = new Recent<>(500, Long.MAX_VALUE);

  /** The server may only have been busy, so these are taken again. */
  private static final Recent<List<Object>, KeyShares> CUT_SHORT =
      new Recent<>(500, TimeUnit.MINUTES.toNanos(10));

  /** All that the answer depends on beside the files. */
  final List<Object> question;

  private final Table table;

  /** The key's columns, and then the conditions that a row must pass to count. */
  private final List<ExprNodeDesc> expressions;

  private final boolean[] nullSafe;
  private final Configuration conf;
  private boolean cutShort;

  KeySample(
      Table table,
      List<ExprNodeDesc> keys,
      boolean[] nullSafe,
      List<ExprNodeDesc> conditions,
      Configuration conf) {
    this.table = table;
    this.expressions = RowExpressions.copies(keys, conditions);
    this.nullSafe = nullSafe;
    this.conf = conf;
    question = Arrays.asList(Arrays.toString(nullSafe), RowExpressions.texts(expressions));
  }

  /** {@code last} says that no longer sample follows, so that even an unclear answer is kept. */
  KeyShares take(List<DataFile> files, Duration allowance, boolean last) throws Exception {
    Map<DataFile, Integer> runs = runsByFile(files);
    List<Object> key = new ArrayList<>(question);
    for (Map.Entry<DataFile, Integer> file : runs.entrySet()) {
      key.add(file.getKey().key(file.getValue()));
    }
    Optional<KeyShares> known = known(key);
    if (known.isPresent()) {
      return known.get();
    }
    // Another statement may take the same sample while this one waits for its turn.
    return ReadLimits.sample(
        () -> {
          Optional<KeyShares> meanwhile = known(key);
          if (meanwhile.isPresent()) {
            return meanwhile.get();
          }
          KeyShares shares = read(runs, allowance.toNanos());
          if (shares.sampled || last) {
            (cutShort ? CUT_SHORT : TAKEN).put(key, shares);
          }
          return shares;
        });
  }

  private static Optional<KeyShares> known(List<Object> key) {
    Optional<KeyShares> whole = TAKEN.get(key);
    return whole.isPresent() ? whole : CUT_SHORT.get(key);
  }

  /** In no order of the table's, so that a sample that runs out of time is still a fair one. */
  private static Map<DataFile, Integer> runsByFile(List<DataFile> files) {
    List<DataFile> byPath = new ArrayList<>(files);
    byPath.sort(Comparator.comparing(file -> file.status.getPath()));
    double step = (double) files.stream().mapToLong(DataFile::length).sum() / RUNS;
    List<DataFile> chosen = new ArrayList<>();
    double end = 0;
    for (DataFile file : byPath) {
      end += (double) file.length();
      while ((chosen.size() + 0.5) * step < end) {
        chosen.add(file);
      }
    }
    Collections.shuffle(chosen, new Random(0));
    Map<DataFile, Integer> runs = new LinkedHashMap<>();
    chosen.forEach(file -> runs.merge(file, 1, Integer::sum));
    return runs;
  }

  private KeyShares read(Map<DataFile, Integer> runs, long nanos)
      throws IOException, HiveException, SerDeException {
    RowExpressions values = new RowExpressions(table, expressions);
    KeyTally tally = new KeyTally();
    Deadline deadline = new Deadline(Duration.ofNanos(nanos));
    cutShort = false;
    for (Map.Entry<DataFile, Integer> file : runs.entrySet()) {
      long left = deadline.nanosLeft();
      cutShort |= left <= 0;
      if (left > 0) {
        FileRuns found = new FileRuns(values);
        long share = Math.min(left, Math.max(left / 4, nanos * file.getValue() / RUNS));
        RowRuns reader =
            new RowRuns(file.getKey(), values.row, found, new Deadline(Duration.ofNanos(share)));
        reader.readEvenly(table, file.getValue(), conf);
        cutShort |= reader.stoppedEarly();
        found.addTo(tally, file.getValue());
      }
    }
    // That a file's first rows have no frequent key says nothing of its last.
    KeyShares shares = tally.shares();
    return cutShort && shares.skew() < KeyTally.LEAST_SHARE ? KeyShares.UNKNOWN : shares;
  }

  /** The keys of one file's runs, which are weighed once it is known how many rows they had. */
  private final class FileRuns implements RowRuns.Sink {
    private final Map<Integer, List<Long>> matching = new HashMap<>();
    private final Map<Integer, List<Long>> withNulls = new HashMap<>();
    private final @Nullable Object[] key = new Object[nullSafe.length];
    private final RowExpressions values;
    private final KeyDigest digest;
    private int rows;

    FileRuns(RowExpressions values) {
      this.values = values;
      digest = new KeyDigest(values.types, key.length);
    }

    @Override
    public void take(int run, Object row) throws HiveException {
      rows++;
      matching.computeIfAbsent(run, unused -> new ArrayList<>());
      if (values.hold(key.length, expressions.size(), row)) {
        for (int index = 0; index < key.length; index++) {
          key[index] = values.value(index, row);
        }
        (KeyDigest.canMatch(key, nullSafe) ? matching : withNulls)
            .computeIfAbsent(run, unused -> new ArrayList<>())
            .add(digest.of(key));
      }
    }

    void addTo(KeyTally all, double weight) {
      matching.forEach(
          (run, found) ->
              all.add(found, withNulls.getOrDefault(run, Collections.emptyList()), weight / rows));
    }
  }
}
