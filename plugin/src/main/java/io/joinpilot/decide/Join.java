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

  /** Why a map join of doubtful size, which on this engine needs a backup, cannot have one. */
  default Optional<String> whyNoBackup() {
    return Optional.empty();
  }

  /** Why no map join may stream this input and hash the others. */
  Optional<String> whyNotStreamed(int input);
}
