package io.joinpilot.hive.tez;

import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.ConfSwitch;
import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.compat.JoinTypes;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Works;
import io.joinpilot.hive.faults.Remedies;
import io.joinpilot.hive.faults.SteeredPlan;
import io.joinpilot.hive.read.Compiled;
import io.joinpilot.hive.read.JoinSites;
import io.joinpilot.hive.read.LiveGraph;
import io.joinpilot.hive.steer.Change;
import io.joinpilot.hive.steer.DecidedJoin;
import io.joinpilot.hive.steer.JoinDecider;
import io.joinpilot.hive.steer.Steering;
import io.joinpilot.hive.table.Tables;
import io.joinpilot.join.Engine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.CommonMergeJoinOperator;
import org.apache.hadoop.hive.ql.exec.JoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.parse.ParseContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.jspecify.annotations.Nullable;

/**
 * Steers on Tez. With map joins off and sort-merge joins on, Hive asks a selector class about each
 * join in turn. We are that class, and in each call have Hive convert the join our way or its own.
 */
public final class TezSteering implements Steering {
  private final HiveConf conf;
  private final ConfSwitch armed;
  private final String selector;
  private final JoinDecider decider;
  private final Tables tables;
  private final HashTables hashTables;
  private final Optional<UnaskedJoins> unasked;
  private @Nullable JoinSites sites;
  private @Nullable ParseContext parsed;
  private final Set<Object> fullJoinsSeen = new HashSet<>();
  private final Set<Operator<?>> ourShuffles = new HashSet<>();

  /** The converted joins that are yet to be rewritten. */
  private final Map<Operator<?>, DecidedJoin> toRewrite = new LinkedHashMap<>();

  private final Remedies remedies = new Remedies(Engine.TEZ);
  private @Nullable StandIn standIn;

  /** The joins that Hive has yet to convert. */
  private final List<Operator<?>> waiting = new ArrayList<>();

  private boolean plansCte;
  private boolean steered;

  public TezSteering(
      HiveConf conf,
      ConfSwitch armed,
      String selector,
      JoinDecider decider,
      Tables tables,
      boolean rewritesOnlyFullJoins) {
    this.unasked =
        rewritesOnlyFullJoins
            ? Optional.of(new UnaskedJoins(conf, decider, tables))
            : Optional.empty();
    this.conf = conf;
    this.armed = armed;
    this.selector = selector;
    this.decider = decider;
    this.tables = tables;
    this.hashTables = new HashTables(decider.budget());
  }

  @Override
  public void arm() {
    HiveKeys.switchOffMapJoins(conf, armed);
    standInForSelector();
    // Hive 3.1 settles a cross join before it asks.
    armed.set(HiveKeys.CARTESIAN_EDGE, false);
    unasked.ifPresent(joins -> joins.holdBackVectorizer(armed));
  }

  private void standInForSelector() {
    armed.set(HiveKeys.SORT_MERGE, true);
    armed.set(HiveKeys.SORT_MERGE_IN_REDUCER, true);
    armed.set(HiveKeys.SELECTOR, selector);
  }

  @Override
  public int onJoin(ParseContext parse, JoinOperator join, Set<Integer> candidates)
      throws SemanticException {
    armed.close();
    // A materialized CTE is planned by itself, before the query around it.
    if (sites == null || !parse.equals(parsed)) {
      sites = begin(parse);
    }
    JoinSites graph = sites;
    decider.faults().guard(() -> redoFullJoins(parse, graph));
    Optional<DecidedJoin> decided = decider.tryToSteer(graph, join);
    Operator<?> converted =
        new Conversion(parse, join, standIn())
            .run(decided, followsOurShuffle(join), decider.faults());
    decider.faults().guard(() -> record(graph, converted, decided));
    decider.faults().guard(() -> prepareNext(parse, graph));
    // The optimizer has made a FULL OUTER join into another kind, or a view has one.
    unasked.ifPresent(joins -> joins.holdBackVectorizer(armed));
    return -1;
  }

  private JoinSites begin(ParseContext parse) {
    parsed = parse;
    LiveGraph live = new LiveGraph(parse, tables);
    List<Operator<?>> joins = live.joins();
    waiting.clear();
    waiting.addAll(joins);
    plansCte = live.operators().stream().anyMatch(TezSteering::writesCte);
    if (decider.sizesEveryInput()) {
      decider.faults().guard(live::readJoinedTables);
      decider.faults().guard(tables::beginChecks);
    }
    JoinSites fresh = new JoinSites(live, Engine.TEZ, conf, decider);
    // All that needs no figure comes before the first wait for the files.
    decider.faults().guard(() -> joins.forEach(fresh::preload));
    standIn();
    return fresh;
  }

  /** Not made for a statement without joins. */
  private StandIn standIn() {
    if (standIn == null) {
      standIn = new StandIn();
    }
    return standIn;
  }

  @Override
  public void finish(Compiled compiled) throws IOException {
    if (unasked.isPresent()) {
      if (parsed == null) {
        decider.faults().guard(() -> steered = unasked.get().rewrite(compiled.roots, remedies));
      }
      unasked.get().vectorize(compiled.roots);
    }
    if (!steered) {
      return;
    }
    List<BaseWork> vertices = Works.all(compiled.roots);
    List<Operator<?>> operators = new ArrayList<>();
    vertices.forEach(vertex -> operators.addAll(TezPlan.operators(vertex)));
    SteeredPlan plan = hashTables.describe(operators, new ArrayList<>(), decider.runSettings());
    vertices.stream()
        .filter(MapWork.class::isInstance)
        .forEach(vertex -> plan.jobs.add((MapWork) vertex));
    vertices.stream()
        .filter(ReduceWork.class::isInstance)
        .forEach(vertex -> plan.reducers.add((ReduceWork) vertex));
    remedies.finish(plan);
    if (!decider.whyNoGuard().isPresent()) {
      hashTables.guard(vertices, decider.runSettings());
    }
    hashTables.reserveMemory(vertices, conf, decider.runSettings());
  }

