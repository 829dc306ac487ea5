package io.joinpilot.hive.read;

import static java.util.stream.Collectors.toList;

import io.joinpilot.decide.Candidate;
import io.joinpilot.decide.HashTableLoad;
import io.joinpilot.estimate.Column;
import io.joinpilot.estimate.InputEstimate;
import io.joinpilot.estimate.KeyShares;
import io.joinpilot.estimate.Rows;
import io.joinpilot.feedback.InputKey;
import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.faults.InputShape;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.join.Engine;
import io.joinpilot.join.SizedBy;
import io.joinpilot.join.StatsState;
import io.joinpilot.join.Words;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.plan.AggregateNode;
import io.joinpilot.plan.FilterNode;
import io.joinpilot.plan.JoinNode;
import io.joinpilot.plan.PlanNode;
import io.joinpilot.plan.ProjectNode;
import io.joinpilot.plan.UnionNode;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.jspecify.annotations.Nullable;

/**
 * One input of a join in Hive's plan. Asking for a figure checks the files; describing it does not.
 */
public final class JoinInput implements Candidate {
  public final List<JoinEdge> edges;
  final InputShape shape;

  /** For a key that its packed table cannot hold, Tez keeps objects, as MapReduce does. */
  public final Engine layout;

  private final JoinSites sites;
  private final JoinNode join;
  private final int position;
  private final PlanStatistics.Depth depth;
  private final List<TableRead> reads;
  private final SortedSet<String> tableNames = new TreeSet<>();
  private final boolean joined;
  private final boolean followsUnion;
  private final String alias;
  private final HashTableLoad load;
  private final InputKeys joinKeys;
  private final LocalTaskLimits localTask;

  /** The operators that make its rows in the join's own stage or vertex. */
  private final List<Operator<?>> local;

  /** Those since the last shuffle, which on MapReduce may be in earlier jobs. */
  private final List<Operator<?>> sameVertex;

  private @Nullable InputEstimate sized;

  private long tasks;

  JoinInput(
      JoinSites sites,
      List<JoinEdge> edges,
      JoinNode join,
      int position,
      boolean sampled,
      InputKeys joinKeys,
      List<ExprNodeDesc> filters) {
    this.joinKeys = joinKeys;
    this.sites = sites;
    this.edges = edges;
    this.join = join;
    this.position = position;
    this.depth = sampled ? PlanStatistics.Depth.SAMPLES : PlanStatistics.Depth.FILES;
    sameVertex = sites.sameVertex(edges, false);
    load = sites.load(edges, sameVertex);
    List<PlanNode> nodes = JoinSites.beneath(join.inputs.get(position).source);
    reads = sites.tables(nodes);
    boolean hasJoin = false;
    boolean hasUnion = false;
    for (PlanNode node : nodes) {
      hasJoin |= node instanceof JoinNode;
      hasUnion |= node instanceof UnionNode;
    }
    joined = hasJoin;
    followsUnion = hasUnion;
    SortedSet<String> aliases = new TreeSet<>();
    for (TableRead read : reads) {
      aliases.add(read.alias);
      tableNames.add(read.name());
    }
    alias =
        aliases.size() == 1 && !joined
            ? sites.label(reads.get(0))
            : "(" + String.join(", ", aliases) + ")";
    local =
        Operators.reach(
            JoinEdge.sources(edges),
            operator ->
                Operators.isShuffle(operator)
                    ? Collections.emptyList()
                    : Operators.parents(operator));
    layout =
        edges.stream().allMatch(edge -> HiveFeatures.packsKeys(edge.keys))
            ? sites.engine
            : Engine.MR;
    shape = shape(filters);
    localTask = new LocalTaskLimits(sites, shape, edges, local);
  }

  @Override
  public String alias() {
    return alias;
  }

  /** Names this input in a retry, where Hive may join in another order, and the time is later. */
  public String signature() {
    return join.inputs.get(position).source.signature.id();
  }

  String literals() {
    return join.inputs.get(position).source.signature.literals();
  }

  public InputKey key() {
    return sites.key(join, position);
  }

  @Override
  public Optional<String> table() {
    return joined || tableNames.size() != 1 ? Optional.empty() : Optional.of(tableNames.first());
  }

  @Override
  public List<String> ownNames() {
    return table().isPresent() ? reads.get(0).ownNames() : Collections.emptyList();
  }

  @Override
  public List<TableRead> reads() {
    return reads;
  }

  List<TableRead> readsInOwnVertex() {
    return sites.graph.tables(sameVertex);
  }

  @Override
  public OptionalLong rows() {
    return known(sized().rows.likely);
  }

  @Override
  public OptionalLong size() {
    return known(bytes(true));
  }

  @Override
  public OptionalLong memory() {
    return known(sized().memory(layout));
  }

  @Override
  public double maxMemory() {
    return sized().maxMemory(layout);
  }

  @Override
  public double maxRows() {
    return sized().rows.max;
  }

  @Override
  public SizedBy sizedBy() {
    return sized().sizedBy();
  }

  @Override
  public StatsState stats() {
    return reads.stream()
        .map(read -> read.size(true).state)
        .reduce(StatsState::worst)
        .orElse(StatsState.MISSING);
  }

  @Override
  public OptionalDouble keyNulls() {
    double share =
        sized().keys().stream().mapToDouble(key -> key.values.nullShare).max().orElse(Double.NaN);
    return Double.isNaN(share) ? OptionalDouble.empty() : OptionalDouble.of(share);
  }

  @Override
  public OptionalDouble keySkew() {
    double share = keyShares().skew();
    return Double.isNaN(share) ? OptionalDouble.empty() : OptionalDouble.of(share);
  }

