package io.joinpilot.hive.read;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.Operators;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDescUtils;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;

/** What one operator hands to a join, whether through a shuffle, a broadcast or directly. */
public final class JoinEdge {
  /** The operator right before the join. */
  public final Operator<?> feeder;

  /** The operator whose columns the keys and values name. */
  public final Operator<?> source;

  public final List<ExprNodeDesc> keys;

  /** Without those that repeat a key. */
  public final List<ExprNodeDesc> values = new ArrayList<>();

  public JoinEdge(Operator<?> join, int position, Operator<?> feeder) {
    this.feeder = feeder;
    List<ExprNodeDesc> carried;
    if (Operators.isShuffle(feeder)) {
      ReduceSinkDesc sink = (ReduceSinkDesc) feeder.getConf();
      source = Operators.parents(feeder).get(0);
      keys = HiveApi.keyCols(sink);
      carried = HiveApi.valueCols(sink);
    } else {
      JoinDesc desc = (JoinDesc) join.getConf();
      source = feeder;
      keys =
          Operators.copy(
              desc instanceof MapJoinDesc
                  ? ((MapJoinDesc) desc).getKeys().get((byte) position)
                  : null);
      carried = Operators.copy(desc.getExprs().get((byte) position));
    }
    for (ExprNodeDesc value : carried) {
      if (ExprNodeDescUtils.indexOf(value, keys) < 0) {
        values.add(value);
      }
    }
  }

  public static List<Operator<?>> sources(List<JoinEdge> edges) {
    List<Operator<?>> sources = new ArrayList<>();
    edges.forEach(edge -> sources.add(edge.source));
    return sources;
  }

  public static List<JoinEdge> of(PlanGraph graph, Operator<?> join, int position) {
    List<JoinEdge> feeds = new ArrayList<>();
    graph
        .inputs(join)
        .get(position)
        .forEach(feeder -> feeds.add(new JoinEdge(join, position, feeder)));
    return feeds;
  }
}
