package io.joinpilot.rewrite.spread;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Splice;
import io.joinpilot.hive.read.PlanGraph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.ColumnInfo;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.PlanUtils;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.UDTFDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/**
 * Spreads a shuffle join by adding a salt to its key, on every input. Each salted key still meets
 * in one reducer, so the join itself runs as it always does.
 */
final class Salting {
  private Salting() {}

  /** Changes nothing unless the join reads a shuffle for each input. */
  static void apply(
      Operator<?> join,
      Spread spread,
      List<Salter> salters,
      List<List<ExprNodeDesc>> stableColumns,
      long mostBytes) {
    List<Operator<?>> sinks = Operators.parents(join);
    if (Operators.isMapJoin(join) || !sinks.stream().allMatch(Operators::isShuffle)) {
      return;
    }
    // All that can fail comes first: a join that is salted on one side would lose rows.
    List<Runnable> changes = new ArrayList<>();
    for (int position = 0; position < sinks.size(); position++) {
      changes.add(
          prepare(
              sinks.get(position),
              salters.get(position),
              stableColumns.get(position),
              spread.copies(position),
              mostBytes));
    }
    changes.forEach(Runnable::run);
    JoinDesc desc = (JoinDesc) join.getConf();
    if (desc.getNullSafes() != null) {
      desc.setNullSafes(Arrays.copyOf(desc.getNullSafes(), desc.getNullSafes().length + 1));
    }
    for (byte position = 0; position < sinks.size(); position++) {
      List<ExprNodeDesc> keys = HiveApi.keyCols((ReduceSinkDesc) sinks.get(position).getConf());
      if (desc instanceof MapJoinDesc) {
        ((MapJoinDesc) desc).getKeys().put(position, new ArrayList<>(keys));
      } else if (desc.getJoinKeys() != null) {
        desc.getJoinKeys()[position] = keys.toArray(new ExprNodeDesc[0]);
      }
    }
    // Keeps Hive's own skew join away.
    desc.setFixedAsSorted(true);
  }

  static boolean isIn(PlanGraph graph, Operator<?> join) {
    return graph.inputs(join).get(0).stream()
        .filter(Operators::isShuffle)
        .flatMap(sink -> HiveApi.keyCols((ReduceSinkDesc) sink.getConf()).stream())
        .anyMatch(key -> Operators.copy(key.getCols()).contains(SaltFunction.COLUMN));
  }

  private static Runnable prepare(
      Operator<?> sink,
      Salter salter,
      List<ExprNodeDesc> stableColumns,
      boolean copies,
      long mostBytes) {
    ReduceSinkDesc desc = (ReduceSinkDesc) sink.getConf();
    List<ExprNodeDesc> arguments = new ArrayList<>(HiveApi.keyCols(desc));
    arguments.addAll(stableColumns);
    // Hive mixes up a function's arguments if one of them computes a short decimal.
    Map<String, ExprNodeDesc> computed = columnsRead(desc);
    computed.putAll(Expressions.columns(arguments));
    int plainColumns = computed.size();
    arguments.replaceAll(
        argument -> {
          if (argument instanceof ExprNodeColumnDesc
              || !argument.getTypeString().startsWith("decimal")) {
            return argument;
          }
          String name = "_joinpilot_key" + computed.size();
          computed.put(name, argument.clone());
          return new ExprNodeColumnDesc(argument.getTypeInfo(), name, "", false);
        });
    Map<String, ExprNodeDesc> columns = columnsRead(desc);
    columns.put(SaltFunction.COLUMN, SaltFunction.call(salter, sink.getOperatorId(), arguments));
    return () -> {
      if (computed.size() > plainColumns) {
        Splice.selectBefore(sink, computed);
      }
      Operator<?> select = Splice.selectBefore(sink, columns);
      if (copies) {
        CopyFunction copy =
            new CopyFunction(new ArrayList<>(columns.keySet()), sink.getOperatorId(), mostBytes);
        Splice.before(sink, new UDTFDesc(copy, false), HiveApi.columns(select));
      }
      addToKey(
          sink,
          new ExprNodeColumnDesc(TypeInfoFactory.intTypeInfo, SaltFunction.COLUMN, "", false));
    };
  }

  private static Map<String, ExprNodeDesc> columnsRead(ReduceSinkDesc sink) {
    List<ExprNodeDesc> expressions = new ArrayList<>(HiveApi.keyCols(sink));
    expressions.addAll(HiveApi.valueCols(sink));
    expressions.addAll(HiveApi.partitionCols(sink));
    return Expressions.columns(expressions);
  }

  private static void addToKey(Operator<?> sink, ExprNodeDesc salt) {
    ReduceSinkDesc desc = (ReduceSinkDesc) sink.getConf();
    List<ExprNodeDesc> keys = with(HiveApi.keyCols(desc), salt);
    String name = "reducesinkkey" + (keys.size() - 1);
    List<String> names = with(HiveApi.keyNames(desc), name);
    HiveApi.setKey(desc, keys, names, with(HiveApi.partitionCols(desc), salt));
    desc.setNumDistributionKeys(keys.size());
    desc.setKeySerializeInfo(
        PlanUtils.getReduceKeyTableDesc(
            PlanUtils.getFieldSchemasFromColumnList(keys, names, 0, ""),
            desc.getOrder() + "+",
            desc.getNullOrder() + desc.getNullOrder().charAt(0)));
    sink.getColumnExprMap().put("KEY." + name, salt);
    HiveApi.columns(sink).add(new ColumnInfo("KEY." + name, salt.getTypeInfo(), "", false));
  }

  /** A copy, as Hive may use one list for two purposes. */
  private static <T> List<T> with(List<T> list, T last) {
    List<T> longer = new ArrayList<>(list);
    longer.add(last);
    return longer;
  }
}
