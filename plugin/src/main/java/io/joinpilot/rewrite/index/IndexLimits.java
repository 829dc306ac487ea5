package io.joinpilot.rewrite.index;

import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.Functions;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.expr.Doubts;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.join.JoinType;
import io.joinpilot.plan.Expr;
import io.joinpilot.plan.PairCondition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.UDFToLong;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBridge;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Whether a join can be indexed, and what its tasks then need of its condition. */
final class IndexLimits {
  private final JoinSite join;
  private final List<IndexPlan.Branch> branches = new ArrayList<>();
  private Optional<String> obstacle = Optional.empty();

  IndexLimits(JoinSite join) {
    this.join = join;
    if (join.node.pairs.branches.isEmpty()) {
      refuse(
          join.inputs().size() > 2
              ? "Hive has merged it into a join of more than two inputs"
              : "its condition is neither a range, with a lower and an upper bound, nor an OR of equalities and ranges");
    } else if (join.type() == JoinType.FULL) {
      refuse("a FULL OUTER join preserves both sides");
    } else if (join.sharesItsShuffle()) {
      refuse("Hive has merged this join's shuffle with another");
    } else {
      obstacle = join.sites.surroundings.whyNotInTasks();
      join.node.pairs.branches.forEach(branch -> branches.add(translate(branch)));
    }
  }

  Optional<String> whyNot() {
    return obstacle;
  }

  /** The input that must not be the indexed one; -1 for an inner join. */
  int preserved() {
    return join.mayBeDivided(0) && join.mayBeDivided(1) ? -1 : join.mayBeDivided(0) ? 0 : 1;
  }

  IndexPlan plan(long mostBytes) {
    return new IndexPlan(
        branches, preserved(), !join.preserves(0) && !join.preserves(1), mostBytes);
  }

  private void refuse(String why) {
    obstacle = obstacle.isPresent() ? obstacle : Optional.of(why);
  }

  private IndexPlan.Branch translate(PairCondition.Branch given) {
    List<IndexPlan.Comparison> comparisons = new ArrayList<>();
    for (PairCondition.Comparison each : given.comparisons) {
      List<String> types = each.operands.stream().map(operand -> operand.type).collect(toList());
      Optional<Scale> scale = Scale.of(types.get(0), types.get(1));
      if (!scale.isPresent()) {
        refuse(
            "it compares "
                + types.get(0)
                + " with "
                + types.get(1)
                + "; an index takes numbers, dates and timestamps, or text, alike on both sides");
      }
      comparisons.add(
          new IndexPlan.Comparison(
              scale.orElse(Scale.NUMBER),
              each.nullSafe,
              each.operands.stream()
                  .map(operand -> forms(join.sites.plan.original(operand), given.isRange))
                  .collect(toList()),
              each.waivers.stream().map(this::conditions).collect(toList())));
    }
    return new IndexPlan.Branch(given.isRange, comparisons);
  }

  private List<ExprNodeDesc> conditions(List<Expr> waivers) {
    return waivers.stream()
        .map(waiver -> forms(join.sites.plan.original(waiver), false).get(0))
        .collect(toList());
  }

  /** The index computes a value row by row. A filter after the join may compute it vectorized. */
  @SuppressWarnings("ReferenceEquality") // The same expression may also stand in a later filter.
  private List<ExprNodeDesc> forms(ExprNodeDesc value, boolean isBound) {
    List<ExprNodeDesc> alone = Collections.singletonList(value);
    if (!Functions.areRepeatable(alone)) {
      refuse("its condition calls a function that is not deterministic");
    }
    boolean inTheJoin =
        Expressions.parts(Operators.copy(join.desc.getResidualFilterExprs())).stream()
            .anyMatch(part -> part == value);
    Doubts doubts = new Doubts((HiveConf) join.sites.conf);
    if (inTheJoin || !join.isVectorized() || !doubts.anyIn(value)) {
      return new ArrayList<>(Collections.singletonList(value.clone()));
    }
    ExprNodeDesc wide = widened(value);
    if (!isBound || doubts.anyIn(wide)) {
      refuse(
          "its condition has a call that may give another value when it is vectorized; compute that value in a subquery");
    }
    return new ArrayList<>(Arrays.asList(value.clone(), wide));
  }

  /** Vectorized code may add small integers without cutting the sum to their type. */
  private static ExprNodeDesc widened(ExprNodeDesc value) {
    if (!value.getTypeString().matches("tinyint|smallint|int")) {
      return value.clone();
    }
    Optional<GenericUDF> sum =
        Expressions.function(value)
            .filter(function -> Functions.name(function).matches("plus|minus"));
    try {
      return sum.isPresent()
          ? ExprNodeGenericFuncDesc.newInstance(
              FunctionRegistry.cloneGenericUDF(sum.get()),
              Operators.arguments(value).stream().map(IndexLimits::widened).collect(toList()))
          : new ExprNodeGenericFuncDesc(
              TypeInfoFactory.longTypeInfo,
              new GenericUDFBridge("bigint", false, UDFToLong.class.getName()),
              Expressions.ADDED,
              new ArrayList<>(Collections.singletonList(value.clone())));
    } catch (UDFArgumentException e) {
      throw new IllegalStateException(e);
    }
  }
}
