package io.joinpilot.hive.expr;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.Operators;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;

/** Where vectorized code encodes text in the JVM's default charset, and then reads it as UTF-8. */
final class EncodedText {
  private static final String CHAR = "char(";

  private EncodedText() {}

  /** A join's rows, and a literal or a call's result, are each put into a batch in that way. */
  static List<Doubt> in(Operator<?> operator) {
    List<Doubt> doubts = new ArrayList<>();
    if (Operators.isJoin(operator) && ((JoinDesc) operator.getConf()).getExprs() != null) {
      ((JoinDesc) operator.getConf())
          .getExprs().values().stream()
              .flatMap(values -> Operators.copy(values).stream())
              .map(ExprNodeDesc::getTypeString)
              .filter(type -> type.contains(CHAR))
              .forEach(type -> doubts.add(doubt("joined", type)));
    }
    for (ExprNodeDesc part : Expressions.parts(Operands.of(operator))) {
      if (part instanceof ExprNodeConstantDesc && !part.getExprString().matches("\\p{ASCII}*")) {
        doubts.add(doubt("literal", part.getExprString()));
      } else if (Expressions.function(part).isPresent()
          && !Doubts.isPlumbing(part)
          && hasText(part)) {
        doubts.add(doubt("computed", part.getExprString()));
      }
    }
    return doubts;
  }

  private static boolean hasText(ExprNodeDesc call) {
    return call.getTypeString().matches(".*(string|char\\().*")
        || Operators.arguments(call).stream()
            .anyMatch(argument -> argument.getTypeString().contains(CHAR));
  }

  private static Doubt doubt(String kind, String text) {
    return new Doubt("text in a JVM whose charset is not UTF-8", kind + " text ", text, false);
  }
}
