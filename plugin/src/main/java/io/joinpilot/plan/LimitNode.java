package io.joinpilot.plan;

/** A LIMIT. Hive puts one in each task, and a last one in a single reducer. */
public final class LimitNode extends PlanNode {
  public final PlanNode input;
  public final long limit;

  public LimitNode(PlanNode input, long limit) {
    super(input.signature.and(Signature.of("limit")).withLiteral(String.valueOf(limit)), input);
    this.input = input;
    this.limit = limit;
  }

  @Override
  public <T> T accept(Visitor<T> visitor) {
    return visitor.limit(this);
  }

  @Override
  public boolean hasAtMostOneRow() {
    return limit <= 1 || input.hasAtMostOneRow();
  }
}
