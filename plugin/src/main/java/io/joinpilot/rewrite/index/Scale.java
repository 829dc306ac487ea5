package io.joinpilot.rewrite.index;

import java.util.Optional;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.io.Text;

/**
 * Puts the values of one family of types on a line. Values that Hive finds equal get the same
 * place, and a value that it finds less never gets a later one. Different values may share a place,
 * as the join's condition has the last word.
 */
enum Scale {
  NUMBER,
  TIME,
  TEXT;

  private static final double SECONDS_PER_DAY = 86_400;

  /** Empty unless Hive compares the two types as one of these. */
  static Optional<Scale> of(String one, String other) {
    Optional<Scale> scale = of(one);
    // Beside a float, Hive would round the other to a float.
    return scale.equals(of(other)) && one.equals("float") == other.equals("float")
        ? scale
        : Optional.empty();
  }

  private static Optional<Scale> of(String type) {
    if (type.matches("\\w*int|float|double|decimal\\(.*|boolean")) {
      return Optional.of(NUMBER);
    }
    return type.matches("date|timestamp")
        ? Optional.of(TIME)
        : type.matches("string|(var)?char\\(.*") ? Optional.of(TEXT) : Optional.empty();
  }

  /** Not for text, whose places depend on the other values. */
  double place(Object value, PrimitiveObjectInspector type) {
    if (this == NUMBER) {
      return PrimitiveObjectInspectorUtils.getDouble(value, type);
    }
    Object time = type.getPrimitiveWritableObject(value);
    return time instanceof DateWritableV2
        ? SECONDS_PER_DAY * ((DateWritableV2) time).getDays()
        : (double) ((TimestampWritableV2) time).getSeconds()
            + 1e-9 * ((TimestampWritableV2) time).getNanos();
  }

  long hash(Object value, PrimitiveObjectInspector type) {
    // Adding zero makes -0.0 and 0.0 one.
    return this == TEXT ? textHash(value, type) : Double.doubleToLongBits(place(value, type) + 0.0);
  }

  /**
   * That of the string without its padding. Decoding takes longer than all the rest of a look-up,
   * and ASCII needs none.
   */
  private static int textHash(Object value, PrimitiveObjectInspector type) {
    if (value instanceof Text) {
      byte[] bytes = ((Text) value).getBytes();
      int end = ((Text) value).getLength();
      while (end > 0 && bytes[end - 1] == ' ') {
        end--;
      }
      int hash = 0;
      int at = 0;
      for (; at < end && bytes[at] >= 0; at++) {
        hash = 31 * hash + bytes[at];
      }
      if (at == end) {
        return hash;
      }
    }
    return unpadded(PrimitiveObjectInspectorUtils.getString(value, type)).hashCode();
  }

  /**
   * The least or the greatest text that this one may count as. Hive's comparisons agree only on
   * ASCII, and some pad or strip spaces.
   */
  static String extent(Object value, PrimitiveObjectInspector type, boolean greatest) {
    String text = PrimitiveObjectInspectorUtils.getString(value, type);
    for (int index = 0; index < text.length(); index++) {
      if (text.charAt(index) > Byte.MAX_VALUE) {
        return text.substring(0, index) + (greatest ? Character.MAX_VALUE : (char) Byte.MAX_VALUE);
      }
    }
    return greatest ? unpadded(text) + '!' : unpadded(text);
  }

  private static String unpadded(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }
}
