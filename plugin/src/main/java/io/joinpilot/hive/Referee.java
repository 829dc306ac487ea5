package io.joinpilot.hive;

import io.joinpilot.hive.compat.ConfSwitch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.ql.exec.Operator;

/** What an engine's steering needs of the statement that it steers. */
public interface Referee {
  /** Changes nothing, in the plan or here. */
  Settled decide(JoinSite join);

  /** Notes the decision that was carried out for the join of this {@link PlanGraph#identity}. */
  void carriedOut(Object identity, Settled settled);

  long budget();

  /** Settings changed through this hold until the statement has run. */
  ConfSwitch runSettings();

  Faults faults();

  /** Decides unless we have met a fault, after which the remaining joins are Hive's own. */
  default Optional<Settled> tryToDecide(JoinSites sites, Operator<?> join) {
    List<Settled> settled = new ArrayList<>();
    if (!faults().first().isPresent()) {
      faults().guard(() -> settled.add(decide(sites.read(join))));
    }
    return settled.stream().findFirst();
  }
}
