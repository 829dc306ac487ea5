package io.joinpilot.hive.steer;

import io.joinpilot.hive.compat.ConfSwitch;
import io.joinpilot.hive.expr.Keeper;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.read.JoinSites;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.hive.ql.exec.Operator;

/** What an engine's steering needs of the statement that it steers. */
public interface JoinDecider extends JoinSites.Surroundings {
  /** Changes nothing, in the plan or here. */
  DecidedJoin decide(JoinSite join);

  /** The same for a join that can still be steered, once its expressions are seen to be safe. */
  DecidedJoin decideToSteer(JoinSite join);

  /** What keeps the steered plan's expressions as they are in Hive's, if any needs it. */
  Optional<Keeper> keeper();

  /** Notes the decision that was carried out for the join of this {@link PlanGraph#identity}. */
  void carriedOut(Object identity, DecidedJoin decided);

  /** Whether the files of every table under a join are going to be checked. */
  boolean sizesEveryInput();

  long budget();

  /** Settings changed through this hold until the statement has run. */
  ConfSwitch runSettings();

  FaultBarrier faults();

  /** Decides unless we have met a fault, after which the remaining joins are Hive's own. */
  default Optional<DecidedJoin> tryToDecide(Supplier<DecidedJoin> deciding) {
    List<DecidedJoin> decided = new ArrayList<>();
    if (!faults().first().isPresent()) {
      faults().guard(() -> decided.add(deciding.get()));
    }
    return decided.stream().findFirst();
  }

  default Optional<DecidedJoin> tryToSteer(JoinSites sites, Operator<?> join) {
    return tryToDecide(() -> decideToSteer(sites.read(join)));
  }
}