  /** Whether one of its inputs comes straight from the reducer of a join that we shuffled. */
  private boolean followsOurShuffle(JoinOperator join) {
    List<Operator<?>> sinks = Operators.parents(join);
    return !ourShuffles.isEmpty()
        && Operators.<Operator<?>>reach(
                sinks,
                operator ->
                    Operators.isShuffle(operator) && !sinks.contains(operator)
                        ? Collections.emptyList()
                        : Operators.parents(operator))
            .stream()
            .anyMatch(ourShuffles::contains);
  }

  private void record(JoinSites graph, Operator<?> converted, Optional<DecidedJoin> decided) {
    if (decided.isPresent()) {
      steered |= decided.get().steers();
      if (decided.get().steers() && !Operators.isMapJoin(converted)) {
        ourShuffles.add(converted);
      }
      if (!decided.get().alterations().isEmpty()) {
        toRewrite.put(converted, decided.get());
      }
      decider.carriedOut(LiveGraph.identityOnTez(converted), decided.get());
      graph.setLoad(converted, hashTables.add(converted, decided.get()));
    }
  }

  private void prepareNext(ParseContext parse, JoinSites graph) throws SemanticException {
    waiting.removeIf(TezSteering::isConverted);
    if (!waiting.stream().allMatch(TezSteering::isFull)) {
      arm();
      return;
    }
    offerFullJoins(operators(parse), graph);
    // No call will follow, so the rest of planning must find the user's settings.
    if (steered) {
      hashTables.protect(armed, !decider.whyNoGuard().isPresent());
      LiveGraph live = new LiveGraph(parse, tables);
      List<Operator<?>> all = live.operators();
      decider.keeper().ifPresent(keeper -> keeper.keepRowByRow(all, decider.runSettings()));
      for (Map.Entry<Operator<?>, DecidedJoin> join : toRewrite.entrySet()) {
        for (Change change : join.getValue().alterations()) {
          change.beforeRemedies(join.getKey(), join.getValue().site, parse);
        }
      }
      SteeredPlan plan =
          hashTables.describe(operators(parse), live.tables(all), decider.runSettings());
      plan.ourShuffles.addAll(ourShuffles);
      remedies.mend(plan);
      toRewrite.forEach(
          (join, decided) ->
              decided.alterations().forEach(change -> change.afterRemedies(join, decided.site)));
      toRewrite.clear();
    }
    if (plansCte) {
      // Except that the query around this CTE is yet to be planned. With no input under the
      // threshold Hive asks us too, and it still tidies up after this CTE's map joins.
      armed.set(HiveKeys.UNCONDITIONAL_SIZE, -1);
      standInForSelector();
    }
    for (Operator<?> full : waiting) {
      if (decider.tryToSteer(graph, full).filter(Conversion::needsShuffle).isPresent()) {
        armed.set(HiveKeys.PARTITIONED_HASH, false);
      }
    }
  }

  /**
   * Hive never asks about a FULL OUTER join, and while map joins were off it passed over the
   * partitioned hash join that the user may have switched on. Give it that choice again.
   */
  private void redoFullJoins(ParseContext parse, JoinSites graph) throws SemanticException {
    offerFullJoins(
        operators(parse).stream()
            .filter(CommonMergeJoinOperator.class::isInstance)
            .collect(toList()),
        graph);
    if (!conf.getBoolean(HiveKeys.PARTITIONED_HASH, false)) {
      return;
    }
    for (Operator<?> merge : operators(parse)) {
      Object conditions = Operators.isJoin(merge) ? ((JoinDesc) merge.getConf()).getConds() : merge;
      if (!(merge instanceof CommonMergeJoinOperator
          && isFull(merge)
          && fullJoinsSeen.add(conditions))) {
        continue;
      }
      for (JoinOperator original : parse.getJoinOps()) {
        if (conditions.equals(original.getConf().getConds())) {
          Conversion.putBack(original, merge);
          Optional<DecidedJoin> decided = decider.tryToSteer(graph, original);
          record(
              graph,
              new Conversion(parse, original, standIn()).run(decided, false, decider.faults()),
              decided);
        }
      }
    }
  }

  /**
   * Unless they may become partitioned hash joins they are sure to shuffle, and only rewrites
   * apply.
   */
  private void offerFullJoins(List<Operator<?>> operators, JoinSites graph) {
    for (Operator<?> join :
        conf.getBoolean(HiveKeys.PARTITIONED_HASH, false)
            ? Collections.<Operator<?>>emptyList()
            : operators) {
      if (Operators.isJoin(join)
          && isFull(join)
          && fullJoinsSeen.add(((JoinDesc) join.getConf()).getConds())) {
        record(graph, join, decider.tryToSteer(graph, join));
      }
    }
  }

  private static List<Operator<?>> operators(ParseContext parse) {
    return Operators.from(HiveApi.topOps(parse).values());
  }

  private static boolean isConverted(Operator<?> join) {
    return !(join instanceof JoinOperator)
        || join.getNumChild() == 0
        || !Operators.children(join).get(0).getParentOperators().contains(join);
  }

  private static boolean writesCte(Operator<?> operator) {
    return operator.getConf() instanceof FileSinkDesc
        && ((FileSinkDesc) operator.getConf()).isMaterialization();
  }

  private static boolean isFull(Operator<?> join) {
    return JoinTypes.anyIsFull((JoinDesc) join.getConf());
  }
}
