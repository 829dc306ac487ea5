package io.joinpilot.rewrite.scanjob;

import static java.util.stream.Collectors.toList;

import io.joinpilot.decide.Candidate;
import io.joinpilot.decide.Choice;
import io.joinpilot.decide.MapJoinOption;
import io.joinpilot.decide.Prices;
import io.joinpilot.hive.mr.ScanJob;
import io.joinpilot.hive.read.FinalPlan;
import io.joinpilot.hive.read.JoinInput;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.read.PlannedJoin;
import io.joinpilot.hive.steer.Change;
import io.joinpilot.hive.steer.Rewrite;
import io.joinpilot.hive.steer.Terms;
import io.joinpilot.join.Engine;
import io.joinpilot.log.PlanRecord;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hive.ql.exec.mr.MapRedTask;
import org.apache.hadoop.hive.ql.optimizer.physical.PhysicalContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/**
 * On MapReduce, has a job of its own scan a hashed table where the local task would be slow, or
 * must not.
 */
public final class ScanJobRewrite implements Rewrite {
  /** The share of the local task's scan that the job must stay under. */
  private static final double CLEAR_GAIN = 0.6;

  private static final Prices PRICES = new Prices(Engine.MR);

  @Override
  public double savingIfHashed(Terms terms, Candidate hashed) {
    return isWanted(terms.site, (JoinInput) hashed)
        ? PRICES.scanAlone(hashed) - PRICES.ownJob(terms.site, hashed)
        : 0;
  }

  private static boolean isWanted(JoinSite join, JoinInput hashed) {
    return hashed.mustBeScannedAhead()
        || (join.isVectorized()
            && hashed.canBeScannedAhead()
            && PRICES.ownJob(join, hashed) < CLEAR_GAIN * PRICES.scanAlone(hashed));
  }

  @Override
  public Optional<Change> propose(Terms terms, Choice choice) {
    List<Integer> inputs =
        choice.kind != Choice.Kind.BROADCAST
            ? Collections.emptyList()
            : new MapJoinOption(terms.site, choice.streamed)
                .hashedPositions().stream()
                    .filter(position -> isWanted(terms.site, terms.site.inputs().get(position)))
                    .collect(toList());
    return inputs.isEmpty() ? Optional.empty() : Optional.of(new Jobs(this, inputs));
  }

  private static final class Jobs extends Change {
    private final List<Integer> inputs;
    private final Set<Integer> added = new TreeSet<>();

    Jobs(Rewrite rewrite, List<Integer> inputs) {
      super(rewrite);
      this.inputs = inputs;
    }

    @Override
    public boolean altersPlan() {
      return true;
    }

    @Override
    public void beforeConversion(MapRedTask job, JoinSite site, PhysicalContext physical)
        throws SemanticException, IOException {
      for (int position : inputs) {
        ScanJob.add(job, position, job, physical);
        added.add(position);
      }
    }

    @Override
    public List<PlanRecord.Rewrite> findIn(FinalPlan plan, PlannedJoin join, JoinSite site) {
      return added.stream()
          .map(
              position ->
                  PlanRecord.Rewrite.of(
                      "scan_job", site.inputs().get(position).alias(), "scanned by its own job"))
          .collect(toList());
    }
  }
}
