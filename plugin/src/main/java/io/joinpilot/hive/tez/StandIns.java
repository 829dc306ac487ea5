package io.joinpilot.hive.tez;

import io.joinpilot.hive.compat.HiveApi;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.JoinOperator;
import org.apache.hadoop.hive.ql.exec.ReduceSinkOperator;
import org.apache.hadoop.hive.ql.exec.SelectOperator;
import org.apache.hadoop.hive.ql.plan.SelectDesc;

/**
 * Inputs for a join that we have had converted. Hive goes on to convert the object that it asked
 * about, so we leave it one that is attached to nothing and takes no operator number from the plan.
 * One statement's joins share them, as Hive's operators are slow to make.
 */
final class StandIns {
  private final CompilationOpContext scrap = new CompilationOpContext();
  private final List<ReduceSinkOperator> sinks = new ArrayList<>();

  /** Before the conversion, so that nothing is left to fail after it. */
  void provide(int inputs) {
    while (sinks.size() < inputs) {
      SelectOperator source = new SelectOperator(scrap);
      source.setConf(new SelectDesc(true));
      ReduceSinkOperator sink = new ReduceSinkOperator(scrap);
      sink.setConf(sinks.isEmpty() ? HiveApi.sinkWithoutKeys() : sinks.get(0).getConf());
      sink.setOpTraits(sinks.isEmpty() ? HiveApi.noTraits() : sinks.get(0).getOpTraits());
      sink.getParentOperators().add(source);
      sinks.add(sink);
    }
  }

  void detach(JoinOperator join, int inputs) {
    for (ReduceSinkOperator sink : sinks.subList(0, inputs)) {
      sink.getChildOperators().clear();
      sink.getChildOperators().add(join);
    }
    join.setParentOperators(new ArrayList<>(sinks.subList(0, inputs)));
    join.setChildOperators(new ArrayList<>());
    join.setCompilationOpContext(scrap);
  }
}
