package io.joinpilot.hive.read;

import io.joinpilot.decide.HashTableLoad;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.estimate.Estimator;
import io.joinpilot.hive.faults.InputShape;
import io.joinpilot.hive.faults.Remedies;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.join.Engine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.TableType;
import org.apache.hadoop.hive.ql.exec.Operator;

/**
 * Reads the joins of one graph, and keeps count of the hash tables that each leaves in its vertex.
 */
public final class JoinSites {
  private static final double SPLIT_BYTES = 256e6;

  final PlanGraph graph;
  final Engine engine;
  final Remedies remedies;
  final Estimator trusting;
  final Estimator checking;
  private final Configuration conf;
  private final Map<Object, HashTableLoad> loads = new HashMap<>();

  public JoinSites(PlanGraph graph, Engine engine, Configuration conf) {
    this.graph = graph;
    this.engine = engine;
    this.remedies = new Remedies(engine);
    this.conf = conf;
    this.trusting = new Estimator(graph, false);
    this.checking = new Estimator(graph, true);
  }

  public JoinSite read(Operator<?> join) {
    return new JoinSite(this, join);
  }

  /** Notes what is hashed where this join's output is made. */
  public void setLoad(Operator<?> join, HashTableLoad load) {
    loads.put(graph.identity(join), load);
  }

  HashTableLoad load(List<JoinEdge> feeds) {
    HashTableLoad load = HashTableLoad.NONE;
    for (Operator<?> operator : sameVertex(feeds, true)) {
      if (Operators.isJoin(operator)) {
        load = load.orHeavier(loads.getOrDefault(graph.identity(operator), HashTableLoad.NONE));
      }
    }
    List<Operator<?>> own = sameVertex(feeds, false);
    for (Operator<?> operator : own) {
      for (Operator<?> branch : Operators.children(operator)) {
        // A multi-insert forks, and each of its branches may hash in this vertex.
        if (engine == Engine.TEZ && !own.contains(branch) && !Operators.isShuffle(operator)) {
          load = load.and(heaviestFrom(branch));
        }
      }
    }
    return load;
  }

  private HashTableLoad heaviestFrom(Operator<?> branch) {
    return Operators.<Operator<?>>reach(
            Collections.singletonList(branch),
            operator ->
                Operators.isShuffle(operator)
                    ? Collections.emptyList()
                    : Operators.children(operator))
        .stream()
        .filter(Operators::isJoin)
        .map(join -> loads.getOrDefault(graph.identity(join), HashTableLoad.NONE))
        .reduce(HashTableLoad.NONE, HashTableLoad::orHeavier);
  }

  /**
   * The tasks that make an input's rows: a split of the tables scanned there, or else a reducer.
   */
  long tasks(List<JoinEdge> feeds, double carriedBytes) {
    double scanned = 0;
    for (Operator<?> operator : sameVertex(feeds, false)) {
      Optional<TableRead> table = graph.table(operator);
      scanned += table.isPresent() ? table.get().size(true).bytes : 0;
    }
    double split =
        engine == Engine.TEZ
            ? Math.min(SPLIT_BYTES, conf.getDouble("tez.grouping.max-size", SPLIT_BYTES))
            : conf.getDouble("mapreduce.input.fileinputformat.split.maxsize", SPLIT_BYTES);
    double reducers = (double) conf.getLong("mapreduce.job.reduces", -1);
    if (reducers <= 0) {
      reducers = carriedBytes / conf.getDouble("hive.exec.reducers.bytes.per.reducer", SPLIT_BYTES);
    }
    double tasks = scanned > 0 ? scanned / split : reducers;
    return (long) Math.max(1, Math.ceil(Double.isFinite(tasks) ? tasks : 1000));
  }

  /** Without the tables beneath an earlier join or shuffle, which are read for that. */
  double scannedRows(List<JoinEdge> feeds) {
    double rows = 0;
    for (Operator<?> operator : sameVertex(feeds, true)) {
      rows += graph.table(operator).map(table -> table.size(true).rows).orElse(0.0);
    }
    return rows;
  }

  InputShape shape(List<JoinEdge> feeds, IntPredicate keyMayBeNan) {
    List<Operator<?>> operators =
        Operators.reach(
            sources(feeds),
            operator ->
                Operators.isShuffle(operator)
                    ? Collections.emptyList()
                    : Operators.parents(operator));
    return new InputShape(
        feeds.isEmpty() ? Collections.emptyList() : feeds.get(0).keys,
        feeds.isEmpty() ? Collections.emptyList() : feeds.get(0).values,
        operators,
        graph.tables(operators),
        operators.stream().anyMatch(graph::isSampled),
        keyMayBeNan,
        conf);
  }

  boolean vectorizes() {
    return conf.getBoolean("hive.vectorized.execution.enabled", true);
  }

  /** Whether Hive, as it is set, plans bucket or sort-merge joins on this table. */
  boolean usesBuckets(TableRead read) {
    if (read.table.getNumBuckets() <= 0) {
      return false;
    }
    if (engine == Engine.MR) {
      return conf.getBoolean(HiveKeys.SORT_MERGE_ON_MR, false);
    }
    return read.table.getTableType() != TableType.EXTERNAL_TABLE
        || !conf.getBoolean("hive.disable.unsafe.external.table.operations", false);
  }

  List<Operator<?>> beneath(List<JoinEdge> feeds) {
    return Operators.reach(sources(feeds), graph::upstream);
  }

  private List<Operator<?>> sameVertex(List<JoinEdge> feeds, boolean stopAtJoins) {
    return Operators.reach(
        sources(feeds),
        operator ->
            Operators.isShuffle(operator) || (stopAtJoins && Operators.isJoin(operator))
                ? Collections.emptyList()
                : graph.upstream(operator));
  }

  private static List<Operator<?>> sources(List<JoinEdge> feeds) {
    return feeds.stream().map(feed -> feed.source).collect(Collectors.toCollection(ArrayList::new));
  }
}
