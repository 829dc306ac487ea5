package io.joinpilot.rewrite.filter;

import io.joinpilot.hive.compat.HiveApi;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Works out the join key of a partition's rows from its name. */
final class PartitionKeys {
  private final Map<String, ObjectInspectorConverters.Converter> columns = new LinkedHashMap<>();
  private final List<KeyForms.Reader> readers;
  private final String nameOfNull;

  PartitionKeys(KeyForms keys, String nameOfNull) throws HiveException {
    this.nameOfNull = nameOfNull;
    List<ObjectInspector> types = new ArrayList<>();
    keys.columns()
        .forEach(
            (name, column) -> {
              ObjectInspector type =
                  TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(
                      column.getTypeInfo());
              types.add(type);
              // As a mapper does.
              columns.put(
                  name,
                  ObjectInspectorConverters.getConverter(
                      PrimitiveObjectInspectorFactory.javaStringObjectInspector, type));
            });
    readers =
        keys.readers(
            ObjectInspectorFactory.getStandardStructObjectInspector(
                new ArrayList<>(columns.keySet()), types));
  }

  /** True in any doubt. */
  boolean mayMatch(PartitionDesc partition, Set<Long> wanted) {
    try {
      List<Object> row = new ArrayList<>();
      for (Map.Entry<String, ObjectInspectorConverters.Converter> column : columns.entrySet()) {
        String name = HiveApi.partitionSpec(partition).get(column.getKey());
        Object value =
            name == null || name.equals(nameOfNull) ? null : column.getValue().convert(name);
        if (value == null) {
          // Hive's readers do not agree on what such a name stands for.
          return true;
        }
        row.add(value);
      }
      for (KeyForms.Reader reader : readers) {
        OptionalLong digest = reader.digest(row);
        if (digest.isPresent() && (wanted.contains(digest.getAsLong()) || reader.isAmbiguous())) {
          return true;
        }
      }
      return false;
    } catch (HiveException | RuntimeException leftToTheJob) {
      return true;
    }
  }
}
