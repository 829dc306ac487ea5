package io.joinpilot.rewrite.index;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.joinpilot.decide.Outcome;
import io.joinpilot.decide.Request;
import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.read.FinalPlan;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.read.PlannedJoin;
import io.joinpilot.hive.steer.Change;
import io.joinpilot.hive.steer.Rewrite;
import io.joinpilot.join.Words;
import io.joinpilot.log.PlanRecord;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.jspecify.annotations.Nullable;

/** The index of one join. */
final class IndexChange extends Change {
  /** Null if it is refused. */
  private final @Nullable IndexPlan plan;

  /** Those that followed the join before Hive could share it. */
  private int ownFilters;

  IndexChange(Rewrite rewrite, @Nullable IndexPlan plan) {
    super(rewrite);
    this.plan = plan;
  }

  /**
   * {@code instead} is the input that is indexed, if it is not the one that {@code served} names.
   */
  void judge(
      Request request, Optional<String> obstacle, Request served, String instead, double pairs) {
    if (obstacle.isPresent()) {
      settle(request, Outcome.REFUSED, obstacle.get());
    } else if (request.equals(served)) {
      settle(
          request,
          Outcome.APPLIED,
          (instead.isEmpty() ? "" : "the index is on " + instead + ", ")
              + "in place of a nested loop"
              + (Double.isFinite(pairs)
                  ? " over about " + Words.count(Math.round(pairs)) + " pairs of rows"
                  : ""));
    } else {
      settle(request, Outcome.OVERRIDDEN, "by " + served.source + ": one index serves the join");
    }
  }

  @Override
  public boolean altersPlan() {
    return plan != null;
  }

  /**
   * Tez's specialized map joins pair rows in code of their own. Hive uses the general one if any
   * key is null-safe, and looks at no mark beyond the last key.
   */
  @Override
  public void afterRemedies(Operator<?> join, JoinSite site) {
    ownFilters = filters(unforked(join)).size();
    if (Operators.isMapJoin(join)) {
      JoinDesc desc = (JoinDesc) join.getConf();
      int keys = site.node.inputs.get(0).keys.size();
      boolean[] marks =
          Arrays.copyOf(
              desc.getNullSafes() == null ? new boolean[0] : desc.getNullSafes(), keys + 1);
      marks[keys] = true;
      desc.setNullSafes(marks);
    }
  }

  @Override
  public boolean inFinalPlan(PlannedJoin join, List<Task<?>> roots) {
    boolean possible =
        join.copies().stream()
            .allMatch(copy -> IndexedOperators.canReplace(copy) && keepsItsCondition(copy));
    if (possible) {
      join.copies().forEach(copy -> IndexedOperators.replace(copy, requireNonNull(plan), roots));
    }
    return possible;
  }

  /**
   * Hive may have let another part of the statement share the join, and that part needs the pairs
   * that this one drops.
   */
  private boolean keepsItsCondition(Operator<?> join) {
    JoinDesc desc = (JoinDesc) join.getConf();
    if (desc instanceof MapJoinDesc && ((MapJoinDesc) desc).isHybridHashJoin()) {
      return false;
    }
    List<Operator<?>> after = unforked(join);
    List<ExprNodeDesc> conditions = filters(after);
    if (after.get(after.size() - 1).getNumChild() > 1 && conditions.size() < ownFilters) {
      return false;
    }
    conditions.addAll(Operators.copy(desc.getResidualFilterExprs()));
    List<ExprNodeDesc> operands =
        requireNonNull(plan).branches.stream()
            .flatMap(branch -> branch.comparisons.stream())
            .flatMap(comparison -> comparison.forms.stream())
            .map(forms -> forms.get(0))
            .collect(toList());
    return Expressions.columns(conditions)
        .keySet()
        .containsAll(Expressions.columns(operands).keySet());
  }

  /** The join, and the steps that all of its rows go through. */
  private static List<Operator<?>> unforked(Operator<?> join) {
    return Operators.reach(
        Collections.singletonList(join),
        last ->
            last.getNumChild() == 1
                    && Operators.children(last).get(0).getName().matches("FIL|FOR|SEL")
                ? Operators.children(last)
                : Collections.emptyList());
  }

  private static List<ExprNodeDesc> filters(List<Operator<?>> operators) {
    return Operators.descs(operators, FilterDesc.class)
        .map(FilterDesc::getPredicate)
        .collect(toList());
  }

  @Override
  public List<PlanRecord.Rewrite> findIn(FinalPlan finalPlan, PlannedJoin join, JoinSite site) {
    if (!join.copies().stream().allMatch(IndexedOperators.Indexed.class::isInstance)) {
      return Collections.emptyList();
    }
    int preserved = requireNonNull(plan).preserved;
    int indexed =
        preserved >= 0
            ? 1 - preserved
            : join.hashed.size() == 1 ? join.hashed.iterator().next() : -1;
    // A reducer indexes whichever input has fewer rows of the key.
    PlanRecord.Rewrite found =
        PlanRecord.Rewrite.of(
            "index", indexed < 0 ? null : site.inputs().get(indexed).alias(), "indexed");
    found.marksPlan = true;
    return Collections.singletonList(found);
  }
}
