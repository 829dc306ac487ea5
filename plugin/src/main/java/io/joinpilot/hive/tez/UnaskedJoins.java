package io.joinpilot.hive.tez;

import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.ConfSwitch;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.faults.Remedies;
import io.joinpilot.hive.faults.SteeredPlan;
import io.joinpilot.hive.read.JoinSites;
import io.joinpilot.hive.read.PlannedJoin;
import io.joinpilot.hive.steer.DecidedJoin;
import io.joinpilot.hive.steer.JoinDecider;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.hive.table.Tables;
import io.joinpilot.join.Engine;
import io.joinpilot.join.Strategy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.optimizer.physical.PhysicalContext;
import org.apache.hadoop.hive.ql.optimizer.physical.Vectorizer;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;

/**
 * A statement whose joins are all FULL OUTER. Hive never asks about those, so we hold back its
 * vectorizer, rewrite the joins in the finished plan, and then run the vectorizer ourselves.
 */
final class UnaskedJoins {
  private final HiveConf conf;
  private final JoinDecider decider;
  private final Tables tables;

  UnaskedJoins(HiveConf conf, JoinDecider decider, Tables tables) {
    this.conf = conf;
    this.decider = decider;
    this.tables = tables;
  }

  void holdBackVectorizer(ConfSwitch settings) {
    settings.set(HiveKeys.VECTORIZER_OVERRIDE, "disable");
  }

  /** Returns whether any join has changed. */
  boolean rewrite(List<Task<?>> roots, Remedies remedies) throws SemanticException {
    TezPlan plan = new TezPlan(roots, conf, tables);
    // Hive 3.1 may have dropped a later shuffle, as it counts on the way that a join's rows are
    // divided.
    if (plan.operators().stream()
        .anyMatch(
            sink ->
                Operators.isShuffle(sink) && ((ReduceSinkDesc) sink.getConf()).isForwarding())) {
      return false;
    }
    JoinSites sites = new JoinSites(plan, Engine.TEZ, conf, decider);
    Map<Operator<?>, DecidedJoin> decisions = new LinkedHashMap<>();
    List<PlannedJoin> joins = plan.joinsInOrder();
    joins.forEach(join -> sites.preload(join.operator));
    for (PlannedJoin join : joins) {
      // After a union, an input has a shuffle in each branch.
      if (join.strategy == Strategy.SHUFFLE
          && plan.inputs(join.operator).stream().allMatch(sinks -> sinks.size() == 1)) {
        DecidedJoin decided = decider.decideToSteer(sites.read(join.operator));
        decider.carriedOut(plan.identity(join.operator), decided);
        decisions.put(join.operator, decided);
      }
    }
    decisions.values().removeIf(decided -> decided.alterations().isEmpty());
    if (!decisions.isEmpty()) {
      whileLinked(plan, decisions, remedies);
    }
    return !decisions.isEmpty();
  }

  /**
   * Remedies and rewrites find a join's shuffles among its parents, where they are until Hive cuts
   * the plan into vertices.
   */
  private void whileLinked(TezPlan plan, Map<Operator<?>, DecidedJoin> decisions, Remedies remedies)
      throws SemanticException {
    List<Operator<?>> all = plan.operators();
    List<TableRead> scans = plan.tables(all);
    Map<Operator<?>, List<Operator<?>>> ownParents = new HashMap<>();
    try {
      for (Operator<?> join : decisions.keySet()) {
        ownParents.put(join, Operators.parents(join));
        join.setParentOperators(
            plan.inputs(join).stream().map(sinks -> sinks.get(0)).collect(toList()));
      }
      decider.keeper().ifPresent(keeper -> keeper.keepRowByRow(all, decider.runSettings()));
      remedies.mend(new SteeredPlan(all, scans, decider.runSettings()));
      decisions.forEach(
          (join, decided) -> {
            decided.alterations().forEach(change -> change.afterRemedies(join, decided.site));
            ((ReduceWork) plan.place(join).part)
                .setKeyDesc(
                    ((ReduceSinkDesc) Operators.parents(join).get(0).getConf())
                        .getKeySerializeInfo());
          });
    } finally {
      ownParents.forEach((join, parents) -> join.setParentOperators(new ArrayList<>(parents)));
    }
  }

  void vectorize(List<Task<?>> roots) throws IOException {
    try {
      if (conf.getBoolean(HiveKeys.VECTORIZED, true)) {
        new Vectorizer().resolve(new PhysicalContext(conf, null, new Context(conf), roots, null));
      }
    } catch (SemanticException | RuntimeException failure) {
      decider.faults().hiveFailed(failure);
    }
  }
}
