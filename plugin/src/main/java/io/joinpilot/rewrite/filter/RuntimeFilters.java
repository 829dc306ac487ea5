package io.joinpilot.rewrite.filter;

import io.joinpilot.hive.compat.ConfSwitch;
import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Splice;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.read.LiveGraph;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hive.ql.exec.FilterOperator;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.ReduceSinkOperator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.optimizer.DynamicPartitionPruningOptimization;
import org.apache.hadoop.hive.ql.parse.GenTezUtils;
import org.apache.hadoop.hive.ql.parse.ParseContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.parse.SemiJoinBranchInfo;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.DynamicPruningEventDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDynamicListDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.Statistics;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFBloomFilter.GenericUDAFBloomFilterEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFIn;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPAnd;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotNull;
import org.jspecify.annotations.Nullable;

/**
 * Has Hive build its semijoin reduction for one input of one join, once all joins are converted.
 * The setting that keeps it off external tables is lifted for that one call alone.
 */
final class RuntimeFilters {
  private static final long LEAST_ENTRIES = 100_000;

  /** From a branch's last operator back to the one whose keys it collects. */
  private static final int BRANCH_LENGTH = 5;

  private final ParseContext parse;
  private final Map<Operator<?>, SemiJoinBranchInfo> branches;

  RuntimeFilters(ParseContext parse) {
    this.parse = parse;
    this.branches = HiveApi.runtimeFilters(parse);
  }

  /** Returns the name by which the scan asks for the filter, or nothing if there can be none. */
  Optional<String> add(
      Operator<?> join, JoinSite site, Optional<FilterTarget> target, RuntimeFilter filter)
      throws SemanticException {
    Operator<?> sink = Operators.parents(join).get(filter.source);

    if (!target.isPresent() || !Operators.isShuffle(sink)) {
      return Optional.empty();
    }
    TableScanOperator scan = target.get().scan;
    Operator<?> source = Operators.parents(sink).get(0);
    if (awaited(source, false).contains(scan)) {
      return Optional.empty();
    }
    dropRivals(source, scan);
    Set<Operator<?>> before = new HashSet<>(branches.keySet());
    List<ExprNodeDesc> tests = generate(target.get(), sink, filter.key);
    double keys = (double) site.inputs().get(filter.source).rows().orElse(Long.MAX_VALUE);
    branches.forEach(
        (end, branch) -> {
          if (!before.contains(end)) {
            branch.setShouldRemove(false);
            size(end, keys);
          }
        });
    return Operators.runtimeValues(tests).stream()
        .filter(name -> name.endsWith("bloom_filter"))
        .findFirst();
  }

  /**
   * Hive has added filters in both directions, and will take out those of small tables. One that is
   * the same as ours, or that waits for it, goes now.
   */
  private void dropRivals(Operator<?> source, TableScanOperator scan) throws SemanticException {
    Set<Operator<?>> awaited = awaited(source, true);
    for (Map.Entry<Operator<?>, SemiJoinBranchInfo> branch : new HashMap<>(branches).entrySet()) {
      Operator<?> end = branch.getKey();
      TableScanOperator target = branch.getValue().getTsOp();
      boolean same = target.equals(scan) && chain(end).get(BRANCH_LENGTH).equals(source);
      if (branch.getValue().getShouldRemove()
          && (same || (awaited.contains(target) && awaited(end, true).contains(scan)))) {
        HiveApi.removeBranch(end);
        GenTezUtils.removeSemiJoinOperator(parse, (ReduceSinkOperator) end, target);
      }
    }
  }

