package io.joinpilot.hive.read;

import static java.util.stream.Collectors.toList;

import io.joinpilot.decide.Candidate;
import io.joinpilot.estimate.Column;
import io.joinpilot.estimate.InputEstimate;
import io.joinpilot.estimate.KeyShares;
import io.joinpilot.feedback.InputKey;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.join.Engine;
import io.joinpilot.join.SizedBy;
import io.joinpilot.join.StatsState;
import io.joinpilot.join.Words;
import io.joinpilot.plan.AggregateNode;
import io.joinpilot.plan.FilterNode;
import io.joinpilot.plan.JoinNode;
import io.joinpilot.plan.PlanNode;
import io.joinpilot.plan.ProjectNode;
import io.joinpilot.plan.UnionNode;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What one input of a join reads, and how large it is. Asking for a figure checks the files. */
public abstract class SizedInput implements Candidate {
  /** For a key that its packed table cannot hold, Tez keeps objects, as MapReduce does. */
  public final Engine layout;

  final JoinSites sites;
  final JoinNode join;
  final int position;
  private final PlanStatistics.Depth depth;
  private final InputKeys joinKeys;
  private final List<TableRead> reads;
  private final SortedSet<String> tableNames = new TreeSet<>();
  private final boolean joined;
  private final boolean followsUnion;
  private final String alias;

  private @Nullable InputEstimate claimed;
  private @Nullable InputEstimate checked;
  private boolean wasSized;

  SizedInput(
      JoinSites sites,
      JoinNode join,
      int position,
      boolean sampled,
      InputKeys joinKeys,
      Engine layout) {
    this.sites = sites;
    this.join = join;
    this.position = position;
    this.depth = sampled ? PlanStatistics.Depth.SAMPLES : PlanStatistics.Depth.FILES;
    this.joinKeys = joinKeys;
    this.layout = layout;
    List<PlanNode> nodes = JoinSites.beneath(join.inputs.get(position).source);
    reads = sites.tables(nodes);
    joined = nodes.stream().anyMatch(JoinNode.class::isInstance);
    followsUnion = nodes.stream().anyMatch(UnionNode.class::isInstance);
    SortedSet<String> aliases = new TreeSet<>();
    for (TableRead read : reads) {
      aliases.add(read.alias);
      tableNames.add(read.name());
    }
    alias =
        aliases.size() == 1 && !joined
            ? sites.label(reads.get(0))
            : "(" + String.join(", ", aliases) + ")";
  }

  /** The estimate that every decision goes by. */
  public InputEstimate sized() {
    wasSized = true;
    return estimate(true);
  }

  /** Whether this join's own decision has asked for a figure. */
  public boolean wasSized() {
    return wasSized;
  }

  /** By the files, or by the metastore alone. Each is the same whatever was asked before. */
  InputEstimate estimate(boolean checkFiles) {
    if (checkFiles) {
      checked = checked == null ? sites.estimate(join, position, depth) : checked;
      return checked;
    }
    claimed =
        claimed == null ? sites.estimate(join, position, PlanStatistics.Depth.METASTORE) : claimed;
    return claimed;
  }

  /** Whether sizing it would cost no further look at a file. */
  public boolean filesChecked() {
    return wasSized || reads.stream().allMatch(TableRead::filesChecked);
  }

  /** Only for what the plan says of them, which is the same in both estimates. */
  List<Column> keyColumns() {
    return estimate(filesChecked()).keys();
  }

  public boolean keyMayBeNan(int key) {
    return key >= keyColumns().size() || !keyColumns().get(key).neverNan;
  }

  boolean isOneScan() {
    return !joined && reads.size() == 1;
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

  List<String> tableNames() {
    return reads.stream()
        .flatMap(read -> read.namesRead().stream())
        .distinct()
        .sorted()
        .collect(toList());
  }

  public boolean followsUnion() {
    return followsUnion;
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
  public boolean isGuessedGroups() {
    PlanNode node = join.inputs.get(position).source;
    while (node instanceof ProjectNode || node instanceof FilterNode) {
      node = node.sources().get(0);
    }
    return node instanceof AggregateNode
        && !((AggregateNode) node).partial
        && sized().rows.source == SizedBy.GUESS;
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
