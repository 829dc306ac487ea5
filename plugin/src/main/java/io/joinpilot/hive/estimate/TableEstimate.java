package io.joinpilot.hive.estimate;

import io.joinpilot.hive.table.TableRead;
import io.joinpilot.join.Engine;
import io.joinpilot.join.HashTableSize;
import io.joinpilot.join.HashTableSize.Field;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** A whole table, outside any plan. */
public final class TableEstimate {
  private TableEstimate() {}

  /** Its hash table with every row and column. */
  public static double memory(TableRead read, Engine engine) {
    Flow flow = Estimator.scan(read, true);
    List<Field> fields = new ArrayList<>();
    for (FieldSchema column : read.table.getCols()) {
      TypeInfo type = TypeInfoUtils.getTypeInfoFromTypeString(column.getType());
      fields.add(
          Expressions.field(new ExprNodeColumnDesc(type, column.getName(), "", false), flow));
    }
    return HashTableSize.of(engine, flow.rows, fields);
  }
}
