package io.joinpilot.hive.compat;

import java.util.Map;
import org.apache.hadoop.hive.serde2.io.HiveBaseCharWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.io.BinaryComparable;
import org.jspecify.annotations.Nullable;

/** The heap that a value takes beyond what its type alone tells. */
public final class ObjectSizes {
  private static final int ELEMENT_BYTES = 24;

  private ObjectSizes() {}

  public static long of(@Nullable Object value, ObjectInspector type) {
    if (value == null) {
      return 0;
    }
    long size = 0;
    if (type instanceof ListObjectInspector) {
      ListObjectInspector list = (ListObjectInspector) type;
      for (Object element : list.getList(value)) {
        size += ELEMENT_BYTES + of(element, list.getListElementObjectInspector());
      }
    } else if (type instanceof MapObjectInspector) {
      MapObjectInspector map = (MapObjectInspector) type;
      for (Map.Entry<?, ?> entry : map.getMap(value).entrySet()) {
        size +=
            2 * ELEMENT_BYTES
                + of(entry.getKey(), map.getMapKeyObjectInspector())
                + of(entry.getValue(), map.getMapValueObjectInspector());
      }
    } else if (type instanceof StructObjectInspector) {
      StructObjectInspector struct = (StructObjectInspector) type;
      for (StructField field : struct.getAllStructFieldRefs()) {
        size +=
            ELEMENT_BYTES
                + of(struct.getStructFieldData(value, field), field.getFieldObjectInspector());
      }
    } else if (type instanceof PrimitiveObjectInspector) {
      Object writable = ((PrimitiveObjectInspector) type).getPrimitiveWritableObject(value);
      Object text =
          writable instanceof HiveBaseCharWritable
              ? ((HiveBaseCharWritable) writable).getTextValue()
              : writable;
      size = text instanceof BinaryComparable ? ((BinaryComparable) text).getLength() : 0;
    }
    return size;
  }
}
