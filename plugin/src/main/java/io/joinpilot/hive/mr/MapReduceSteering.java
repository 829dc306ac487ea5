package io.joinpilot.hive.mr;

import io.joinpilot.decide.Choice;
import io.joinpilot.hive.compat.ConfSwitch;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.read.Compiled;
import io.joinpilot.hive.read.JoinSites;
import io.joinpilot.hive.read.LiveGraph;
import io.joinpilot.hive.read.PlannedJoin;
import io.joinpilot.hive.steer.DecidedJoin;
import io.joinpilot.hive.steer.JoinDecider;
import io.joinpilot.hive.steer.Steering;
import io.joinpilot.hive.table.Tables;
import io.joinpilot.join.Engine;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.hive.common.JavaUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.JoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.optimizer.BigTableSelectorForAutoSMJ;
import org.apache.hadoop.hive.ql.parse.ParseContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Steers on MapReduce. Hive has no extension point that it calls for every join, so we hold back
 * its physical optimizer, which is where joins are converted, and run it ourselves after analysis.
 */
public final class MapReduceSteering implements Steering {
  private final HiveConf conf;
  private final ConfSwitch armed;
  private final String selector;
  private final String usersSelector;
  private final JoinDecider decider;
  private final Tables tables;
  private final Consumer<Scratch> scratchOwner;

  public MapReduceSteering(
      HiveConf conf,
      ConfSwitch armed,
      String selector,
      JoinDecider decider,
      Tables tables,
      Consumer<Scratch> scratchOwner) {
    this.conf = conf;
    this.armed = armed;
    this.selector = selector;
    this.usersSelector = conf.get(HiveKeys.SELECTOR);
    this.decider = decider;
    this.tables = tables;
    this.scratchOwner = scratchOwner;
  }

  @Override
  public void arm() {
    PhysicalPass.holdBack(conf, armed);
    armed.set(HiveKeys.SELECTOR, selector);
    // A map join that Hive made from a hint would pass no budget.
    armed.set(HiveKeys.IGNORE_HINT, true);
    armed.set(HiveKeys.CORRELATION, false);
  }

  /** Called only if the user has sort-merge joins on; Hive plans those before the physical pass. */
  @Override
  public int onJoin(ParseContext parse, JoinOperator join, Set<Integer> candidates)
      throws SemanticException {
    JoinSites sites = new JoinSites(new LiveGraph(parse, tables), Engine.MR, conf, decider);
    Optional<DecidedJoin> decided = decider.tryToSteer(sites, join);
    if (decided.isPresent()) {
      boolean mayBeHashedLater =
          !decided.get().decision.neverHashed.isEmpty()
              && conf.getBoolean(PhysicalPass.SORT_MERGE_TO_MAP_JOIN, false);
      if (mayBeHashedLater || !decided.get().decision.is(Choice.Kind.HIVES_OWN)) {
        return -1;
      }
    }
    try {
      Class<?> type = JavaUtils.loadClass(usersSelector);
      Object users = ReflectionUtils.newInstance(type, null);
      return ((BigTableSelectorForAutoSMJ) users).getBigTablePosition(parse, join, candidates);
    } catch (ClassNotFoundException e) {
      throw new SemanticException(e);
    }
  }

  @Override
  public void finish(Compiled compiled) throws IOException, SemanticException {
    Map<Operator<?>, DecidedJoin> decisions = new HashMap<>();
    decider.faults().guard(() -> decideAll(compiled, decisions));
    PhysicalPass pass = new PhysicalPass(conf, compiled, tables);
    pass.run(decisions, decider);
    pass.scratch(decisions.values().stream().anyMatch(join -> !join.alterations().isEmpty()))
        .ifPresent(scratchOwner);
  }

  private void decideAll(Compiled compiled, Map<Operator<?>, DecidedJoin> decisions) {
    MapReducePlan plan = new MapReducePlan(compiled.roots, conf, tables);
    JoinSites sites = new JoinSites(plan, Engine.MR, conf, decider);
    List<PlannedJoin> joins = plan.joinsInOrder();
    joins.forEach(join -> sites.preload(join.operator));
    for (PlannedJoin join : joins) {
      DecidedJoin decided = decider.decideToSteer(sites.read(join.operator));
      sites.setLoad(join.operator, decided.loadIfCarriedOut(decider.budget()));
      if (!decided.steers()) {
        sites.leaveToHive(join.operator, decided.site);
      }
      decider.carriedOut(plan.identity(join.operator), decided);
      decisions.put(join.operator, decided);
    }
  }
}
