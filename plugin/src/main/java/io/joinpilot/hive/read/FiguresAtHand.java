package io.joinpilot.hive.read;

import static java.util.stream.Collectors.toList;

import io.joinpilot.estimate.InputEstimate;
import io.joinpilot.estimate.JoinRule;
import io.joinpilot.estimate.KeyShares;
import io.joinpilot.estimate.Rows;
import io.joinpilot.log.PlanRecord;
import java.util.ArrayList;
import java.util.List;

/**
 * The best figures of a join that cost no look at a file: by the files where a decision has had
 * them checked, or else by the metastore. They are for the log and warnings, never for a decision.
 */
public final class FiguresAtHand {
  public final JoinSite join;
  public final List<InputEstimate> inputs = new ArrayList<>();
  private final List<Boolean> checked = new ArrayList<>();

  public FiguresAtHand(JoinSite join) {
    this.join = join;
    for (JoinInput input : join.inputs()) {
      checked.add(input.filesChecked());
      inputs.add(input.estimate(input.filesChecked()));
    }
  }

  /** The pairs of rows that have the same key, or all pairs, before any other condition. */
  public Rows pairs() {
    return JoinRule.pairs(inputs);
  }

  public long reducers() {
    return join.reducers(inputs);
  }

  /** NaN if unknown. */
  public double outputRows() {
    List<KeyShares> known =
        join.inputs().stream()
            .map(input -> input.joinKeys().sharesIfKnown().orElse(KeyShares.UNKNOWN))
            .collect(toList());
    return join.output.rows(
        inputs,
        known,
        checked.contains(false) ? PlanStatistics.Depth.METASTORE : PlanStatistics.Depth.FILES);
  }

  public PlanRecord.Input describe(int input) {
    return InputRecord.of(join.inputs().get(input), inputs.get(input), checked.get(input));
  }
}
