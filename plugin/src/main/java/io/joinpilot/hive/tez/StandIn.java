package io.joinpilot.hive.tez;

import io.joinpilot.hive.compat.HiveApi;
import java.util.ArrayList;
import java.util.Collections;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.JoinOperator;
import org.apache.hadoop.hive.ql.exec.ReduceSinkOperator;
import org.apache.hadoop.hive.ql.exec.SelectOperator;
import org.apache.hadoop.hive.ql.plan.OpTraits;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;

/**
 * The input of a join that we have had converted. Hive goes on to convert the object that it asked
 * about, so we leave it one that is attached to nothing and takes no operator number from the plan.
 * One statement's joins share it, as Hive's operators are slow to make.
 */
final class StandIn {
  // Hive only reads these.
  private static final ReduceSinkDesc WITHOUT_KEYS = HiveApi.sinkWithoutKeys();
  private static final OpTraits NO_TRAITS = HiveApi.noTraits();

  private final CompilationOpContext scrap = new CompilationOpContext();
  private final ReduceSinkOperator sink = new ReduceSinkOperator(scrap);

  StandIn() {
    SelectOperator source = new SelectOperator(scrap);
    source.setConf(new SelectDesc(true));
    sink.setConf(WITHOUT_KEYS);
    sink.setOpTraits(NO_TRAITS);
    sink.getParentOperators().add(source);
  }

  void detach(JoinOperator join, int inputs) {
    sink.setChildOperators(new ArrayList<>(Collections.nCopies(inputs, join)));
    join.setParentOperators(new ArrayList<>(Collections.nCopies(inputs, sink)));
    join.setChildOperators(new ArrayList<>());
    join.setCompilationOpContext(scrap);
  }
}
