package io.joinpilot.hive.keys;

import java.math.BigDecimal;
import java.util.List;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.jspecify.annotations.Nullable;

/** A key as a rule or SKEWED BY spells it. */
public final class ListedKey {
  private ListedKey() {}

  /**
   * Its digest, as a key of these types.
   *
   * @throws IllegalArgumentException if it does not fit them; the message never has the value
   */
  public static long digest(List<String> parts, List<TypeInfo> types, boolean[] nullSafe) {
    if (parts.size() != types.size()) {
      throw new IllegalArgumentException(
          "has " + parts.size() + " part(s), and the join's key has " + types.size());
    }
    @Nullable Object[] key = new Object[parts.size()];
    ObjectInspector[] inspectors = new ObjectInspector[parts.size()];
    for (int index = 0; index < key.length; index++) {
      String text = parts.get(index);
      PrimitiveObjectInspector type =
          (PrimitiveObjectInspector)
              TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(types.get(index));
      inspectors[index] = type;
      boolean isNull = nullSafe[index] && text.equalsIgnoreCase("null");
      key[index] = isNull ? null : convert(text, type);
      if (!isNull && !isExactly(text, key[index], type)) {
        throw new IllegalArgumentException("does not fit the key's type, " + type.getTypeName());
      }
    }
    return new KeyDigest(inspectors, key.length).of(key);
  }

  /** Null for a text that is not of this type. */
  public static @Nullable Object convert(String text, ObjectInspector type) {
    return ObjectInspectorConverters.getConverter(
            PrimitiveObjectInspectorFactory.javaStringObjectInspector, type)
        .convert(text);
  }

  /** Hive's conversions cut and round where they can. */
  private static boolean isExactly(
      String text, @Nullable Object value, PrimitiveObjectInspector type) {
    if (value == null) {
      return false;
    }
    String read = PrimitiveObjectInspectorUtils.getString(value, type);
    if (type.getTypeName().matches("\\w*int|decimal.*")) {
      return new BigDecimal(read).compareTo(new BigDecimal(text.trim())) == 0;
    }
    return !type.getTypeName().matches("(var)?char.*|boolean")
        || read.trim().equalsIgnoreCase(text.trim());
  }
}
