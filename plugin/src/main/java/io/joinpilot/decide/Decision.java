package io.joinpilot.decide;

import io.joinpilot.join.Action;
import io.joinpilot.join.Strategy;
import io.joinpilot.join.Words;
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
    return verdicts.stream()
        .map(
            verdict -> {
              boolean held =
                  verdict.request.action == Action.STREAM
                      ? !hashed.contains(verdict.request.input)
                      : holdsIn(strategy, hashed);
              return held || verdict.outcome != Outcome.APPLIED
                  ? verdict
                  : new Verdict(
                      verdict.request,
                      Outcome.REFUSED,
                      "Hive kept its own strategy for this join: " + Words.of(strategy));
            })
        .collect(Collectors.toList());
  }

  /** The verdicts as {@code observe} reports them. */
  public List<Verdict> observed() {
    return verdicts.stream()
        .map(
            verdict ->
                new Verdict(
                    verdict.request,
                    Outcome.OBSERVED,
                    "would be " + Words.of(verdict.outcome) + ": " + verdict.reason))
        .collect(Collectors.toList());
  }
}
