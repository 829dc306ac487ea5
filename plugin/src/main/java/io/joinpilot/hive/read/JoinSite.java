package io.joinpilot.hive.read;

import io.joinpilot.decide.HivesChoice;
import io.joinpilot.decide.Join;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.compat.JoinTypes;
import io.joinpilot.hive.faults.JoinShape;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.join.Engine;
import io.joinpilot.join.JoinType;
import io.joinpilot.join.Words;
import io.joinpilot.plan.JoinNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.optimizer.MapJoinProcessor;
import org.apache.hadoop.hive.ql.plan.JoinDesc;

/** A join in Hive's plan, with what may legally be done to it. */
public final class JoinSite implements Join {
  private final JoinDesc desc;
  private final JoinSites sites;
  private final JoinType type;
  private final List<JoinInput> inputs = new ArrayList<>();
  private final Optional<String> whyNoMapJoin;
  private final Optional<String> whyNoBackup;
  private final Operator<?> operator;
  private final JoinNode node;

  /** {@code sampled} are the positions of the inputs whose size may rest on a sample. */
  JoinSite(JoinSites sites, Operator<?> join, Set<Integer> sampled) {
    this.sites = sites;
    operator = join;
    desc = (JoinDesc) join.getConf();
    node = sites.plan.join(join);
    for (int position = 0; position <= desc.getConds().length; position++) {
      List<JoinEdge> edges = JoinEdge.of(sites.graph, join, position);
      inputs.add(new JoinInput(sites, edges, node, position, sampled.contains(position)));
    }
    type = JoinTypes.of(desc, feeds().stream().anyMatch(feed -> !feed.keys.isEmpty()));
    whyNoBackup = sites.graph.whyNoBackup(join);
    Optional<String> ofEngine = sites.graph.whyNotMapJoin(join);
    whyNoMapJoin = ofEngine.isPresent() ? ofEngine : whyNoMapJoin();
  }

  private Optional<String> whyNoMapJoin() {
    if (Arrays.stream(desc.getConds()).anyMatch(c -> JoinTypes.of(c) == JoinType.FULL)) {
      return Optional.of("a FULL OUTER join preserves both sides, so neither can be broadcast");
    }
    if (desc.isFixedAsSorted()
        || feeds().stream().anyMatch(feed -> feed.feeder.getName().endsWith("MUX"))) {
      return Optional.of("Hive has merged this join's shuffle with another");
    }
    return sites.remedies.whyNoMapJoin(shape());
  }

  private JoinShape shape() {
    return new JoinShape(
        desc, inputs.stream().map(JoinInput::shape).collect(Collectors.toList()), sites.engine);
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
  public Optional<String> whyLeftToHive() {
    return sites.remedies.whyLeftToHive(shape());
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

  @Override
  public Optional<String> whyNoGuard() {
    return whyNoBackup.isPresent() ? whyNoBackup : sites.surroundings.whyNoGuard();
  }

  @Override
  public HivesChoice hivesChoice() {
    return sites.graph.hivesChoice(operator, this);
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

  public Stream<TableRead> reads() {
    return inputs.stream().flatMap(input -> input.reads().stream());
  }

  /** Names this join in other statements of the same fingerprint. */
  public String signature() {
    return node.signature.id();
  }

  private List<JoinEdge> feeds() {
    return inputs.stream().flatMap(input -> input.edges.stream()).collect(Collectors.toList());
  }
}
