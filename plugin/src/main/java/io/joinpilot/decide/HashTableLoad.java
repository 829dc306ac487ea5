package io.joinpilot.decide;

import java.util.List;
import java.util.function.DoubleSupplier;

/** The hash tables that share a vertex or stage. Sized on demand, as that may look at files. */
public final class HashTableLoad {
  public static final HashTableLoad NONE = new HashTableLoad(() -> 0, false);

  private final DoubleSupplier bytes;
  private final boolean holdsOurs;
  private double known = Double.NaN;

  private HashTableLoad(DoubleSupplier bytes, boolean holdsOurs) {
    this.bytes = bytes;
    this.holdsOurs = holdsOurs;
  }

  /** Infinity when one of the tables is of unknown size. */
  public double bytes() {
    if (Double.isNaN(known)) {
      known = bytes.getAsDouble();
    }
    return known;
  }

  /** Whether JoinPilot put one of the tables there, which brings them all under the budget. */
  public boolean holdsOurs() {
    return holdsOurs;
  }

  /** The hash tables of one join, of which each task holds one of {@code parts} equal parts. */
  public static HashTableLoad of(List<? extends Candidate> hashed, int parts, boolean ours) {
    return new HashTableLoad(() -> memory(hashed) / parts, ours);
  }

  public HashTableLoad and(HashTableLoad other) {
    return new HashTableLoad(() -> bytes() + other.bytes(), holdsOurs || other.holdsOurs);
  }

  /** Branches of a union run in vertices of their own, so the heavier one counts. */
  public HashTableLoad orHeavier(HashTableLoad other) {
    return new HashTableLoad(() -> Math.max(bytes(), other.bytes()), holdsOurs || other.holdsOurs);
  }

  public static double memory(List<? extends Candidate> inputs) {
    return inputs.stream().mapToDouble(HashTableLoad::memory).sum();
  }

  public static double memory(Candidate input) {
    return input.memory().isPresent()
        ? (double) input.memory().getAsLong()
        : Double.POSITIVE_INFINITY;
  }
}
