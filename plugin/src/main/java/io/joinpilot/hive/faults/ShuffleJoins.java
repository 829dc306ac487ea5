package io.joinpilot.hive.faults;

import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Splice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.ColumnInfo;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.exec.JoinUtil;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.ReduceSinkOperator;
import org.apache.hadoop.hive.ql.optimizer.GenMapRedUtils;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.plan.ForwardDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.PTFDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.SelectDesc;

/** Shapes and remedies for the faults of shuffle joins. */
final class ShuffleJoins {
  private ShuffleJoins() {}

  /** Hive 3.1 hashes each side by its own table's bucketing version, so equal keys do not meet. */
  static void hashAlike(SteeredPlan plan) {
    plan.shuffleJoins().forEach(join -> HiveApi.hashAlike(Operators.parents(join)));
  }

  /**
   * Hive hashes a binary key's whole buffer, with whatever a longer value has left in it. Its hex
   * digits are hashed instead.
   */
  static void hashBinaryKeysAsText(SteeredPlan plan) throws SemanticException {
    for (Operator<?> sink : shufflesThatMatchKeys(plan)) {
      ReduceSinkDesc desc = (ReduceSinkDesc) sink.getConf();
      // A uniform shuffle hashes the key as it is serialized.
      boolean uniform = desc.getReducerTraits().contains(ReduceSinkDesc.ReducerTraits.UNIFORM);
      List<ExprNodeDesc> columns = new ArrayList<>();
      for (ExprNodeDesc column : HiveApi.partitionCols(desc)) {
        columns.add(column.getTypeString().equals("binary") && !uniform ? hex(column) : column);
      }
      if (!columns.equals(HiveApi.partitionCols(desc))) {
        HiveApi.setKey(desc, HiveApi.keyCols(desc), HiveApi.keyNames(desc), columns);
      }
    }
  }

  /**
   * Those of joins, and of groups and windows, where a union may mix vectorized buffers with
   * others. Not one that also puts rows into a table's buckets.
   */
  private static List<Operator<?>> shufflesThatMatchKeys(SteeredPlan plan) {
    return Stream.concat(plan.shuffleJoins(), plan.operators.stream().filter(ShuffleJoins::groups))
        .map(ShuffleJoins::beforeSelects)
        .filter(reducer -> !Writers.fillBuckets(reducer))
        .flatMap(reducer -> Operators.parents(reducer).stream())
        .filter(Operators::isShuffle)
        .collect(toList());
  }

  private static boolean groups(Operator<?> step) {
    Object desc = step.getConf();
    return desc instanceof PTFDesc
        || (desc instanceof GroupByDesc && ((GroupByDesc) desc).getMode() != GroupByDesc.Mode.HASH);
  }

  private static Operator<?> beforeSelects(Operator<?> step) {
    Object parent = step.getNumParent() == 1 ? Operators.parents(step).get(0).getConf() : null;
    return parent instanceof SelectDesc || parent instanceof ForwardDesc
        ? beforeSelects(Operators.parents(step).get(0))
        : step;
  }

  private static ExprNodeDesc hex(ExprNodeDesc binary) throws SemanticException {
    return ExprNodeGenericFuncDesc.newInstance(
        FunctionRegistry.getFunctionInfo("hex").getGenericUDF(),
        new ArrayList<>(Collections.singletonList(binary.clone())));
  }

  /**
   * STREAMTABLE renumbers a join's inputs but not its ON filters, which then fail or test the wrong
   * rows. Such a join gets its first order back.
   */
  static void keepOrderUnderOnFilters(SteeredPlan plan) {
    for (ReduceWork work : plan.reducers) {
      Object desc = work.getReducer().getConf();
      if (desc instanceof JoinDesc && mapsOnFilters((JoinDesc) desc)) {
        List<Operator<?>> sinks = Operators.parents(work.getReducer());
        for (byte position = 0; position < sinks.size(); position++) {
          ReduceSinkOperator sink = (ReduceSinkOperator) sinks.get(position);
          ((JoinDesc) desc).getTagOrder()[position] = position;
          sink.getConf().setTag(position);
          GenMapRedUtils.setKeyAndValueDesc(work, sink);
        }
      }
    }
  }

  private static boolean mapsOnFilters(JoinDesc join) {
    int[][] filtered = join.getFilterMap();
    return filtered != null && Arrays.stream(filtered).anyMatch(Objects::nonNull);
  }

  /**
   * Hive 3.1 passes a join's rows to the next shuffle on its key as they are, although an outer
   * join has put NULLs among them, and the two shuffles may hash differently.
   */
  static boolean maySkipNextShuffle(SteeredPlan plan) {
    return plan.shuffleJoins().findAny().isPresent() && !HiveFeatures.hasAntiJoins();
  }

  /**
   * Of an input that gives no column, Hive 3.1 keeps only the last row of each key, and so takes
   * that row's ON filter to hold for all. A constant column, dropped after the join, prevents it.
   */
  static void padFilteredInputs(SteeredPlan plan) {
    for (Operator<?> join : plan.shuffleJoins().collect(toList())) {
      JoinDesc desc = (JoinDesc) join.getConf();
      List<ColumnInfo> outputs = new ArrayList<>(HiveApi.columns(join));
      int offset = 0;
      for (byte position = 0; position <= desc.getConds().length; position++) {
        if (losesFilterResults(desc, position)) {
          pad(join, position, offset);
        }
        offset += Operators.copy(desc.getExprs().get(position)).size();
      }
      if (HiveApi.columns(join).size() > outputs.size()) {
        Splice.select(join, outputs);
      }
    }
  }

  private static boolean losesFilterResults(JoinDesc join, byte position) {
    return !join.isNoOuterJoin()
        && !Operators.copy(join.getFilters().get(position)).isEmpty()
        && Operators.copy(join.getExprs().get(position)).isEmpty()
        && JoinUtil.initSpillTables(join, false)[position] == null;
  }

  private static void pad(Operator<?> join, byte position, int offset) {
    JoinDesc desc = (JoinDesc) join.getConf();
    String name = "_pad" + position;
    ExprNodeDesc constant = Splice.alwaysTrue();
    desc.getExprs().put(position, new ArrayList<>(Collections.singletonList(constant)));
    if (desc instanceof MapJoinDesc) {
      // Tez's merge join lists the values that it keeps.
      ((MapJoinDesc) desc)
          .getRetainList()
          .put(position, new ArrayList<>(Collections.singletonList(0)));
    }
    List<String> names = new ArrayList<>(desc.getOutputColumnNames());
    names.add(offset, name);
    desc.setOutputColumnNames(names);
    List<ColumnInfo> columns = new ArrayList<>(HiveApi.columns(join));
    columns.add(new ColumnInfo(name, constant.getTypeInfo(), "", false));
    join.setSchema(HiveApi.schema(columns));
  }
}
