package io.joinpilot.plan;

import java.util.List;

/** UNION ALL of branches that name their columns alike. With none, its rows are unknown. */
public final class UnionNode extends PlanNode {
  public UnionNode(List<PlanNode> branches) {
    super(
        branches.stream()
            .map(branch -> branch.signature)
            .reduce(Signature.of("union"), Signature::and),
        branches.toArray(new PlanNode[0]));
  }

  @Override
  public <T> T accept(Visitor<T> visitor) {
    return visitor.union(this);
  }

  @Override
  public boolean hasAtMostOneRow() {
    return false;
  }
}
