package io.joinpilot.decide;

import io.joinpilot.join.SizedBy;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The hash tables that share a vertex or stage. Sized on demand, as that may look at files. */
public final class HashTableLoad {
  public static final HashTableLoad NONE = new HashTableLoad(() -> new double[2], false);

  /** The likely bytes, and the most. */
  private final Supplier<double[]> sizing;

  private final boolean holdsOurs;
  private double @Nullable [] sizes;

  private HashTableLoad(Supplier<double[]> sizing, boolean holdsOurs) {
    this.sizing = sizing;
    this.holdsOurs = holdsOurs;
  }

  public double bytes() {
    return sizes()[0];
  }

  /** Infinity if one of ours has no bound. Hive's own count as what they are likely to be. */
  public double maxBytes() {
    return sizes()[1];
  }

  /** Whether JoinPilot put one of the tables there, which brings them all under the budget. */
  public boolean holdsOurs() {
    return holdsOurs;
  }

  /** The hash tables of a map join that we force. */
  public static HashTableLoad ours(List<? extends Candidate> hashed, long budget) {
    return new HashTableLoad(
        () ->
            new double[] {
              expected(hashed, budget), hashed.stream().mapToDouble(Candidate::maxMemory).sum()
            },
        true);
  }

  /**
   * The hash tables of one of Hive's joins, of which each task holds one of {@code parts} parts.
   */
  public static HashTableLoad hives(List<? extends Candidate> hashed, int parts, long budget) {
    return new HashTableLoad(
        () -> {
          double share = expected(hashed, budget) / parts;
          return new double[] {share, share};
        },
        false);
  }

  public HashTableLoad and(HashTableLoad other) {
    return combine(other, Double::sum);
  }

  /** Branches of a union run in vertices of their own, so the heavier one counts. */
  public HashTableLoad orHeavier(HashTableLoad other) {
    return combine(other, Math::max);
  }

  /** Infinity for an input that cannot be sized. */
  static double memory(Candidate input) {
    return input.memory().isPresent()
        ? (double) input.memory().getAsLong()
        : Double.POSITIVE_INFINITY;
  }

  /**
   * What to set aside. A mere guess, or no size at all, must not crowd out tables of known size.
   */
  static double expected(List<? extends Candidate> inputs, long budget) {
    double bytes = 0;
    for (Candidate input : inputs) {
      double likely = (double) input.memory().orElse(0);
      bytes += input.sizedBy() == SizedBy.GUESS ? Math.min(likely, (double) budget / 2) : likely;
    }
    return bytes;
  }

  private HashTableLoad combine(HashTableLoad other, DoubleBinaryOperator how) {
    if (equals(NONE) || other.equals(NONE)) {
      return equals(NONE) ? other : this;
    }
    return new HashTableLoad(
        () ->
            new double[] {
              how.applyAsDouble(bytes(), other.bytes()),
              how.applyAsDouble(maxBytes(), other.maxBytes())
            },
        holdsOurs || other.holdsOurs);
  }

  private double[] sizes() {
    if (sizes == null) {
      sizes = sizing.get();
    }
    return sizes;
  }
}
