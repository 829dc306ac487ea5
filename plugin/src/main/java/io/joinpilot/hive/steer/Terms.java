package io.joinpilot.hive.steer;

import static java.util.stream.Collectors.toList;

import io.joinpilot.decide.Choice;
import io.joinpilot.decide.CostModel;
import io.joinpilot.decide.Request;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.join.Action;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a rewrite goes by for one join. */
public final class Terms {
  public final JoinSite site;
  public final long budget;
  public final boolean auto;

  /** Whether a look-up that ends after compiling can still reach the plan. */
  public final boolean canAwait;

  private final List<Request> requests;

  /** Why an earlier attempt at the statement failed, by {@link #keyOf}. */
  private final Map<String, String> failures;

  public Terms(
      JoinSite site,
      List<Request> requests,
      long budget,
      boolean auto,
      boolean canAwait,
      Map<String, String> failures) {
    this.failures = failures;
    this.site = site;
    this.requests = requests;
    this.budget = budget;
    this.auto = auto;
    this.canAwait = canAwait;
  }

  public static String keyOf(JoinSite join, Rewrite rewrite) {
    return join.signature() + " " + rewrite.getClass().getName();
  }

  /** Why it is not to be tried on this join again. */
  public Optional<String> failureOf(Rewrite rewrite) {
    return Optional.ofNullable(failures.get(keyOf(site, rewrite)));
  }

  public List<Request> asking(Action action) {
    return requests.stream().filter(request -> request.action == action).collect(toList());
  }

  /** A keep rule, or MAPJOIN(None), asks for Hive's own plan of a join. */
  public boolean isOpenToAuto(Choice choice) {
    return auto && (choice.kind != Choice.Kind.HIVES_OWN || choice.source.equals(Request.HIVE));
  }

  /** Whether {@code auto} may improve on it, and it is going to shuffle. */
  public boolean isAutosShuffle(Choice choice) {
    return isOpenToAuto(choice) && CostModel.endsInShuffle(site, choice);
  }
}
