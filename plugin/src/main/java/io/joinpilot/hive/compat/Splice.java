package io.joinpilot.hive.compat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.ColumnInfo;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.OperatorFactory;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotNull;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Puts a new operator between one and its children. */
public final class Splice {
  private Splice() {}

  public static void select(Operator<?> parent, List<ColumnInfo> columns) {
    List<ExprNodeDesc> expressions = new ArrayList<>();
    List<String> names = new ArrayList<>();
    Map<String, ExprNodeDesc> byName = new HashMap<>();
    for (ColumnInfo column : columns) {
      ExprNodeDesc expression = new ExprNodeColumnDesc(column);
      expressions.add(expression);
      names.add(column.getInternalName());
      byName.put(column.getInternalName(), expression);
    }
    after(parent, new SelectDesc(expressions, names), columns).setColumnExprMap(byName);
  }

  /** Hive's later steps would take out a plain TRUE. */
  public static ExprNodeDesc alwaysTrue() {
    return notNull(new ExprNodeConstantDesc(TypeInfoFactory.intTypeInfo, 0));
  }

  public static ExprNodeDesc notNull(ExprNodeDesc value) {
    return new ExprNodeGenericFuncDesc(
        TypeInfoFactory.booleanTypeInfo,
        new GenericUDFOPNotNull(),
        new ArrayList<>(Collections.singletonList(value)));
  }

  public static void filter(Operator<?> parent, ExprNodeDesc predicate) {
    after(parent, new FilterDesc(predicate, false), HiveApi.columns(parent));
  }

  private static Operator<?> after(
      Operator<?> parent, OperatorDesc desc, List<ColumnInfo> columns) {
    Operator<OperatorDesc> added =
        OperatorFactory.get(parent.getCompilationOpContext(), desc, HiveApi.schema(columns));
    added.setChildOperators(new ArrayList<>(parent.getChildOperators()));
    added.setParentOperators(new ArrayList<>(Collections.singletonList(parent)));
    added.getChildOperators().forEach(child -> child.replaceParent(parent, added));
    parent.setChildOperators(new ArrayList<>(Collections.singletonList(added)));
    added.setStatistics(parent.getStatistics());
    added.setOpTraits(parent.getOpTraits());
    return added;
  }
}
