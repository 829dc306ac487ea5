package io.joinpilot.rewrite.index;

import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Rows by the hash of their values. NaN is that of a row that equals none, and infinity of one that
 * may equal any.
 */
final class EqualRows {
  private final double[] hashOfSlot;
  private final int[] firstOfSlot;
  private final int[] nextOfRow;
  private final int[] always;

  EqualRows(double[] hashes) {
    hashOfSlot = new double[Integer.highestOneBit(hashes.length + 1) * 4];
    Arrays.fill(hashOfSlot, Double.NaN);
    firstOfSlot = new int[hashOfSlot.length];
    nextOfRow = new int[hashes.length];
    always =
        IntStream.range(0, hashes.length).filter(row -> Double.isInfinite(hashes[row])).toArray();
    for (int row = 0; row < hashes.length; row++) {
      if (Double.isFinite(hashes[row])) {
        int slot = slot(hashes[row]);
        nextOfRow[row] = Double.isNaN(hashOfSlot[slot]) ? -1 : firstOfSlot[slot];
        hashOfSlot[slot] = hashes[row];
        firstOfSlot[slot] = row;
      }
    }
  }

  void find(double hash, IntConsumer found) {
    if (Double.isNaN(hash)) {
      return;
    }
    int slot = slot(hash);
    for (int row = hashOfSlot[slot] == hash ? firstOfSlot[slot] : -1;
        row >= 0;
        row = nextOfRow[row]) {
      found.accept(row);
    }
    for (int row : always) {
      found.accept(row);
    }
  }

  /** The one that has this hash, or else a free one. */
  private int slot(double hash) {
    int mask = hashOfSlot.length - 1;
    // The top bits of this product depend on all of the hash.
    long mixed = Double.doubleToLongBits(hash + 0.0) * 0x9E3779B97F4A7C15L;
    int slot = (int) (mixed >>> Long.numberOfLeadingZeros(mask));
    while (hashOfSlot[slot] != hash && !Double.isNaN(hashOfSlot[slot])) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
