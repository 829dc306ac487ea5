package io.joinpilot.hive.read;

import static java.util.Objects.requireNonNull;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.Functions;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.plan.Expr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeFieldDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.jspecify.annotations.Nullable;

/** Turns Hive's expressions into ours, each once, and remembers where each came from. */
final class ExpressionReader {
  private final IdentityHashMap<ExprNodeDesc, Expr> ours = new IdentityHashMap<>();
  private final IdentityHashMap<Expr, ExprNodeDesc> hives = new IdentityHashMap<>();

  Expr read(ExprNodeDesc expression) {
    Expr read = ours.get(expression);
    if (read == null) {
      read = translate(expression);
      ours.put(expression, read);
      hives.put(read, expression);
    }
    return read;
  }

  List<Expr> read(@Nullable List<ExprNodeDesc> expressions) {
    List<Expr> read = new ArrayList<>();
    for (ExprNodeDesc expression : Operators.copy(expressions)) {
      read.add(read(expression));
    }
    return read;
  }

  /** In their order, by the names that an operator gives them. */
  Map<String, Expr> named(String prefix, List<String> names, List<ExprNodeDesc> expressions) {
    Map<String, Expr> columns = new LinkedHashMap<>();
    for (int index = 0; index < Math.min(names.size(), expressions.size()); index++) {
      columns.put(prefix + names.get(index), read(expressions.get(index)));
    }
    return columns;
  }

  /** Without the conditions that Hive adds for a join's other side, and may yet take out. */
  Optional<Expr> predicate(ExprNodeDesc predicate) {
    List<Expr> conditions = read(predicate).conjuncts();
    conditions.removeIf(
        condition -> "true".equals(condition.value) || Expressions.isDynamic(original(condition)));
    return conditions.isEmpty()
        ? Optional.empty()
        : Optional.of(Expr.call("and", "boolean", conditions));
  }

  ExprNodeDesc original(Expr expression) {
    return requireNonNull(hives.get(expression));
  }

  private Expr translate(ExprNodeDesc expression) {
    String type = expression.getTypeString();
    if (expression instanceof ExprNodeColumnDesc) {
      return Expr.column(((ExprNodeColumnDesc) expression).getColumn(), type);
    }
    if (expression instanceof ExprNodeConstantDesc) {
      return constant(((ExprNodeConstantDesc) expression).getValue(), type);
    }
    String function =
        expression instanceof ExprNodeGenericFuncDesc
            ? Functions.name(((ExprNodeGenericFuncDesc) expression).getGenericUDF())
            : expression instanceof ExprNodeFieldDesc ? "field" : Expr.USERS_FUNCTION;
    return Expr.call(function, type, read(expression.getChildren()));
  }

  /** Hive folds array(1, 2) into one constant, whose length a table function's rows depend on. */
  private static Expr constant(@Nullable Object value, String type) {
    if (value instanceof List && type.startsWith("array")) {
      List<Expr> elements = new ArrayList<>();
      ((List<?>) value).forEach(element -> elements.add(constant(element, "string")));
      return Expr.call("array", type, elements);
    }
    String text =
        value instanceof byte[] ? Arrays.toString((byte[]) value) : Objects.toString(value, null);
    return Expr.literal(text, type);
  }
}
