package io.joinpilot.hive.read;

import io.joinpilot.decide.HivesChoice;
import io.joinpilot.decide.Join;
import io.joinpilot.estimate.InputEstimate;
import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.compat.JoinTypes;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.TaskHeap;
import io.joinpilot.hive.faults.JoinShape;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.join.ConditionKind;
import io.joinpilot.join.Engine;
import io.joinpilot.join.JoinType;
import io.joinpilot.join.Words;
import io.joinpilot.plan.JoinNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.optimizer.MapJoinProcessor;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.jspecify.annotations.Nullable;

/** A join in Hive's plan, with what may legally be done to it. */
public final class JoinSite implements Join {
  public final JoinDesc desc;
  public final JoinSites sites;
  public final JoinNode node;
  public final JoinOutput output;
  private final ConditionKind condition;
  private final JoinType type;
  private final JoinShape shape;
  private final List<JoinInput> inputs = new ArrayList<>();
  private final List<JoinEdge> feeds = new ArrayList<>();
  private final List<TableRead> reads = new ArrayList<>();
  private final Optional<String> whyNoMapJoin;
  private final Optional<String> faultOfMapJoin;
  private final Optional<String> whyNoBackup;
  private final Operator<?> operator;

  private @Nullable HivesChoice hivesChoice;

  /** {@code sampled} are the positions of the inputs whose size may rest on a sample. */
  JoinSite(JoinSites sites, Operator<?> join, Set<Integer> sampled) {
    this.sites = sites;
    operator = join;
    desc = (JoinDesc) join.getConf();
    node = sites.plan.join(join);
    for (int position = 0; position <= desc.getConds().length; position++) {
      List<JoinEdge> edges = JoinEdge.of(sites.graph, join, position);
      InputKeys keys = new InputKeys(sites, node.inputs.get(position), desc.getNullSafes());
      List<ExprNodeDesc> filters =
          Operators.copy(desc.getFilters() == null ? null : desc.getFilters().get((byte) position));
      inputs.add(
          new JoinInput(sites, edges, node, position, sampled.contains(position), keys, filters));
      feeds.addAll(edges);
      reads.addAll(inputs.get(position).reads());
    }
    condition =
        node.condition() == ConditionKind.NONE && ConstantKeys.tie(sites, node)
            ? ConditionKind.EQUALITY
            : node.condition();
    boolean pairsEveryRow =
        condition == ConditionKind.NONE
            && node.sources().stream().filter(source -> !source.hasAtMostOneRow()).count() > 1;
    type =
        pairsEveryRow && JoinTypes.of(desc) == JoinType.INNER ? JoinType.CROSS : JoinTypes.of(desc);
    output = new JoinOutput(this);
    shape =
        new JoinShape(
            desc,
            inputs.stream().map(input -> input.shape).collect(Collectors.toList()),
            sites.engine,
            sites.conf,
            sites.mustKeepRowOrder(join));
    whyNoBackup = sites.graph.whyNoBackup(join);
    Optional<String> ofEngine = sites.graph.whyNotMapJoin(join);
    whyNoMapJoin = ofEngine.isPresent() ? ofEngine : whyNoMapJoin();
    faultOfMapJoin =
        whyNoMapJoin.isPresent() ? Optional.empty() : sites.remedies.whyNoMapJoin(shape);
  }

  private Optional<String> whyNoMapJoin() {
    if (Arrays.stream(desc.getConds()).anyMatch(c -> JoinTypes.of(c) == JoinType.FULL)) {
      return Optional.of("a FULL OUTER join preserves both sides, so neither can be broadcast");
    }
    if (sharesItsShuffle()) {
      return Optional.of("Hive has merged this join's shuffle with another");
    }
    return Optional.empty();
  }

  public boolean sharesItsShuffle() {
    return desc.isFixedAsSorted()
        || feeds.stream().anyMatch(feed -> feed.feeder.getName().endsWith("MUX"));
  }

  @Override
  public JoinType type() {
    return type;
  }

  @Override
  public List<JoinInput> inputs() {
    return inputs;
  }

  @Override
  public boolean isVectorized() {
    return sites.conf.getBoolean(HiveKeys.VECTORIZED, true);
  }

  @Override
  public int partitionsShared(int position) {
    if (sites.engine != Engine.TEZ || !sites.conf.getBoolean(HiveKeys.SHARED_WORK, true)) {
      return 0;
    }
    JoinInput input = inputs.get(position);
    List<TableRead> others = new ArrayList<>(reads);
    others.removeAll(input.reads());
    // Two vertices that feed the same shuffle join are never merged.
    inputs.forEach(each -> others.removeAll(each.readsInOwnVertex()));
    return input.readsInOwnVertex().stream()
        .filter(own -> others.stream().anyMatch(own::readsSamePartitions))
        .mapToInt(own -> own.partitions().size())
        .sum();
  }

  @Override
  public boolean runsOnCluster() {
    return !HiveFeatures.runsJobsLocally(sites.conf);
  }

  @Override
  public Optional<String> whyLeftToHive() {
    Optional<String> why = sites.remedies.whyLeftToHive(shape);
    why = why.isPresent() ? why : sites.surroundings.whyLeftToHive();
    why = why.isPresent() ? why : sites.counters.whyNoChange();
    return why.isPresent()
        ? why
        : sites.counters.whyNoShuffle().filter(unused -> hivesChoice().streamed >= 0);
  }

