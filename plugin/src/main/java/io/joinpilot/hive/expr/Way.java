package io.joinpilot.hive.expr;

import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;

/** How a call is evaluated. */
enum Way {
  ROW_BY_ROW("row by row"),
  VECTORIZED("vectorized"),
  /** A later operator computes with a result that was not yet cut to its type. */
  VECTORIZED_UNCUT("vectorized, with its result not cut to its type");

  private final String words;

  Way(String words) {
    this.words = words;
  }

  /** For one of the operator's expressions that has a doubtful call. */
  static Way of(Chain chain, Operator<?> operator, ExprNodeDesc expression) {
    if (!chain.vectorizes(operator, expression)) {
      return ROW_BY_ROW;
    }
    return Doubts.isNarrow(expression) && !LaterUses.of(operator, expression).isEmpty()
        ? VECTORIZED_UNCUT
        : VECTORIZED;
  }

  @Override
  public String toString() {
    return words;
  }
}
