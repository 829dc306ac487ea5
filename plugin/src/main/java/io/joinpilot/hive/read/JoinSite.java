package io.joinpilot.hive.read;
import io.joinpilot.estimate.InputEstimate;
import java.util.function.Function;

import io.joinpilot.decide.HivesChoice;
import io.joinpilot.decide.Join;
import io.joinpilot.decide.RuntimeFilter;
import io.joinpilot.decide.Skew;
import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.compat.JoinTypes;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.TaskHeap;
import io.joinpilot.hive.faults.JoinShape;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.join.Engine;
import io.joinpilot.join.JoinType;
import io.joinpilot.join.Words;
import io.joinpilot.plan.Expr;
import io.joinpilot.plan.JoinNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.optimizer.MapJoinProcessor;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.jspecify.annotations.Nullable;

/** A join in Hive's plan, with what may legally be done to it. */
public final class JoinSite implements Join {
  private final JoinDesc desc;
  private final JoinSites sites;
  private final JoinType type;
  private final JoinShape shape;
  private final List<JoinInput> inputs = new ArrayList<>();
  private final List<JoinEdge> feeds = new ArrayList<>();
  private final List<TableRead> reads = new ArrayList<>();
  private final Optional<String> whyNoMapJoin;
  private final Optional<String> whyNoBackup;
  private final Operator<?> operator;
  private final JoinNode node;
  private final Map<List<Integer>, Optional<FilterTarget>> filterTargets = new HashMap<>();

  private @Nullable HivesChoice hivesChoice;

  /** {@code sampled} are the positions of the inputs whose size may rest on a sample. */
  JoinSite(JoinSites sites, Operator<?> join, Set<Integer> sampled) {
    this.sites = sites;
    operator = join;
    desc = (JoinDesc) join.getConf();
    node = sites.plan.join(join);
    for (int position = 0; position <= desc.getConds().length; position++) {
      List<JoinEdge> edges = JoinEdge.of(sites.graph, join, position);
      InputKeys keys = new InputKeys(sites, node.inputs.get(position), edges, desc.getNullSafes());
      List<ExprNodeDesc> filters =
          Operators.copy(desc.getFilters() == null ? null : desc.getFilters().get((byte) position));
      inputs.add(
          new JoinInput(sites, edges, node, position, sampled.contains(position), keys, filters));
      feeds.addAll(edges);
      reads.addAll(inputs.get(position).reads());
    }
    type = JoinTypes.of(desc, feeds.stream().anyMatch(feed -> !feed.keys.isEmpty()));
    shape =
        new JoinShape(
            desc,
            inputs.stream().map(input -> input.shape).collect(Collectors.toList()),
            sites.engine);
    whyNoBackup = sites.graph.whyNoBackup(join);
    Optional<String> ofEngine = sites.graph.whyNotMapJoin(join);
    whyNoMapJoin = ofEngine.isPresent() ? ofEngine : whyNoMapJoin();
  }

  private Optional<String> whyNoMapJoin() {
    if (Arrays.stream(desc.getConds()).anyMatch(c -> JoinTypes.of(c) == JoinType.FULL)) {
      return Optional.of("a FULL OUTER join preserves both sides, so neither can be broadcast");
    }
    if (sharesItsShuffle()) {
      return Optional.of("Hive has merged this join's shuffle with another");
    }
    return sites.remedies.whyNoMapJoin(shape);
  }

  boolean sharesItsShuffle() {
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
    return hashesInServer() || (sites.engine == Engine.MR && !HiveFeatures.startsChildLocalTask()) ? (double) TaskHeap.serversAllowance()
            / Math.max(1, sites.conf.getInt("hive.server2.async.exec.threads", 1))
        : Double.POSITIVE_INFINITY;
  }

  @Override public boolean hashesInServer() { return sites.engine == Engine.MR && (!HiveFeatures.runsLocalTaskInChild(sites.conf) || HiveFeatures.runsJobsLocally(sites.conf)); }

 @Override public boolean startsAJvm(boolean tiny) { return sites.engine == Engine.MR && HiveFeatures.runsLocalTaskInChild(sites.conf) && (!tiny || HiveFeatures.startsChildLocalTask()); }

