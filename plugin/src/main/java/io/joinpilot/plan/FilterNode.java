package io.joinpilot.plan;

import java.util.Collections;
import java.util.List;

/** Keeps the rows for which a condition holds. */
public final class FilterNode extends PlanNode {
  public final PlanNode input;
  public final Expr predicate;

  public FilterNode(PlanNode input, Expr predicate) {
    super(input.signature.and(predicate.signature));
    this.input = input;
    this.predicate = predicate;
  }

  @Override
  public List<PlanNode> sources() {
    return Collections.singletonList(input);
  }

  @Override
  public <T> T accept(Visitor<T> visitor) {
    return visitor.filter(this);
  }
}
