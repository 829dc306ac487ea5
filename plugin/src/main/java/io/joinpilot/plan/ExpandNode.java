package io.joinpilot.plan;

import java.util.Map;

/** Makes any number of rows of each row: a table function, a lateral view or a script. */
public final class ExpandNode extends PlanNode {
  public final PlanNode input;

  /** The function, with its arguments over the input's columns. */
  public final Expr function;

  /** The input's columns that each new row repeats. Any other comes from the function. */
  public final Map<String, Expr> repeated;

  public ExpandNode(PlanNode input, Expr function, Map<String, Expr> repeated) {
    super(input.signature.and(function.signature), input);
    this.input = input;
    this.function = function;
    this.repeated = frozen(repeated);
  }

  @Override
  public <T> T accept(Visitor<T> visitor) {
    return visitor.expand(this);
  }

  @Override
  public boolean hasAtMostOneRow() {
    return false;
  }
}