  @Override
  public KeyShares keyShares() {
    return joinKeys.shares(() -> sized().nullsOnOneKey());
  }

  @Override
  public boolean awaitsSample() {
    return joinKeys.isAwaited();
  }

  /** With no look at a file. */
  public KeyShares keySharesAtHand() {
    return joinKeys.sharesAtHand();
  }

  public InputKeys joinKeys() {
    return joinKeys;
  }

  /** To three places, if it has been looked for. */
  public @Nullable Double knownKeySkew() {
    return joinKeys.sharesIfKnown().map(KeyShares::skew).map(Words::rounded).orElse(null);
  }

  @Override
  public Optional<String> widestColumn() {
    return sized()
        .widestColumn()
        .map(column -> column.origin.isEmpty() ? "a computed column" : "from " + column.origin);
  }

  @Override
  public double rowBytes() {
    return sized().rowBytes();
  }

  @Override
  public Optional<String> whyNotHashed() {
    Optional<String> why = sites.remedies.whyNotHashed(shape);
    for (JoinEdge edge : edges) {
      why = why.isPresent() ? why : sites.graph.whyNotHashed(edge.feeder);
    }
    why = why.isPresent() ? why : localTask.whyNotHashed();
    return why.map(reason -> alias() + " cannot be hashed: " + reason);
  }

  @Override
  public boolean failsIfHashed() {
    return localTask.fails();
  }

  @Override
  public HashTableLoad load() {
    return load;
  }

  @Override
  public double scannedRows() {
    return sites.graph.tables(sites.sameVertex(edges, true)).stream()
        .mapToDouble(table -> table.size(true).rows.likely)
        .sum();
  }

  @Override
  public long tasks() {
    if (tasks == 0) {
      tasks = sites.tasks(sameVertex, sized().rows.likely * rowBytes());
    }
    return tasks;
  }

  @Override
  public int sharers() {
    return sites.engine == Engine.TEZ ? sites.plan.uses(join.inputs.get(position)) : 1;
  }

  @Override
  public boolean isPrunedAtRunTime() {
    return local.stream().anyMatch(sites.graph::isPrunedAtRunTime);
  }

  /** Whether, on MapReduce, its scan could be a job of its own. */
  public boolean mayHaveOwnJob() {
    return localTask.canBeScannedAhead();
  }

  /** Whether, on MapReduce, its scan could be a vectorized job of its own. */
  public boolean canBeScannedAhead() {
    return localTask.canBeScannedAhead() && reads.get(0).format().matches("orc|parquet");
  }

  @Override
  public boolean mustBeScannedAhead() {
    return localTask.mustBeScannedAhead();
  }

  @Override
  public boolean isGuessedGroups() {
    PlanNode node = join.inputs.get(position).source;
    while (node instanceof ProjectNode || node instanceof FilterNode) {
      node = node.sources().get(0);
    }
    return node instanceof AggregateNode
        && !((AggregateNode) node).partial
        && sized().rows.source == SizedBy.GUESS;
  }

  @Override
  public boolean followsHivesMapJoin() {
    return sites.followsHivesMapJoin(edges);
  }

  @Override
  public boolean bucketedOnKey() {
    if (joined || reads.size() != 1 || !sites.usesBuckets(reads.get(0))) {
      return false;
    }
    TableRead read = reads.get(0);
    List<String> keys = keys().stream().map(key -> key.origin).collect(toList());
    return read.table.getBucketCols().stream()
        .allMatch(column -> keys.contains(read.alias + "." + column.toLowerCase(Locale.ROOT)));
  }

  /** Bytes of the tables that its own stage scans; infinity if it reads an earlier stage's rows. */
  public double bytesScanned() {
    return local.stream()
        .filter(operator -> operator.getNumParent() == 0)
        .mapToDouble(
            root ->
                sites.graph.table(root).map(table -> table.size(true).bytes).orElse(Rows.UNKNOWN))
        .sum();
  }

  public List<Column> keys() {
    return asKnown().keys();
  }

  /** Whether a decision has asked for its rows or memory. */
  public boolean wasSized() {
    return sized != null;
  }

  /** The figures that the decision went by or, if it needed none, the metastore's. */
  public PlanRecord.Input describe() {
    return InputRecord.of(this);
  }

  public boolean followsUnion() {
    return followsUnion;
  }

  private InputShape shape(List<ExprNodeDesc> filters) {
    return new InputShape(
        edges.isEmpty() ? Collections.emptyList() : edges.get(0).keys,
        edges.isEmpty() ? Collections.emptyList() : edges.get(0).values,
        filters,
        local,
        sites.graph.tables(local),
        local.stream().anyMatch(sites.graph::isSampled),
        key -> key >= keys().size() || !keys().get(key).neverNan,
        sites.conf);
  }

  boolean filesChecked() {
    return wasSized() || reads.stream().allMatch(TableRead::filesChecked);
  }

  public InputEstimate asKnown() {
    return filesChecked()
        ? sized()
        : sites.estimate(join, position, PlanStatistics.Depth.METASTORE);
  }

  public InputEstimate sized() {
    if (sized == null) {
      sized = sites.estimate(join, position, depth);
    }
    return sized;
  }

  List<String> tableNames() {
    return reads.stream()
        .flatMap(read -> read.namesRead().stream())
        .distinct()
        .sorted()
        .collect(toList());
  }

  double bytes(boolean checkFiles) {
    double bytes = 0;
    for (TableRead read : reads) {
      bytes += read.size(checkFiles).bytes;
    }
    return bytes;
  }

  static OptionalLong known(double figure) {
    return Double.isFinite(figure) ? OptionalLong.of(Math.round(figure)) : OptionalLong.empty();
  }
}
