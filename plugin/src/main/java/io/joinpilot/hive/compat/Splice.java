package io.joinpilot.hive.compat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.hadoop.hive.ql.exec.ColumnInfo;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.OperatorFactory;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.ForwardDesc;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotNull;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Puts a new operator between two others. */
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
    return Expressions.condition(new GenericUDFOPNotNull(), value);
  }

  /** Hive runs a task row by row if it has an operator that only forwards rows. */
  public static void stopVectorizing(Operator<?> near) {
    List<Operator<?>> parents = Operators.parents(near);
    // Hive looks for a runtime filter's test right after the scan.
    boolean mustFollowItsParent =
        near.getConf() instanceof FilterDesc
            || Operators.isJoin(near)
            || parents.stream().anyMatch(Operators::isShuffle);
    if (parents.size() == 1 && !mustFollowItsParent) {
      before(near, new ForwardDesc(), HiveApi.columns(parents.get(0)));
    } else {
      after(near, new ForwardDesc(), HiveApi.columns(near));
    }
  }

  public static void filter(Operator<?> parent, ExprNodeDesc predicate) {
    after(parent, new FilterDesc(predicate, false), HiveApi.columns(parent));
  }

  /** Computes these columns, by name, for one operator alone. */
  public static Operator<?> selectBefore(Operator<?> child, Map<String, ExprNodeDesc> columns) {
    return selecting(columns, (select, schema) -> before(child, select, schema));
  }

  /** Computes these columns, by name, for all readers of an operator. */
  public static Operator<?> selectAfter(Operator<?> parent, Map<String, ExprNodeDesc> columns) {
    return selecting(columns, (select, schema) -> after(parent, select, schema));
  }

  private static Operator<?> selecting(
      Map<String, ExprNodeDesc> columns,
      BiFunction<SelectDesc, List<ColumnInfo>, Operator<?>> place) {
    List<ColumnInfo> schema = new ArrayList<>();
    columns.forEach(
        (name, value) -> schema.add(new ColumnInfo(name, value.getTypeInfo(), "", false)));
    Operator<?> added =
        place.apply(
            new SelectDesc(new ArrayList<>(columns.values()), new ArrayList<>(columns.keySet())),
            schema);
    added.setColumnExprMap(new HashMap<>(columns));
    return added;
  }

  public static Operator<?> before(Operator<?> child, OperatorDesc desc, List<ColumnInfo> columns) {
    Operator<?> parent = Operators.parents(child).get(0);
    Operator<?> added = between(parent, Collections.singletonList(child), desc, columns);
    parent.replaceChild(child, added);
    return added;
  }

  private static Operator<?> after(
      Operator<?> parent, OperatorDesc desc, List<ColumnInfo> columns) {
    Operator<?> added = between(parent, Operators.children(parent), desc, columns);
    parent.setChildOperators(new ArrayList<>(Collections.singletonList(added)));
    return added;
  }

  private static Operator<?> between(
      Operator<?> parent, List<Operator<?>> children, OperatorDesc desc, List<ColumnInfo> columns) {
    Operator<OperatorDesc> added =
        OperatorFactory.get(parent.getCompilationOpContext(), desc, HiveApi.schema(columns));
    added.setChildOperators(new ArrayList<>(children));
    added.setParentOperators(new ArrayList<>(Collections.singletonList(parent)));
    children.forEach(child -> child.replaceParent(parent, added));
    added.setStatistics(parent.getStatistics());
    added.setOpTraits(parent.getOpTraits());
    return added;
  }
}
