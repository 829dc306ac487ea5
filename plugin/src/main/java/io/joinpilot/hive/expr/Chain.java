package io.joinpilot.hive.expr;

import static java.util.stream.Collectors.joining;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Works;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.vector.VectorFileSinkOperator;
import org.apache.hadoop.hive.ql.exec.vector.VectorMapJoinOuterFilteredOperator;
import org.apache.hadoop.hive.ql.exec.vector.VectorReduceSinkOperator;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MapredLocalWork;
import org.apache.hadoop.hive.ql.plan.SMBJoinDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.ql.plan.TezWork;

/** Operators of a finished plan that run together in one task, all vectorized or none. */
final class Chain {
  final Task<?> stage;
  final List<Operator<?>> operators;
  final boolean vectorized;

  /** Tez may merge two scans of a table, and copy their filters as it does. */
  final boolean scansOnTez;

  private Chain(
      Task<?> stage, Collection<Operator<?>> roots, boolean vectorized, boolean scansOnTez) {
    this.stage = stage;
    this.operators = Operators.from(Operators.copy(roots));
    this.vectorized = vectorized;
    this.scansOnTez = scansOnTez;
  }

  static List<Chain> of(List<Task<?>> roots) {
    List<Chain> chains = new ArrayList<>();
    for (Task<?> stage : Operators.tasks(roots)) {
      Object work = stage.getWork();
      for (BaseWork vertex : Works.of(stage)) {
        for (BaseWork part : Works.parts(vertex)) {
          boolean scansOnTez = work instanceof TezWork && part instanceof MapWork;
          chains.add(new Chain(stage, Works.roots(part), part.getVectorMode(), scansOnTez));
        }
      }
      if (work instanceof MapredLocalWork) {
        chains.add(ofLocalWork(stage, (MapredLocalWork) work));
      }
    }
    for (Chain chain : new ArrayList<>(chains)) {
      for (Operator<?> join : chain.operators) {
        if (join.getConf() instanceof SMBJoinDesc
            && ((SMBJoinDesc) join.getConf()).getLocalWork() != null) {
          chains.add(ofLocalWork(chain.stage, ((SMBJoinDesc) join.getConf()).getLocalWork()));
        }
      }
    }
    return chains;
  }

  private static Chain ofLocalWork(Task<?> stage, MapredLocalWork work) {
    return new Chain(stage, HiveApi.aliasToWork(work).values(), false, false);
  }

  /**
   * Whether one of an operator's expressions runs vectorized. Some operators of a vectorized task
   * take each row out of its batch, and hand it to their row-by-row code.
   */
  boolean vectorizes(Operator<?> operator, ExprNodeDesc expression) {
    Object desc = operator.getConf();
    return vectorized
        && !(operator instanceof VectorReduceSinkOperator
            || operator instanceof VectorFileSinkOperator
            || operator instanceof VectorMapJoinOuterFilteredOperator)
        && !(desc instanceof JoinDesc
            && Operators.copy(((JoinDesc) desc).getResidualFilterExprs()).contains(expression));
  }

  /** The aliases that it scans, which tell it from other chains of the statement. */
  String place() {
    return Operators.descs(operators, TableScanDesc.class)
        .map(scan -> String.valueOf(scan.getAlias()))
        .sorted()
        .collect(joining(","));
  }
}
