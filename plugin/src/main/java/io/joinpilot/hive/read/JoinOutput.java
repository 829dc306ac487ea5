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

  /**
   * The pairs of rows that have the same key, or all pairs, before any other condition. Reads no
   * file that a decision has not read.
   */
  public Rows pairsAtHand() {
    return JoinRule.pairs(join.inputs().stream().map(JoinInput::asKnown).collect(toList()));
  }

  public Rows pairs() {
    return JoinRule.pairs(join.inputs().stream().map(JoinInput::sized).collect(toList()));
  }

  /** With no look at a file. */
  public double atHand() {
    boolean checked = join.inputs().stream().allMatch(JoinInput::filesChecked);
    List<KeyShares> known =
        join.inputs().stream()
            .map(input -> input.joinKeys().sharesIfKnown().orElse(KeyShares.UNKNOWN))
            .collect(toList());
    return with(known, checked ? PlanStatistics.Depth.FILES : PlanStatistics.Depth.METASTORE);
  }

  double unsampled() {
    return with(
        Collections.nCopies(join.inputs().size(), KeyShares.UNKNOWN), PlanStatistics.Depth.FILES);
  }

  double likely() {
    return with(samples(), PlanStatistics.Depth.FILES);
  }

  Map<Long, Double> byKey() {
    return byKey(samples());
  }

  /** For the inputs' keys as these samples have them. */
  public Map<Long, Double> byKey(List<KeyShares> shares) {
    boolean multiplies = join.type() != JoinType.SEMI && join.type() != JoinType.ANTI;
    return multiplies && isKnowable() ? KeyShares.product(shares, rows()) : Collections.emptyMap();
  }

  private double[] rows() {
    return join.inputs().stream().mapToDouble(input -> input.asKnown().rows.likely).toArray();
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
            && Arrays.stream(rows()).reduce(1, (a, b) -> a * b) >= PAIRS_WORTH_A_SAMPLE
            && smallestFirst.stream().noneMatch(input -> input.keyShares().frequent.isEmpty());
    return join.inputs().stream()
        .map(input -> worthIt ? input.keyShares() : KeyShares.UNKNOWN)
        .collect(toList());
  }

  private double with(List<KeyShares> shares, PlanStatistics.Depth depth) {
    // The inputs' own estimates may rest on a sample, and the result must be to the same scale.
    List<InputEstimate> inputs =
        join.inputs().stream()
            .map(depth == PlanStatistics.Depth.METASTORE ? JoinInput::asKnown : JoinInput::sized)
            .collect(toList());
    Rows rows = join.sites.estimate(join.node, inputs, depth).rows;
    if (!isKnowable() || Double.isInfinite(rows.likely)) {
      return Double.NaN;
    }
    Map<Long, Double> frequent =
        depth != PlanStatistics.Depth.METASTORE && join.sites.isCounted(join.node)
            ? Collections.emptyMap()
            : byKey(shares);
    double rest = rows.likely;
    for (KeyShares input : shares) {
      rest *= 1 - frequent.keySet().stream().mapToDouble(input::of).sum();
    }
    return Math.max(
        rows.likely, rest + frequent.values().stream().mapToDouble(Double::doubleValue).sum());
  }
}
