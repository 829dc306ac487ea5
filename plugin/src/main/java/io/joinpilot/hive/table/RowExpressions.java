package io.joinpilot.hive.table;

import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluator;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluatorFactory;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.jspecify.annotations.Nullable;

/** Copies of some expressions over one table, evaluated on the rows of a sample. */
final class RowExpressions {
  final TypedRow row;
  final ObjectInspector[] types;
  private final List<ExprNodeEvaluator<?>> evaluators = new ArrayList<>();

  RowExpressions(Table table, List<ExprNodeDesc> expressions) throws HiveException {
    // In the types that Hive's plan has for them, which a SerDe may give in place of the declared.
    List<FieldSchema> columns = new ArrayList<>();
    Expressions.columns(expressions)
        .forEach((name, column) -> columns.add(new FieldSchema(name, column.getTypeString(), "")));
    row = new TypedRow(table, columns);
    types = new ObjectInspector[expressions.size()];
    for (ExprNodeDesc expression : expressions) {
      ExprNodeEvaluator<?> evaluator = ExprNodeEvaluatorFactory.get(expression.clone());
      types[evaluators.size()] = evaluator.initialize(row.type);
      evaluators.add(evaluator);
    }
  }

  /** Made while the statement compiles, as Hive goes on to change its own. */
  static List<ExprNodeDesc> copies(List<ExprNodeDesc> first, List<ExprNodeDesc> then) {
    return Stream.concat(first.stream(), then.stream()).map(ExprNodeDesc::clone).collect(toList());
  }

  static List<String> texts(List<ExprNodeDesc> expressions) {
    return expressions.stream()
        .map(each -> each.getExprString() + each.getTypeString())
        .collect(toList());
  }

  @Nullable Object value(int index, Object ofRow) throws HiveException {
    return evaluators.get(index).evaluate(ofRow);
  }

  /** Whether the conditions from {@code first} up to, but not including, {@code end} all hold. */
  boolean hold(int first, int end, Object ofRow) throws HiveException {
    for (int index = first; index < end; index++) {
      if (!Boolean.TRUE.equals(
          ((PrimitiveObjectInspector) types[index]).getPrimitiveJavaObject(value(index, ofRow)))) {
        return false;
      }
    }
    return true;
  }
}
