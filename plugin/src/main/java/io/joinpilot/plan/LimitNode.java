package io.joinpilot.plan;

import java.util.Collections;
import java.util.List;

/** A LIMIT. Hive puts one in each task, and a last one in a single reducer. */
public final class LimitNode extends PlanNode {
  public final PlanNode input;
  public final long limit;

  public LimitNode(PlanNode input, long limit) {
    super(input.signature.and(Signature.of("limit")).withLiteral(String.valueOf(limit)));
    this.input = input;
    this.limit = limit;
  }

  @Override
  public List<PlanNode> sources() {
    return Collections.singletonList(input);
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