  @Override
  public Optional<String> whyNoBackup() {
    return whyNoBackup;
  }

  /** The local task looks at every multiple of the setting but the first. */
  @Override
  public double rowsAtHeapCheck() {
    return sites.engine == Engine.MR
        ? 2.0 * sites.conf.getLong(HiveKeys.HEAP_CHECK_ROWS, 0)
        : Double.POSITIVE_INFINITY;
  }

  /** Such a table takes no share of the server's heap, so one for each statement must fit. */
  @Override
  public double mostBytesWithoutBackup() {
    return hashesInServer() || (sites.engine == Engine.MR && !HiveFeatures.startsChildLocalTask())
        ? (double) TaskHeap.serversAllowance()
            / Math.max(1, sites.conf.getInt("hive.server2.async.exec.threads", 1))
        : Double.POSITIVE_INFINITY;
  }

  @Override
  public boolean hashesInServer() {
    return sites.engine == Engine.MR
        && (!HiveFeatures.runsLocalTaskInChild(sites.conf)
            || HiveFeatures.runsJobsLocally(sites.conf));
  }

  @Override
  public boolean startsAJvm(boolean tiny) {
    return sites.engine == Engine.MR
        && HiveFeatures.runsLocalTaskInChild(sites.conf)
        && (!tiny || HiveFeatures.startsChildLocalTask());
  }

  @Override
  public Optional<String> whyNoGuard() {
    return whyNoBackup.isPresent() ? whyNoBackup : sites.surroundings.whyNoGuard();
  }

  @Override
  public HivesChoice hivesChoice() {
    if (hivesChoice == null) {
      hivesChoice = sites.graph.hivesChoice(operator, this);
    }
    return hivesChoice;
  }

  @Override
  public long reducers() {
    return reducers(sizedInputs());
  }

  public List<InputEstimate> sizedInputs() {
    return inputs.stream().map(JoinInput::sized).collect(Collectors.toList());
  }

  /** On Tez, Hive has chosen a number already. */
  long reducers(List<InputEstimate> estimates) {
    double reducers =
        sites.reducers(estimates.stream().mapToDouble(in -> in.rows.likely * in.rowBytes()).sum());
    for (JoinEdge edge : feeds) {
      if (Operators.isShuffle(edge.feeder)) {
        reducers = Math.max(reducers, ((ReduceSinkDesc) edge.feeder.getConf()).getNumReducers());
      }
    }
    return (long) Math.max(1, Math.ceil(reducers));
  }

  @Override
  public boolean preserves(int input) {
    return node.preserves(input);
  }

  @Override
  public ConditionKind condition() {
    return condition;
  }

  @Override
  public double outputRows() {
    return output.likely();
  }

  @Override
  public double outputRowsUnsampled() {
    return output.unsampled();
  }

  @Override
  public Map<Long, Double> outputByKey() {
    return output.byKey();
  }

  /**
   * Whether a task may hold this input's rows of a key apart, each time with all rows of the other
   * inputs.
   */
  public boolean mayBeDivided(int input) {
    return MapJoinProcessor.getBigTableCandidates(desc.getConds()).contains(input);
  }

  public boolean hasFullOuterPart() {
    return JoinTypes.anyIsFull(desc);
  }

  /** The same join, with a sample in place of each guess about these inputs. */
  public JoinSite sampling(Set<Integer> positions) {
    return new JoinSite(sites, operator, positions);
  }

  /** The type that the inputs' keys at this position are compared as. */
  public String keyType(int key) {
    return node.inputs.get(0).keys.get(key).type;
  }

  @Override
  public Optional<String> whyNotStreamed(int input) {
    Optional<String> why = faultOfMapJoin.isPresent() ? faultOfMapJoin : whyHiveCannotStream(input);
    if (why.isPresent()) {
      return why;
    }
    JoinInput streamed = inputs.get(input);
    return sites
        .remedies
        .whyNotStreamed(sites.chains.streaming(streamed, operator))
        .map(fault -> streamed.alias() + " cannot stream: " + fault);
  }

  /** Without our own refusals, which Hive knows nothing of. */
  public Optional<String> whyHiveCannotStream(int input) {
    if (whyNoMapJoin.isPresent() || mayBeDivided(input)) {
      return whyNoMapJoin;
    }
    String preserved =
        MapJoinProcessor.getBigTableCandidates(desc.getConds()).stream()
            .map(position -> inputs.get(position).alias())
            .collect(Collectors.joining(" or "));
    return Optional.of(
        preserved
            + " is the preserved side of this "
            + Words.of(type)
            + " join and must stream: hashed, each task would judge its rows anew");
  }

  public PlanGraph graph() {
    return sites.graph;
  }

  public Stream<TableRead> reads() {
    return reads.stream();
  }

  /** Names this join in other statements of the same fingerprint. */
  public String signature() {
    return node.signature.id();
  }

  /** Also tells apart the joins of two materialized CTEs that differ only in their literals. */
  public String signatureWithLiterals() {
    return node.signature.id() + node.signature.work();
  }
}
