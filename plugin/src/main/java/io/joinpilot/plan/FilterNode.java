package io.joinpilot.plan;

/** Keeps the rows for which a condition holds. */
public final class FilterNode extends PlanNode {
  public final PlanNode input;
  public final Expr predicate;

  public FilterNode(PlanNode input, Expr predicate) {
    super(input.signature.and(predicate.signature), input);
    this.input = input;
    this.predicate = predicate;
  }

  @Override
  public <T> T accept(Visitor<T> visitor) {
    return visitor.filter(this);
  }
}
