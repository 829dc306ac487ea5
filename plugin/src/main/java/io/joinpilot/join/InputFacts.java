package io.joinpilot.join;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * One input of a join. An empty optional means unknown. The names cost nothing; the figures may
 * look at files the first time they are asked for, so ask for them last.
 */
public interface InputFacts {
  /** The name that users know this input by. */
  String alias();

  /** The one table that this input comes from, unless it comes from a join or several tables. */
  Optional<String> table();

  /** The names by which {@code table} finds it: that one and, for a materialized CTE, its own. */
  default List<String> ownNames() {
    return table().map(Collections::singletonList).orElse(Collections.emptyList());
  }

  /** Every table read beneath this input. */
  List<? extends TableFacts> reads();

  OptionalLong rows();

  /** Bytes on disk of the partitions read. */
  OptionalLong size();

  /** Bytes of heap that a hash table of this input would take. */
  OptionalLong memory();

  StatsState stats();

  /** The share of rows with a NULL join key, from 0 to 1. */
  OptionalDouble keyNulls();

  /**
   * The share of rows that have the most frequent join key, NULL included. It may take a sample.
   */
  default OptionalDouble keySkew() {
    return keyNulls();
  }

  /** Whether that sample has begun and will end only after compiling. */
  default boolean awaitsSample() {
    return false;
  }
}
