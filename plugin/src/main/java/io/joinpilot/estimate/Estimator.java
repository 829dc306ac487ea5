package io.joinpilot.estimate;

import static java.util.stream.Collectors.toList;

import io.joinpilot.join.SizedBy;
import io.joinpilot.plan.AggregateNode;
import io.joinpilot.plan.ExpandNode;
import io.joinpilot.plan.Expr;
import io.joinpilot.plan.FilterNode;
import io.joinpilot.plan.JoinNode;
import io.joinpilot.plan.LimitNode;
import io.joinpilot.plan.PlanNode;
import io.joinpilot.plan.ProjectNode;
import io.joinpilot.plan.ScanNode;
import io.joinpilot.plan.UnionNode;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * Carries tables' sizes up through a plan, by one rule for each kind of node. Hive's own estimates
 * will not do: they start from statistics that may be stale, have no bound, and on MapReduce exist
 * only under EXPLAIN.
 */
public final class Estimator implements PlanNode.Visitor<Estimate> {
  private final Statistics statistics;
  private final IdentityHashMap<PlanNode, Estimate> known = new IdentityHashMap<>();

  public Estimator(Statistics statistics) {
    this.statistics = statistics;
  }

  public Estimate of(PlanNode node) {
    Estimate estimate = known.get(node);
    if (estimate == null) {
      estimate = node.accept(this);
      known.put(node, estimate);
    }
    return estimate;
  }

  /** An earlier run's count moves the likely rows, here and further up, and never the bound. */
  public InputEstimate input(JoinNode join, int position) {
    JoinNode.Input input = join.inputs.get(position);
    Estimate rows = of(input.source);
    OptionalLong counted = statistics.countedRows(join, position);
    if (counted.isPresent()) {
      rows = rows.with(new Rows((double) counted.getAsLong(), rows.rows.max, SizedBy.HISTORY));
    }
    return new InputEstimate(rows, input.keys, input.values);
  }

  @Override
  public Estimate scan(ScanNode node) {
    return statistics.table(node);
  }

  @Override
  public Estimate filter(FilterNode node) {
    return FilterRule.of(
        node.predicate,
        of(node.input),
        (given, conditions) ->
            node.input instanceof ScanNode
                ? statistics.sampledShare((ScanNode) node.input, given, conditions)
                : OptionalDouble.empty());
  }

  @Override
  public Estimate project(ProjectNode node) {
    Estimate input = of(node.input);
    return new Estimate(
        input.rows,
        name -> {
          Expr computed = node.columns.get(name);
          return computed == null ? input.column(name) : input.column(computed);
        });
  }

  @Override
  public Estimate aggregate(AggregateNode node) {
    return AggregateRule.of(node, of(node.input));
  }

  @Override
  public Estimate limit(LimitNode node) {
    Rows rows = of(node.input).rows;
    // The limit is a bound, so it sizes even what could not be sized before.
    SizedBy source = rows.likely > (double) node.limit ? SizedBy.STATISTICS : rows.source;
    return of(node.input)
        .with(new Rows(rows.likely, Math.min((double) node.limit, rows.max), source));
  }

  @Override
  public Estimate union(UnionNode node) {
    List<Estimate> branches = node.sources().stream().map(this::of).collect(toList());
    return new Estimate(
        branches.stream().map(branch -> branch.rows).reduce(Rows::plus).orElse(Rows.UNSIZED),
        name ->
            branches.stream()
                .map(branch -> branch.column(name))
                .reduce(Column::union)
                .orElse(Column.UNKNOWN));
  }

  @Override
  public Estimate expand(ExpandNode node) {
    return ExpandRule.of(node, of(node.input));
  }

  @Override
  public Estimate join(JoinNode node) {
    return join(
        node,
        IntStream.range(0, node.inputs.size())
            .mapToObj(position -> input(node, position))
            .collect(toList()));
  }

  /** From these estimates of its inputs. */
  public Estimate join(JoinNode node, List<InputEstimate> inputs) {
    Estimate output = JoinRule.of(node, inputs);
    OptionalLong counted = statistics.countedRows(node, Statistics.OUTPUT);
    return counted.isPresent()
        ? output.with(new Rows((double) counted.getAsLong(), output.rows.max, SizedBy.HISTORY))
        : output;
  }
}
