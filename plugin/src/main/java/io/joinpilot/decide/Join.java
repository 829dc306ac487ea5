package io.joinpilot.decide;

import io.joinpilot.join.JoinFacts;
import java.util.List;
import java.util.Optional;

/** A join to decide. */
public interface Join extends JoinFacts {
  @Override
  List<? extends Candidate> inputs();

  /** Whether Hive is set to vectorize what it can. */
  default boolean isVectorized() {
    return true;
  }

  /** Why any strategy but Hive's own could give other rows. */
  default Optional<String> whyLeftToHive() {
    return Optional.empty();
  }

  /** Why a hash table of this join cannot be cut off at the budget. */
  default Optional<String> whyNoGuard() {
    return Optional.empty();
  }

  default HivesChoice hivesChoice() {
    return HivesChoice.SHUFFLE;
  }

  /** Why this join cannot be a conditional stage. */
  default Optional<String> whyNoBackup() {
    return Optional.empty();
  }

  /**
   * From this many hashed rows on, Hive may stop a hash table for a full heap, whatever fills it.
   */
  default double rowsAtHeapCheck() {
    return Double.POSITIVE_INFINITY;
  }

  /** Why no map join may stream this input and hash the others. */
  Optional<String> whyNotStreamed(int input);
}
