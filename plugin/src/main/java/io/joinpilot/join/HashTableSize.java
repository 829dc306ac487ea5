package io.joinpilot.join;

import java.util.List;

/**
 * The heap that Hive's hash table takes, from its rows and the columns that it holds. An unknown
 * figure is infinity, going in and coming out. docs/memory.md compares this with measured heap.
 */
public final class HashTableSize {
  /** Tez packs rows into buffers of this size, and allocates each one whole. */
  private static final double TEZ_BUFFER = 8 << 20;

  private static final double HEADROOM = 1.1;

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

  public static double serializedRow(List<Field> fields) {
    return fields.stream().mapToDouble(Field::serialized).sum();
  }

  /** Takes every key to be distinct, which is the dearest case. */
  public static double of(Engine engine, double rows, List<Field> fields) {
    if (rows == 0) {
      return 0;
    }
    if (engine == Engine.MR) {
      // A java.util.HashMap of Writable objects: entry, key, row container and row list.
      return HEADROOM * rows * (190 + fields.stream().mapToDouble(Field::asObject).sum());
    }
    // An 8-byte slot per key, in a table that is between 3/8 and 3/4 full.
    double packed = rows * (20 + 6 + serializedRow(fields));
    // The last buffer's slack is phased in, so that a table of a few rows still counts as tiny.
    return HEADROOM * packed + Math.min(TEZ_BUFFER, rows * 1000);
  }
}
