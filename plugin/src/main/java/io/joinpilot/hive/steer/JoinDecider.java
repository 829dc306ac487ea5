package io.joinpilot.hive.steer;

import io.joinpilot.hive.compat.ConfSwitch;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.read.JoinSites;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.ql.exec.Operator;

/** What an engine's steering needs of the statement that it steers. */
public interface JoinDecider extends JoinSites.Surroundings {
  /** Changes nothing, in the plan or here. */
  DecidedJoin decide(JoinSite join);

  /** Notes the decision that was carried out for the join of this {@link PlanGraph#identity}. */
  void carriedOut(Object identity, DecidedJoin decided);

  /** Whether the files of every table under a join are going to be checked. */
  boolean sizesEveryInput();

  long budget();

  /** Settings changed through this hold until the statement has run. */
  ConfSwitch runSettings();

  FaultBarrier faults();

  /** Decides unless we have met a fault, after which the remaining joins are Hive's own. */
  default Optional<DecidedJoin> tryToDecide(JoinSites sites, Operator<?> join) {
    List<DecidedJoin> decided = new ArrayList<>();
    if (!faults().first().isPresent()) {
      faults().guard(() -> decided.add(decide(sites.read(join))));
    }
    return decided.stream().findFirst();
  }
}
