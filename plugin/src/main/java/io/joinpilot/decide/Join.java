package io.joinpilot.decide;

import io.joinpilot.join.JoinFacts;
import java.util.Collections;
import java.util.List;
import java.util.Map;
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

  /** The most that it may hash without a stage that can fall back on the shuffle. */
  default double mostBytesWithoutBackup() {
    return Double.POSITIVE_INFINITY;
  }

  /** Whether its hash tables are built or loaded in the server's JVM. */
  default boolean hashesInServer() {
    return false;
  }

  /** Whether a JVM is started to build them, if they are tiny or if not. */
  default boolean startsAJvm(boolean tiny) {
    return false;
  }

  /** How many tasks a shuffle of it would have. */
  default long reducers() {
    return 1;
  }

  /** The partitions that one scan in this input's own vertex could read for another input too. */
  default int partitionsShared(int input) {
    return 0;
  }

  /** Whether rows of this input that match nothing are in the result. */
  default boolean preserves(int input) {
    return false;
  }

  /** By statistics and earlier runs alone; NaN if unknown. */
  default double outputRowsUnsampled() {
    return Double.NaN;
  }

  /**
   * The rows of the result that each key gives which is frequent in all inputs. It may take
   * samples.
   */
  default Map<Long, Double> outputByKey() {
    return Collections.emptyMap();
  }

  /** Why no map join may stream this input and hash the others. */
  Optional<String> whyNotStreamed(int input);

  /** Whether its MapReduce jobs are sent to YARN. */
  default boolean runsOnCluster() {
    return false;
  }
}
