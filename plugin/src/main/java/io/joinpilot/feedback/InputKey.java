package io.joinpilot.feedback;

import java.util.OptionalLong;
import java.util.function.Supplier;

/** Names one input of one join in every run of a statement. */
public final class InputKey {
  final String fingerprint;
  final String join;
  final int position;
  final String literals;

  /** Bytes on disk, asked for only if there is a lesson to hold against them. */
  final Supplier<OptionalLong> size;

  public InputKey(
      String fingerprint, String join, int position, String literals, Supplier<OptionalLong> size) {
    this.fingerprint = fingerprint;
    this.join = join;
    this.position = position;
    this.literals = literals;
    this.size = size;
  }
}
