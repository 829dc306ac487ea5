package io.joinpilot.plan;

import io.joinpilot.join.ConditionKind;
import java.util.Collections;
import java.util.List;

/**
 * What a join's conditions, beside its keys, require of a pair of rows. Every pair that matches
 * meets one of the branches. Not every pair that meets one matches. Immutable.
 */
public final class PairCondition {
  public static final PairCondition NONE =
      new PairCondition(ConditionKind.NONE, Collections.emptyList());
  static final PairCondition OTHER =
      new PairCondition(ConditionKind.OTHER, Collections.emptyList());

  /** Never {@code EQUALITY}: the keys are not part of it. */
  public final ConditionKind kind;

  /** None unless it is a range or an OR. */
  public final List<Branch> branches;

  PairCondition(ConditionKind kind, List<Branch> branches) {
    this.kind = kind;
    this.branches = PlanNode.frozen(branches);
  }

  /**
   * Some equalities, or else the two comparisons of a range: the first input's value is at most the
   * second's, and another at least.
   */
  public static final class Branch {
    public final boolean isRange;
    public final List<Comparison> comparisons;

    Branch(boolean isRange, List<Comparison> comparisons) {
      this.isRange = isRange;
      this.comparisons = PlanNode.frozen(comparisons);
    }
  }

  /** A value of each input, over the join's output columns. */
  public static final class Comparison {
    /** How the first input's value must stand to the second's. Equal values always count. */
    enum Order {
      AT_MOST,
      EQUAL,
      AT_LEAST
    }

    public final List<Expr> operands;

    /** Whether two NULLs are equal. */
    public final boolean nullSafe;

    /**
     * For each input, conditions on its row alone under which the comparison need not hold, as at
     * an open end.
     */
    public final List<List<Expr>> waivers;

    final Order order;

    Comparison(List<Expr> operands, Order order, boolean nullSafe, List<List<Expr>> waivers) {
      this.operands = PlanNode.frozen(operands);
      this.order = order;
      this.nullSafe = nullSafe;
      this.waivers = PlanNode.frozen(waivers);
    }
  }
}
