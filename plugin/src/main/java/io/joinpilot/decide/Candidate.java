package io.joinpilot.decide;

import io.joinpilot.join.InputFacts;
import java.util.Optional;

/** A join input, with what it takes to decide whether to hash or stream it. */
public interface Candidate extends InputFacts {
  /** Why a map join may not hash this input, whatever its size. */
  Optional<String> whyNotHashed();

  /** The hash tables already in the vertex or stage where this input's rows are made. */
  HashTableLoad load();

  /** Serialized bytes of a row's key and values; infinity when unknown. */
  double rowBytes();

  /** {@link #rows}, with guesses where statistics are silent; infinity when unknown. */
  double likelyRows();

  /** Rows that the join's own tasks would read from tables for it; infinity when unknown. */
  double scannedRows();

  /** How many tasks would stream this input, each building the others' hash tables. */
  long tasks();

  /** Whether Hive could use this input's buckets for the join. */
  boolean bucketedOnKey();

  /** Whether {@link #rows} was counted in an earlier run. */
  boolean rowsLearned();

  /** Its hash table if no filter removed a row; infinity unless fresh statistics bound it. */
  double memoryCeiling();
}