  /** Returns the conditions that the scan has gained. */
  private List<ExprNodeDesc> generate(FilterTarget target, Operator<?> sink, int key)
      throws SemanticException {
    TableScanOperator scan = target.scan;
    if (scan.getNumChild() != 1 || !(Operators.children(scan).get(0) instanceof FilterOperator)) {
      Splice.filter(scan, Splice.notNull(target.key.clone()));
    }
    FilterOperator filter = (FilterOperator) Operators.children(scan).get(0);
    ExprNodeDesc own = filter.getConf().getPredicate();
    ExprNodeGenericFuncDesc pushed = scan.getConf().getFilterExpr();
    ExprNodeGenericFuncDesc wanted =
        Expressions.condition(
            new GenericUDFOPAnd(),
            Expressions.condition(
                new GenericUDFIn(),
                target.key.clone(),
                new ExprNodeDynamicListDesc(target.key.getTypeInfo(), sink, key)));
    // Hive would reuse the branch that it once made for this key, even if it is gone.
    parse.getColExprToGBMap().remove(HiveApi.keyCols((ReduceSinkDesc) sink.getConf()).get(key));
    try (ConfSwitch settings = new ConfSwitch(parse.getConf())) {
      settings.set(HiveKeys.SAFE_ON_EXTERNAL_TABLES, false);
      filter.getConf().setPredicate(wanted);
      scan.getConf()
          .setFilterExpr(Expressions.condition(new GenericUDFOPNotNull(), target.key.clone()));
      new DynamicPartitionPruningOptimization().process(filter, null, HiveApi.tezContext(parse));
    } finally {
      filter.getConf().setPredicate(own);
      scan.getConf().setFilterExpr(pushed);
    }
    List<ExprNodeDesc> tests = Operators.arguments(wanted);
    tests.removeIf(test -> Operators.runtimeValues(Collections.singletonList(test)).isEmpty());
    if (!tests.isEmpty()) {
      filter.getConf().setPredicate(and(own, tests));
      scan.getConf().setFilterExpr(and(pushed, tests));
    }
    return tests;
  }

  private static ExprNodeGenericFuncDesc and(
      @Nullable ExprNodeDesc first, List<ExprNodeDesc> tests) {
    List<ExprNodeDesc> all = new ArrayList<>();
    if (first != null) {
      all.addAll(
          FunctionRegistry.isOpAnd(first)
              ? Operators.arguments(first)
              : Collections.singletonList(first));
    }
    tests.forEach(test -> all.add(test.clone()));
    return Expressions.condition(new GenericUDFOPAnd(), all.toArray(new ExprNodeDesc[0]));
  }

  /** Hive has worked out its statistics already, and its later steps expect them everywhere. */
  private void size(Operator<?> end, double keys) {
    long most = parse.getConf().getLong("hive.tez.max.bloom.filter.entries", Integer.MAX_VALUE);
    long entries = (long) Math.min((double) most, Math.max(LEAST_ENTRIES, 2 * keys));
    List<Operator<?>> chain = chain(end);
    for (Operator<?> operator : chain.subList(0, BRANCH_LENGTH)) {
      Statistics oneRow = new Statistics();
      oneRow.setNumRows(1);
      oneRow.setDataSize(entries);
      operator.setStatistics(oneRow);
      operator.setOpTraits(HiveApi.noTraits());
      if (operator.getConf() instanceof GroupByDesc) {
        for (AggregationDesc call : HiveApi.aggregators((GroupByDesc) operator.getConf())) {
          if (call.getGenericUDAFEvaluator() instanceof GenericUDAFBloomFilterEvaluator) {
            ((GenericUDAFBloomFilterEvaluator) call.getGenericUDAFEvaluator())
                .setHintEntries(entries);
          }
        }
      }
    }
  }

  private static List<Operator<?>> chain(Operator<?> end) {
    List<Operator<?>> chain = new ArrayList<>(Collections.singletonList(end));
    while (chain.size() <= BRANCH_LENGTH) {
      chain.add(Operators.parents(chain.get(chain.size() - 1)).get(0));
    }
    return chain;
  }

  /** The operators of this one's vertex, and of every vertex that it waits for. */
  private Set<Operator<?>> awaited(Operator<?> start, boolean withDoomedFilters) {
    Map<Operator<?>, List<Operator<?>>> pruners = new HashMap<>();
    branches.forEach(
        (end, branch) -> {
          if (withDoomedFilters
              || !branch.getShouldRemove()
              || LiveGraph.keepsRuntimeFilters(branch.getTsOp(), parse.getConf())) {
            pruners.computeIfAbsent(branch.getTsOp(), scan -> new ArrayList<>()).add(end);
          }
        });
    for (Operator<?> event : Operators.from(HiveApi.topOps(parse).values())) {
      if (event.getConf() instanceof DynamicPruningEventDesc) {
        Operator<?> scan = ((DynamicPruningEventDesc) event.getConf()).getTableScan();
        pruners.computeIfAbsent(scan, key -> new ArrayList<>()).add(event);
      }
    }
    return new HashSet<>(
        Operators.<Operator<?>>reach(
            Collections.singletonList(start),
            operator -> {
              List<Operator<?>> next = Operators.parents(operator);
              next.addAll(pruners.getOrDefault(operator, Collections.emptyList()));
              if (!Operators.isShuffle(operator)) {
                next.addAll(Operators.children(operator));
              }
              return next;
            }));
  }
}
