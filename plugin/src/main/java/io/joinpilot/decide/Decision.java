package io.joinpilot.decide;

import io.joinpilot.join.Action;
import io.joinpilot.join.Strategy;
import io.joinpilot.join.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** How one join is to run, and what became of each request for it. */
public final class Decision {
  /** For a join that nobody asked anything of. */
  public static final Decision NONE =
      new Decision(
          Choice.HIVES_OWN, Collections.emptySet(), Collections.emptyList(), HashTableLoad.NONE);

  public final Choice choice;

  /** Inputs that nobody may hash, Hive included. */
  public final Set<Integer> neverHashed;

  public final List<Verdict> verdicts;

  /**
   * The load that a broadcast did not fit beside. Later joins of the same rows still count it: they
   * were bound for the same vertex, and only the refusal moved them out of it.
   */
  public final HashTableLoad crowdedBy;

  Decision(
      Choice choice, Set<Integer> neverHashed, List<Verdict> verdicts, HashTableLoad crowdedBy) {
    this.choice = choice;
    this.neverHashed = neverHashed;
    this.verdicts = verdicts;
    this.crowdedBy = crowdedBy;
  }

  public boolean is(Choice.Kind kind) {
    return choice.kind == kind;
  }

  /** Whether a plan does what was decided, given the inputs that it hashes or may come to hash. */
  public boolean holdsIn(Strategy strategy, Set<Integer> hashed) {
    if (is(Choice.Kind.BROADCAST)) {
      return (strategy == Strategy.MAP || strategy == Strategy.CONDITIONAL)
          && !hashed.contains(choice.streamed);
    }
    return is(Choice.Kind.SHUFFLE)
        ? strategy == Strategy.SHUFFLE
        : Collections.disjoint(neverHashed, hashed);
  }

  /** The verdicts, with {@code applied} taken back wherever the final plan says otherwise. */
  public List<Verdict> checkedAgainst(Strategy strategy, Set<Integer> hashed) {
    List<Verdict> checked = new ArrayList<>();
    for (Verdict verdict : verdicts) {
      Request request = verdict.request;
      boolean held =
          verdict.outcome != Outcome.APPLIED
              || request.action == Action.WARN
              || (request.action == Action.STREAM
                  ? !hashed.contains(request.input)
                  : holdsIn(strategy, hashed));
      checked.add(
          held
              ? verdict
              : new Verdict(
                  request,
                  Outcome.REFUSED,
                  "Hive kept its own strategy for this join: " + Words.of(strategy)));
    }
    return checked;
  }

  /** The same, with no word of a request that no user made. */
  public Decision without(Request request) {
    return new Decision(
        choice,
        neverHashed,
        verdicts.stream()
            .filter(verdict -> !verdict.request.equals(request))
            .collect(Collectors.toList()),
        crowdedBy);
  }

  /** The same, with these requests passed over for this reason. */
  public Decision passingOver(List<Request> requests, String reason) {
    List<Verdict> all = new ArrayList<>(verdicts);
    requests.forEach(request -> all.add(new Verdict(request, Outcome.OVERRIDDEN, reason)));
    return new Decision(choice, neverHashed, all, crowdedBy);
  }
}