 @Override public Optional<String> whyNoGuard() {
    return whyNoBackup.isPresent() ? whyNoBackup : sites.surroundings.whyNoGuard();
  }

  @Override
  public HivesChoice hivesChoice() {
    if (hivesChoice == null) {
      hivesChoice = sites.graph.hivesChoice(operator, this);
    }
    return hivesChoice;
  }

  @Override public long reducers() { return reducers(JoinInput::sized); }

 /** With no look at a file. */
 public long reducersAtHand() { return reducers(JoinInput::asKnown); }

 /** On Tez, Hive has chosen a number already. */
 private long reducers(Function<JoinInput, InputEstimate> estimate) { double reducers = sites.reducers(inputs.stream().map(estimate)
                .mapToDouble(in -> in.rows.likely * in.rowBytes())
                .sum());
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
  public Optional<String> whyNotSpread(int input) {
    Optional<String> ofServer = sites.surroundings.whyNotInTasks();
    ofServer = ofServer.isPresent() ? ofServer : sites.counters.whyNoRelief();
    return ofServer.isPresent() ? ofServer : SpreadLimits.whyNot(this, desc, input);
  }

  @Override
  public Optional<String> whyNotCopied(int input) {
    return MapJoinProcessor.getBigTableCandidates(desc.getConds()).contains(input)
        ? Optional.empty()
        : Optional.of(
            "copies of the other side's rows would be duplicated in the result of this "
                + Words.of(type)
                + " join");
  }

  @Override
  public Optional<String> whyNotFiltered(int input) {
    if (sites.engine != Engine.TEZ) {
      return Optional.of("only Tez has runtime filters");
    }
    for (String setting : HiveKeys.RUNTIME_FILTERS) {
      if (!sites.conf.getBoolean(setting, true)) {
        return Optional.of(setting + " is off");
      }
    }
    if (preserves(input)) {
      return Optional.of(
          inputs.get(input).alias() + " is a preserved side, whose rows are kept without a match");
    }
    if (inputs.stream().anyMatch(JoinInput::followsUnion) && filters(input).isEmpty()) {
      return Optional.of("Hive cannot filter to or from the rows of a UNION");
    }
    return filters(input).isEmpty()
        ? Optional.of(whyNoFilters(input))
        : sites.counters.whyNoRelief();
  }

  private String whyNoFilters(int input) {
    int keys = node.inputs.get(input).keys.size();
    if (keys == 0) {
      return "this join has no key";
    }
    if (inputs.size() > 2 && !node.types.stream().allMatch(JoinType.INNER::equals)) {
      return "Hive has merged it with an outer, semi or anti join";
    }
    return IntStream.range(0, keys).anyMatch(key -> filterTarget(input, key).isPresent())
        ? "the other side's key is computed, or cast to this side's type"
        : FilterTarget.whyNone(sites, inputs.get(input), 0);
  }

  /** Of a join of three or more inputs, only if it is an inner join throughout. */
  @Override
  public List<RuntimeFilter> filters(int input) {
    List<RuntimeFilter> filters = new ArrayList<>();
    boolean allInner = node.types.stream().allMatch(JoinType.INNER::equals);
    for (int key = 0; key < node.inputs.get(input).keys.size(); key++) {
      for (int source = 0; source < inputs.size(); source++) {
        if (source != input
            && (allInner || inputs.size() == 2)
            && !inputs.get(source).followsUnion()
            && node.inputs
                .get(source)
                .keys
                .get(key)
                .type
                .equals(node.inputs.get(input).keys.get(key).type)
            && node.inputs.get(source).keys.get(key).kind == Expr.Kind.COLUMN
            && filterTarget(input, key).isPresent()) {
          double passing =
              inputs.get(input).sized().shareMatchedBy(inputs.get(source).sized(), key);
          filters.add(new RuntimeFilter(input, source, key, passing));
        }
      }
    }
    return filters;
  }

  /** Found before Hive converts the join, and kept for afterwards. */
  public Optional<FilterTarget> filterTarget(int input, int key) {
    return filterTargets.computeIfAbsent(
        Arrays.asList(input, key), unused -> FilterTarget.of(sites, inputs.get(input), key));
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
    if (whyNoMapJoin.isPresent()
        || MapJoinProcessor.getBigTableCandidates(desc.getConds()).contains(input)) {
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
