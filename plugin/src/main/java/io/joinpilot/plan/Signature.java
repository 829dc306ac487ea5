package io.joinpilot.plan;

import io.joinpilot.join.Words;
import org.jspecify.annotations.Nullable;

/** Recognizes a part of a plan when its statement is compiled again. Immutable. */
public final class Signature {
  private static final long PRIME = 0x100000001B3L;

  /** Without aliases and literals. */
  private final long shape;

  private final long aliases;
  private final long literals;

  private Signature(long shape, long aliases, long literals) {
    this.shape = shape;
    this.aliases = aliases;
    this.literals = literals;
  }

  static Signature of(String step) {
    return new Signature(mix(1, step), 0, 0);
  }

  Signature and(Signature next) {
    return new Signature(
        mix(shape, next.shape), mix(aliases, next.aliases), mix(literals, next.literals));
  }

  Signature withAlias(String alias) {
    return new Signature(shape, mix(aliases, alias), literals);
  }

  Signature withLiteral(@Nullable String literal) {
    return new Signature(shape, aliases, mix(literals, String.valueOf(literal)));
  }

  /** Sixteen hex digits that are the same whatever the literals are. */
  public String id() {
    return Words.hex(mix(shape, aliases));
  }

  /** Four hex digits: enough to tell one run's literals from another's, too few to recover them. */
  public String literals() {
    return Words.hex(literals).substring(0, 4);
  }

  /** Equal for two parts that compute the same rows, under whatever aliases. */
  public long work() {
    return mix(shape, literals);
  }

  private static long mix(long hash, String text) {
    long mixed = hash;
    for (int i = 0; i < text.length(); i++) {
      mixed = (mixed ^ text.charAt(i)) * PRIME;
    }
    return mix(mixed, text.length());
  }

  private static long mix(long hash, long value) {
    long mixed = (hash * PRIME + value) * 0x9E3779B97F4A7C15L;
    return mixed ^ (mixed >>> 29);
  }
}
