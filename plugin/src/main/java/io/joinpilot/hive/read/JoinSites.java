package io.joinpilot.hive.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.joinpilot.decide.HashTableLoad;
import io.joinpilot.estimate.Estimate;
import io.joinpilot.estimate.Estimator;
import io.joinpilot.estimate.InputEstimate;
import io.joinpilot.estimate.Statistics;
import io.joinpilot.feedback.InputKey;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.faults.Remedies;
import io.joinpilot.hive.faults.RowOrder;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.join.Engine;
import io.joinpilot.plan.JoinNode;
import io.joinpilot.plan.PlanNode;
import io.joinpilot.plan.ScanNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.TableType;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.JoinDesc;

/**
 * Reads the joins of one graph, and keeps count of the hash tables that each leaves in its vertex.
 */
public final class JoinSites {
  private static final double SPLIT_BYTES = 256e6;

  public final PlanGraph graph;
  public final Engine engine;
  final Remedies remedies;
  final JoinChains chains;
  public final PlanReader plan;
  public final Configuration conf;
  public final Surroundings surroundings;
  public final TezCounters counters;
  private final Map<PlanStatistics.Depth, Estimator> estimators =
      new EnumMap<>(PlanStatistics.Depth.class);
  private final Map<String, List<TableRead>> byAlias = new HashMap<>();
  private final Map<Object, HashTableLoad> loads = new HashMap<>();

  private final Map<Object, JoinSite> leftToHive = new HashMap<>();

  private final Set<Object> keepingRowOrder = new HashSet<>();

  /** What deciding needs to know that is not in the plan. */
  public interface Surroundings {
    String fingerprint();

    OptionalLong countedRows(InputKey input);

    /**
     * For each equality of the statement's text that has columns on both sides, the names on each.
     */
    List<List<Set<String>>> equatedColumns();

    /** Why no hash table of this statement can be cut off at the budget. */
    Optional<String> whyNoGuard();

    /** Why tasks cannot run a function of ours. */
    Optional<String> whyNotInTasks();

    /** Why no join of this statement may be steered. */
    Optional<String> whyLeftToHive();

    boolean maySee(TableRead read);
  }

  public JoinSites(PlanGraph graph, Engine engine, Configuration conf, Surroundings surroundings) {
    this.graph = graph;
    this.engine = engine;
    this.remedies = new Remedies(engine);
    this.plan = new PlanReader(graph);
    this.chains = new JoinChains(this);
    this.conf = conf;
    this.surroundings = surroundings;
    this.counters =
        engine == Engine.TEZ && graph instanceof LiveGraph
            ? TezCounters.of((LiveGraph) graph, conf)
            : TezCounters.UNLIMITED;
    for (Operator<?> join : graph.operators()) {
      if (Operators.isJoin(join) && RowOrder.mattersTo((JoinDesc) join.getConf(), engine)) {
        Operators.reach(graph.upstream(join), graph::upstream).stream()
            .filter(Operators::isJoin)
            .forEach(earlier -> keepingRowOrder.add(graph.identity(earlier)));
      }
    }
    for (PlanStatistics.Depth depth : PlanStatistics.Depth.values()) {
      estimators.put(
          depth,
          new Estimator(
              new PlanStatistics(
                  plan, depth, (join, input) -> surroundings.countedRows(key(join, input)))));
    }
  }

  /** Whether its result feeds a join to which the order of the rows matters. */
  boolean mustKeepRowOrder(Operator<?> join) {
    return keepingRowOrder.contains(graph.identity(join));
  }

  /** Reads a join before its turn, since Hive takes the tree apart as it converts the others. */
  public void preload(Operator<?> join) {
    plan.join(join);
  }

  public JoinSite read(Operator<?> join) {
    return new JoinSite(this, join, Collections.emptySet());
  }

  /** Notes what is hashed where this join's output is made. */
  public void setLoad(Operator<?> join, HashTableLoad load) {
    loads.put(graph.identity(join), load);
  }

  /** Notes a join that Hive has yet to convert, as it sees fit. */
  public void leaveToHive(Operator<?> join, JoinSite site) {
    leftToHive.put(graph.identity(join), site);
  }

  boolean followsHivesMapJoin(List<JoinEdge> edges) {
    return sameVertex(edges, true).stream()
        .filter(Operators::isJoin)
        .map(join -> leftToHive.get(graph.identity(join)))
        .anyMatch(site -> site != null && site.hivesChoice().isOutrightMapJoin());
  }

  /**
   * Hive forgets the aliases of a CTE or view, so its second use is told apart as {@code dim#2}.
   */
  String label(TableRead read) {
    List<TableRead> namesakes = byAlias.computeIfAbsent(read.alias, alias -> new ArrayList<>());
    if (!namesakes.contains(read)) {
      namesakes.add(read);
    }
    int number = namesakes.indexOf(read) + 1;
    return number == 1 ? read.alias : read.alias + "#" + number;
  }

