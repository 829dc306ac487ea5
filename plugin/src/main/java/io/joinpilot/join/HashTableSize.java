package io.joinpilot.join;

import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * The heap that Hive's hash table takes, from its rows and the columns that it holds. An unknown
 * figure is infinity, going in and coming out. docs/memory.md compares this with measured heap.
 */
public final class HashTableSize {
  private static final double HEADROOM = 1.15;

  private HashTableSize() {}

  /** A column of the hash table. */
  public static final class Field {
    private final boolean fixedWidth;
    private final double bytes;

    private Field(boolean fixedWidth, double bytes) {
      this.fixedWidth = fixedWidth;
      this.bytes = bytes;
    }

    /** A number, date or the like, of this many bytes when serialized. */
    public static Field fixed(double bytes) {
      return new Field(true, bytes);
    }

    /** Text, binary or a collection, of this many bytes on average. */
    public static Field variable(double bytes) {
      return new Field(false, bytes);
    }

    private double serialized() {
      return bytes + (fixedWidth ? 1 : 2);
    }

    /** Decimals and timestamps are the fixed-width values that wrap several objects. */
    private double asObject() {
      if (fixedWidth) {
        return bytes <= 4 ? 20 : bytes <= 8 ? 28 : 110;
      }
      return 52 + bytes;
    }
  }

  /** What one more row adds on MapReduce, with none of the estimate's headroom. */
  public static double rowOfObjects(List<Field> fields) {
    // A java.util.HashMap of Writable objects: entry, key, row container and row list.
    return 190 + sum(fields, Field::asObject);
  }

  public static double serializedRow(List<Field> fields) {
    return sum(fields, Field::serialized);
  }

  private static double sum(List<Field> fields, ToDoubleFunction<Field> bytes) {
    double sum = 0;
    for (Field field : fields) {
      sum += bytes.applyAsDouble(field);
    }
    return sum;
  }

  /** Takes every key to be distinct, which is the dearest case. */
  public static double of(Engine engine, double rows, List<Field> fields) {
    if (rows == 0) {
      return 0; // Even if a width is unknown.
    }
    if (Double.isInfinite(rows)) {
      return rows;
    }
    if (engine == Engine.MR) {
      double entries = rows * rowOfObjects(fields);
      // It starts with room for 100,000 keys, phased in here so that a few rows count as tiny.
      return HEADROOM * entries + Math.min(1 << 20, 100 * rows);
    }
    // Packed bytes, their offsets, and an 8-byte slot in a table that is 3/8 to 3/4 full.
    return HEADROOM * rows * (21 + 16 + serializedRow(fields));
  }
}
