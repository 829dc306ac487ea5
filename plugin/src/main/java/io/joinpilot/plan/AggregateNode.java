package io.joinpilot.plan;

import java.util.Map;

/** A GROUP BY, or the part of one that a mapper does. */
public final class AggregateNode extends PlanNode {
  public final PlanNode input;
  public final Map<String, Expr> keys;
  public final Map<String, Expr> aggregates;
  public final int groupingSets;

  /** Whether each task, and each flush of its buffer, may put out the same group. */
  public final boolean partial;

  public AggregateNode(
      PlanNode input,
      Map<String, Expr> keys,
      Map<String, Expr> aggregates,
      int groupingSets,
      boolean partial) {
    super(
        input.signature.and(Signature.of("group by " + keys.size() + " in " + groupingSets)),
        input);
    this.input = input;
    this.keys = frozen(keys);
    this.aggregates = frozen(aggregates);
    this.groupingSets = groupingSets;
    this.partial = partial;
  }

  @Override
  public <T> T accept(Visitor<T> visitor) {
    return visitor.aggregate(this);
  }

  @Override
  public boolean hasAtMostOneRow() {
    return groupingSets == 1
        && ((!partial && keys.values().stream().allMatch(Expr::isLiteral))
            || input.hasAtMostOneRow());
  }
}
