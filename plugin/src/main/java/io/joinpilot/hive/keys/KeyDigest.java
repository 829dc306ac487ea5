package io.joinpilot.hive.keys;

import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.serde2.ByteStream;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.binarysortable.BinarySortableSerDe;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hive.common.util.Murmur3;
import org.jspecify.annotations.Nullable;

/**
 * Stands for a join key wherever JoinPilot must know it again: in a sample, a cache and the plan.
 * It is a hash of the bytes that a shuffle sorts and groups by, from Hive's own serializer. So keys
 * that a shuffle brings together have the same digest, on either side of the join.
 */
public final class KeyDigest {
  private final List<ObjectInspector> types;
  private final boolean[] descending;
  private final byte[] ofNull;
  private final byte[] ofValue;
  private final @Nullable Object[] key;
  private final ByteStream.Output bytes = new ByteStream.Output();

  /** For keys of the first {@code columns} of these types. */
  public KeyDigest(ObjectInspector[] types, int columns) {
    this.types = Arrays.asList(Arrays.copyOf(types, columns));
    descending = new boolean[columns];
    ofNull = new byte[columns];
    ofValue = new byte[columns];
    Arrays.fill(ofValue, (byte) 1);
    key = new Object[columns];
  }

  /** Of the key with which this row begins. */
  public long of(@Nullable Object[] row) {
    System.arraycopy(row, 0, key, 0, key.length);
    bytes.reset();
    try {
      BinarySortableSerDe.serializeStruct(bytes, key, types, descending, ofNull, ofValue);
    } catch (SerDeException e) {
      throw new IllegalStateException("A shuffle could not serialize this key either", e);
    }
    return Murmur3.hash64(bytes.getData(), 0, bytes.getLength());
  }

  /** Whether a row with this key can match another. */
  public static boolean canMatch(@Nullable Object[] key, boolean[] nullSafe) {
    for (int index = 0; index < nullSafe.length; index++) {
      if (key[index] == null && !nullSafe[index]) {
        return false;
      }
    }
    return true;
  }
}
