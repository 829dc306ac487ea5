package io.joinpilot.hive.steer;

import io.joinpilot.decide.Candidate;
import io.joinpilot.decide.Choice;
import io.joinpilot.decide.Request;
import io.joinpilot.hive.read.FiguresAtHand;
import io.joinpilot.join.Strategy;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A way to make a join cheaper, beside the choice of its strategy. It keeps no state. */
public interface Rewrite {
  /** The strategy that it would have, if nothing else has asked for one. */
  default Optional<Request> wish(Terms terms) {
    return Optional.empty();
  }

  /**
   * What it would leave of the cost of a shuffle that takes {@code wait} times as long as an even
   * one.
   */
  default double skewedCost(Terms terms, double wait) {
    return wait;
  }

  /** The seconds that it would save of a shuffle. */
  default double savingIfShuffled(Terms terms) {
    return 0;
  }

  /** The seconds that it would save of hashing this input. */
  default double savingIfHashed(Terms terms, Candidate hashed) {
    return 0;
  }

  /** Changes nothing yet. Empty if it has nothing to do or to say. */
  Optional<Change> propose(Terms terms, Choice choice);

  /**
   * For a join of the final plan that does not have this rewrite. It is no remedy for the inputs
   * for which it was {@code refused}.
   */
  default Optional<Advice> advise(FiguresAtHand figures, Strategy strategy, Set<Integer> refused) {
    return Optional.empty();
  }

  /** Warnings that name the rewrite as a remedy. */
  interface Advice {
    /** While the statement compiles, with no look at a file. */
    List<String> atHand();

    /** Afterwards, within the statement's limit of time: those that have not been given yet. */
    default List<String> later() {
      return Collections.emptyList();
    }
  }
}
