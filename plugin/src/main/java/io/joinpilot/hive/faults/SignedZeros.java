package io.joinpilot.hive.faults;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.Operators;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.ColumnInfo;
import org.apache.hadoop.hive.ql.exec.JoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.ReduceSinkOperator;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.PlanUtils;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPPlus;

/**
 * 0.0 equals -0.0, but a hash table and a shuffle's partitioner go by their bytes. Adding zero to a
 * key turns -0.0 into 0.0, and changes no other value.
 */
final class SignedZeros {
  private SignedZeros() {}

  static void matchInKeys(JoinOperator join) throws SemanticException {
    List<Operator<?>> sinks = Operators.parents(join);
    if (!join.getConf().isFixedAsSorted() && sinks.stream().allMatch(Operators::isShuffle)) {
      for (byte position = 0; position < sinks.size(); position++) {
        normalize(join, position, (ReduceSinkOperator) sinks.get(position));
      }
    }
  }

  private static void normalize(JoinOperator join, byte position, ReduceSinkOperator sink)
      throws SemanticException {
    List<ExprNodeDesc> keys = HiveApi.keyCols(sink.getConf());
    Map<String, ExprNodeDesc> originals = new HashMap<>();
    for (int index = 0; index < keys.size(); index++) {
      ExprNodeDesc key = keys.get(index);
      if (JoinShape.isFloating(key)) {
        String name = "KEY." + HiveApi.keyNames(sink.getConf()).get(index);
        ExprNodeDesc unsigned = plusZero(key);
        originals.put(name, key);
        keys.set(index, unsigned);
        HiveApi.partitionCols(sink.getConf()).replaceAll(c -> c.isSame(key) ? unsigned : c);
        sink.getColumnExprMap().put(name, unsigned);
      }
    }
    if (!originals.isEmpty()) {
      carryOriginals(join, position, sink, originals);
    }
  }

  private static ExprNodeDesc plusZero(ExprNodeDesc key) throws SemanticException {
    Object zero = key.getTypeString().equals("float") ? (Object) 0f : (Object) 0d;
    return ExprNodeGenericFuncDesc.newInstance(
        new GenericUDFOPPlus(),
        Expressions.ADDED,
        new ArrayList<>(Arrays.asList(key, new ExprNodeConstantDesc(key.getTypeInfo(), zero))));
  }

  /** A row keeps its own sign, so what the join read from such a key now travels as a value. */
  private static void carryOriginals(
      JoinOperator join, byte position, ReduceSinkOperator sink, Map<String, ExprNodeDesc> keys) {
    JoinDesc desc = join.getConf();
    List<ExprNodeDesc> read = Operators.copy(desc.getExprs().get(position));
    read.addAll(
        Operators.reach(Operators.copy(desc.getFilters().get(position)), Operators::arguments));
    // A hash table has its values in the order in which the join reads them.
    int index = 0;
    for (ExprNodeDesc expression : read) {
      String name =
          expression instanceof ExprNodeColumnDesc
              ? ((ExprNodeColumnDesc) expression).getColumn()
              : "";
      ExprNodeDesc original = keys.get(name);
      if (original != null) {
        String value = addValue(sink, index, original);
        desc.getReversedExprs()
            .forEach(
                (output, input) -> {
                  ExprNodeDesc source = join.getColumnExprMap().get(output);
                  if (input == position && expression.isSame(source)) {
                    join.getColumnExprMap().put(output, expression);
                  }
                });
        ((ExprNodeColumnDesc) expression).setColumn(value);
      }
      index += original != null || name.startsWith("VALUE.") ? 1 : 0;
    }
  }

  private static String addValue(ReduceSinkOperator sink, int wanted, ExprNodeDesc expression) {
    List<ExprNodeDesc> values = HiveApi.valueCols(sink.getConf());
    List<String> names = HiveApi.valueNames(sink.getConf());
    String name = "signed" + values.size();
    int index = Math.min(wanted, values.size());
    values.add(index, expression);
    names.add(index, name);
    sink.getConf()
        .setValueSerializeInfo(
            PlanUtils.getReduceValueTableDesc(
                PlanUtils.getFieldSchemasFromColumnList(values, names, 0, "")));
    sink.getColumnExprMap().put("VALUE." + name, expression);
    HiveApi.columns(sink).add(new ColumnInfo("VALUE." + name, expression.getTypeInfo(), "", false));
    return "VALUE." + name;
  }
}
