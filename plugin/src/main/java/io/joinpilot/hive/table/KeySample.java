package io.joinpilot.hive.table;

import io.joinpilot.cache.Recent;
import io.joinpilot.estimate.KeyShares;
import io.joinpilot.estimate.KeyTally;
import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.keys.KeyDigest;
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
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluator;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluatorFactory;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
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

  private final Table table;
  private final List<ExprNodeDesc> keys;
  private final List<ExprNodeDesc> conditions;
  private final boolean[] nullSafe;
  private final Configuration conf;

  private final List<FieldSchema> columns = new ArrayList<>();
  private final KeyTally tally = new KeyTally();
  private final List<ExprNodeEvaluator<?>> evaluators = new ArrayList<>();
  private final ObjectInspector[] types;
  private boolean cutShort;

  KeySample(
      Table table,
      List<ExprNodeDesc> keys,
      boolean[] nullSafe,
      List<ExprNodeDesc> conditions,
      Configuration conf) {
    this.table = table;
    this.keys = keys;
    this.nullSafe = nullSafe;
    this.conditions = conditions;
    this.conf = conf;
    // In the types that Hive's plan has for them, which a SerDe may give in place of the declared.
    Expressions.columns(expressions())
        .forEach((name, column) -> columns.add(new FieldSchema(name, column.getTypeString(), "")));
    types = new ObjectInspector[keys.size() + conditions.size()];
  }

  KeyShares take(List<DataFile> files, Duration allowance)
      throws IOException, HiveException, SerDeException {
    Map<DataFile, Integer> runs = runsByFile(files);
    List<Object> question = new ArrayList<>();
    for (Map.Entry<DataFile, Integer> file : runs.entrySet()) {
      question.add(file.getKey().key(file.getValue()));
    }
    question.add(Arrays.toString(nullSafe));
    expressions().forEach(e -> question.add(e.getExprString() + e.getTypeString()));
    Optional<KeyShares> known = TAKEN.get(question);
    known = known.isPresent() ? known : CUT_SHORT.get(question);
    if (known.isPresent()) {
      return known.get();
    }
    KeyShares shares = read(runs, allowance.toNanos());
    (cutShort ? CUT_SHORT : TAKEN).put(question, shares);
    return shares;
  }

  private List<ExprNodeDesc> expressions() {
    List<ExprNodeDesc> all = new ArrayList<>(keys);
    all.addAll(conditions);
    return all;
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
    TypedRow row = new TypedRow(table, columns);
    for (ExprNodeDesc expression : expressions()) {
      ExprNodeEvaluator<?> evaluator = ExprNodeEvaluatorFactory.get(expression.clone());
      types[evaluators.size()] = evaluator.initialize(row.type);
      evaluators.add(evaluator);
    }
    long deadline = System.nanoTime() + nanos;
    for (Map.Entry<DataFile, Integer> file : runs.entrySet()) {
      long left = deadline - System.nanoTime();
      if (left > 0) {
        FileRuns found = new FileRuns();
        long share = Math.max(left / 4, nanos * file.getValue() / RUNS);
        RowRuns reader = new RowRuns(file.getKey(), row, found, System.nanoTime() + share);
        reader.read(table, file.getValue(), conf);
        cutShort |= reader.stoppedEarly();
        found.addTo(tally, file.getValue());
      }
    }
    // That a file's first rows have no frequent key says nothing of its last.
    KeyShares shares = tally.shares();
    return cutShort && shares.skew() == 0 ? KeyShares.UNKNOWN : shares;
  }

  /** The keys of one file's runs, which are weighed once it is known how many rows they had. */
  private final class FileRuns implements RowRuns.Sink {
    private final Map<Integer, List<Long>> matching = new HashMap<>();
    private final Map<Integer, Integer> nulls = new HashMap<>();
    private final @Nullable Object[] key = new Object[keys.size()];
    private final KeyDigest digest = new KeyDigest(types, key.length);
    private int rows;

    @Override
    public void take(int run, Object row) throws HiveException {
      rows++;
      List<Long> ofRun = matching.computeIfAbsent(run, unused -> new ArrayList<>());
      for (int index = key.length; index < types.length; index++) {
        Object passes = evaluators.get(index).evaluate(row);
        if (!Boolean.TRUE.equals(
            ((PrimitiveObjectInspector) types[index]).getPrimitiveJavaObject(passes))) {
          return;
        }
      }
      for (int index = 0; index < key.length; index++) {
        key[index] = evaluators.get(index).evaluate(row);
      }
      if (KeyDigest.canMatch(key, nullSafe)) {
        ofRun.add(digest.of(key));
      } else {
        nulls.merge(run, 1, Integer::sum);
      }
    }

    void addTo(KeyTally all, double weight) {
      matching.forEach((run, found) -> all.add(found, nulls.getOrDefault(run, 0), weight / rows));
    }
  }
}
