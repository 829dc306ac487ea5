package io.joinpilot.decide;

import io.joinpilot.estimate.KeyShares;
import io.joinpilot.join.InputFacts;
import io.joinpilot.join.SizedBy;
import java.util.Optional;

/** A join input, with what it takes to decide whether to hash or stream it. */
public interface Candidate extends InputFacts {
  /** Why a map join may not hash this input, whatever its size. */
  Optional<String> whyNotHashed();

  /** Whether the statement is sure to fail if it is hashed, as Hive itself may choose. */
  default boolean failsIfHashed() {
    return false;
  }

  /** The hash tables already in the vertex or stage where this input's rows are made. */
  HashTableLoad load();

  /** Serialized bytes of a row's key and values. */
  double rowBytes();

  /** Rows that the join's own tasks would read from tables for it; infinity when unknown. */
  double scannedRows();

  /** How many tasks would stream this input, each building the others' hash tables. */
  long tasks();

  /** Whether Hive could use this input's buckets for the join. */
  boolean bucketedOnKey();

  /** The joins of the statement that one shuffle of it would serve, this one included. */
  default int sharers() {
    return 1;
  }

  /** Whether, in a shuffle join, its scan would skip what the other side has no key for. */
  default boolean isPrunedAtRunTime() {
    return false;
  }

  /** Whether it calls a user's function, which MapReduce's local task must not run. */
  default boolean mustBeScannedAhead() {
    return false;
  }

  /** Whether it is the groups of a GROUP BY, whose number is a guess and often far too high. */
  default boolean isGuessedGroups() {
    return false;
  }

  /** Whether, on MapReduce, it comes from a map join that Hive makes with no conditional stage. */
  default boolean followsHivesMapJoin() {
    return false;
  }

  /** It may take a sample. */
  default KeyShares keyShares() {
    return KeyShares.UNKNOWN;
  }

  /** The column that makes up most of a row, if one does. */
  default Optional<String> widestColumn() {
    return Optional.empty();
  }

  SizedBy sizedBy();

  /** What its hash table cannot exceed; infinity if there is no such bound. */
  double maxMemory();

  /** What its rows cannot exceed; infinity if there is no such bound. */
  double maxRows();
}