  InputEstimate estimate(JoinNode join, int input, PlanStatistics.Depth depth) {
    return requireNonNull(estimators.get(depth)).input(join, input);
  }

  Estimate estimate(JoinNode join, List<InputEstimate> inputs, PlanStatistics.Depth depth) {
    return requireNonNull(estimators.get(depth)).join(join, inputs);
  }

  /** Whether an earlier run has counted its result. */
  boolean isCounted(JoinNode join) {
    return surroundings.countedRows(key(join, Statistics.OUTPUT)).isPresent();
  }

  InputKey key(JoinNode join, int position) {
    List<PlanNode> inputs =
        position == Statistics.OUTPUT
            ? join.sources()
            : join.sources().subList(position, position + 1);
    return new InputKey(
        surroundings.fingerprint(),
        join.signature.id(),
        position,
        inputs.stream().map(input -> input.signature.literals()).collect(joining()),
        () ->
            SizedInput.known(
                inputs.stream()
                    .flatMap(input -> tables(beneath(input)).stream())
                    .mapToDouble(read -> read.size(true).bytes)
                    .sum()));
  }

  /** A node and all that it reads. */
  static List<PlanNode> beneath(PlanNode node) {
    return Operators.reach(Collections.singletonList(node), PlanNode::sources);
  }

  List<TableRead> tables(List<PlanNode> nodes) {
    List<TableRead> tables = new ArrayList<>();
    for (PlanNode node : nodes) {
      if (node instanceof ScanNode) {
        tables.add(plan.table((ScanNode) node));
      }
    }
    return tables;
  }

  HashTableLoad load(List<JoinEdge> edges, List<Operator<?>> sameVertex) {
    HashTableLoad load = HashTableLoad.NONE;
    if (sameVertex.stream().anyMatch(Operators::isJoin)) {
      for (Operator<?> operator : sameVertex(edges, true)) {
        if (Operators.isJoin(operator)) {
          load = load.orHeavier(loads.getOrDefault(graph.identity(operator), HashTableLoad.NONE));
        }
      }
    }
    Set<Operator<?>> own = new LinkedHashSet<>(sameVertex);
    edges.forEach(edge -> own.add(edge.feeder));
    for (Operator<?> operator : own) {
      // A multi-insert forks, and each of its branches may hash in this vertex.
      if (engine == Engine.TEZ && operator.getNumChild() > 1 && !Operators.isShuffle(operator)) {
        for (Operator<?> branch : Operators.children(operator)) {
          load = own.contains(branch) ? load : load.and(heaviestFrom(branch));
        }
      }
    }
    return load;
  }

  private HashTableLoad heaviestFrom(Operator<?> branch) {
    return Operators.untilShuffle(Collections.singletonList(branch), Operators::children).stream()
        .filter(Operators::isJoin)
        .map(join -> loads.getOrDefault(graph.identity(join), HashTableLoad.NONE))
        .reduce(HashTableLoad.NONE, HashTableLoad::orHeavier);
  }

  /**
   * The tasks that make an input's rows: a split of the tables scanned there, or else a reducer.
   */
  long tasks(List<Operator<?>> sameVertex, double carriedBytes, boolean checkFiles) {
    double scanned = 0;
    for (TableRead table : graph.tables(sameVertex)) {
      scanned += table.size(checkFiles).bytes;
    }
    double split =
        engine == Engine.TEZ
            ? Math.min(SPLIT_BYTES, conf.getDouble("tez.grouping.max-size", SPLIT_BYTES))
            : conf.getDouble("mapreduce.input.fileinputformat.split.maxsize", SPLIT_BYTES);
    double tasks =
        scanned > 0 && Double.isFinite(scanned) ? scanned / split : reducers(carriedBytes);
    return (long) Math.max(1, Math.ceil(Double.isFinite(tasks) ? tasks : 1000));
  }

  /** For a shuffle of this many bytes. */
  double reducers(double bytes) {
    double set = (double) conf.getLong("mapreduce.job.reduces", -1);
    return set > 0
        ? set
        : Math.min(
            conf.getDouble("hive.exec.reducers.max", 1000),
            bytes / conf.getDouble("hive.exec.reducers.bytes.per.reducer", SPLIT_BYTES));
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
        || !conf.getBoolean(HiveKeys.SAFE_ON_EXTERNAL_TABLES, false);
  }

  /**
   * The operators that make an input's rows since the last shuffle, across the files between jobs.
   */
  List<Operator<?>> sameVertex(List<JoinEdge> edges, boolean stopAtJoins) {
    return Operators.untilShuffle(
        JoinEdge.sources(edges),
        operator ->
            stopAtJoins && Operators.isJoin(operator)
                ? Collections.emptyList()
                : graph.upstream(operator));
  }
}
