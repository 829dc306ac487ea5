package io.joinpilot.hive.read;

import static java.util.stream.Collectors.toList;

import io.joinpilot.estimate.InputEstimate;
import io.joinpilot.estimate.JoinRule;
import io.joinpilot.estimate.KeyShares;
import io.joinpilot.estimate.Rows;
import io.joinpilot.join.ConditionKind;
import io.joinpilot.join.JoinType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The likely rows of a join's result. Unknown is NaN. */
public final class JoinOutput {
  /** Inputs that cannot give this many pairs are not sampled for it. */
  private static final double PAIRS_WORTH_A_SAMPLE = 1e8;

  private final JoinSite join;

  JoinOutput(JoinSite join) {
    this.join = join;
  }

  /** The pairs of rows that have the same key, or all pairs, before any other condition. */
  public Rows pairs() {
    return JoinRule.pairs(join.sizedInputs());
  }

  double unsampled() {
    return rows(
        join.sizedInputs(),
        Collections.nCopies(join.inputs().size(), KeyShares.UNKNOWN),
        PlanStatistics.Depth.FILES);
  }

  double likely() {
    return rows(join.sizedInputs(), samples(), PlanStatistics.Depth.FILES);
  }

  Map<Long, Double> byKey() {
    return byKey(join.sizedInputs(), samples());
  }

  /** For the inputs' keys as these samples have them. */
  public Map<Long, Double> byKey(List<InputEstimate> inputs, List<KeyShares> shares) {
    boolean multiplies = join.type() != JoinType.SEMI && join.type() != JoinType.ANTI;
    return multiplies && isKnowable()
        ? KeyShares.product(shares, likelyRows(inputs))
        : Collections.emptyMap();
  }

  private static double[] likelyRows(List<InputEstimate> inputs) {
    return inputs.stream().mapToDouble(input -> input.rows.likely).toArray();
  }

  /** No figure tells how many pairs a further condition leaves. */
  private boolean isKnowable() {
    return join.node.pairs.kind == ConditionKind.NONE || join.condition() == ConditionKind.EQUALITY;
  }

  /** The smallest input first: if it has no frequent key, the others need no sample. */
  private List<KeyShares> samples() {
    List<JoinInput> smallestFirst = new ArrayList<>(join.inputs());
    smallestFirst.sort(Comparator.comparingDouble(input -> input.sized().rows.likely));
    boolean worthIt =
        isKnowable()
            && Arrays.stream(likelyRows(join.sizedInputs())).reduce(1, (a, b) -> a * b)
                >= PAIRS_WORTH_A_SAMPLE
            && smallestFirst.stream().noneMatch(input -> input.keyShares().frequent.isEmpty());
    return join.inputs().stream()
        .map(input -> worthIt ? input.keyShares() : KeyShares.UNKNOWN)
        .collect(toList());
  }

  /** The inputs' estimates may rest on a sample, and the result must be to the same scale. */
  double rows(List<InputEstimate> inputs, List<KeyShares> shares, PlanStatistics.Depth depth) {
    Rows rows = join.sites.estimate(join.node, inputs, depth).rows;
    if (!isKnowable() || Double.isInfinite(rows.likely)) {
      return Double.NaN;
    }
    Map<Long, Double> frequent =
        depth != PlanStatistics.Depth.METASTORE && join.sites.isCounted(join.node)
            ? Collections.emptyMap()
            : byKey(inputs, shares);
    double rest = rows.likely;
    for (KeyShares input : shares) {
      rest *= 1 - frequent.keySet().stream().mapToDouble(input::of).sum();
    }
    return Math.max(
        rows.likely, rest + frequent.values().stream().mapToDouble(Double::doubleValue).sum());
  }
}
