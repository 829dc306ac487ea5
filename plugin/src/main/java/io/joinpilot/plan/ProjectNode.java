package io.joinpilot.plan;

import java.util.Map;

/** Computes columns from each row. A name that it does not define is its input's column. */
public final class ProjectNode extends PlanNode {
  public final PlanNode input;
  public final Map<String, Expr> columns;

  public ProjectNode(PlanNode input, Map<String, Expr> columns) {
    super(signature(input, columns), input);
    this.input = input;
    this.columns = frozen(columns);
  }

  /** A later filter or join may depend on what is computed here. Renaming changes nothing. */
  private static Signature signature(PlanNode input, Map<String, Expr> columns) {
    Signature signature = input.signature;
    for (Expr column : columns.values()) {
      if (column.kind == Expr.Kind.CALL) {
        signature = signature.withLiteral(String.valueOf(column.signature.work()));
      }
    }
    return signature;
  }

  @Override
  public <T> T accept(Visitor<T> visitor) {
    return visitor.project(this);
  }
}
