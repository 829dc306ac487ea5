package io.joinpilot.hive.expr;

import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.Operators;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;

/** What the operators after one do with a value that it computes, within the same task. */
final class LaterUses {
  private LaterUses() {}

  /**
   * The aggregates and calls that compute with it, in words that no change of plan alters. A file,
   * a shuffle and a hash table each cut a value to its type.
   */
  static Set<String> of(Operator<?> operator, ExprNodeDesc value) {
    Set<String> uses = new HashSet<>(aggregatesOf(operator, value));
    for (ExprNodeDesc column : outputsOf(operator, value)) {
      for (Operator<?> next : Operators.children(operator)) {
        Operands.of(next).stream()
            .flatMap(other -> callsWith(other, column))
            .forEach(call -> uses.add(Signatures.of(call) + literals(call)));
        if (!ColumnStatsSteps.include(next)) {
          uses.addAll(of(next, column));
        }
      }
    }
    return uses;
  }

  private static Stream<ExprNodeDesc> callsWith(ExprNodeDesc expression, ExprNodeDesc column) {
    return Expressions.parts(Collections.singletonList(expression)).stream()
        .filter(part -> Operators.arguments(part).stream().anyMatch(each -> isSame(each, column)))
        .filter(call -> !Doubts.isPlumbing(call) && !Signatures.of(call).matches("(not)?null .*"));
  }

  private static List<String> literals(ExprNodeDesc call) {
    return Operators.arguments(call).stream()
        .filter(ExprNodeConstantDesc.class::isInstance)
        .map(ExprNodeDesc::getExprString)
        .collect(toList());
  }

  /** Whether the next step adds the value up, and does nothing else with it. */
  static boolean isOnlySummed(Operator<?> operator, ExprNodeDesc value) {
    List<String> aggregates = aggregatesOf(operator, value);
    long uses = Operands.of(operator).stream().filter(each -> isSame(each, value)).count();
    if (operator.getConf() instanceof SelectDesc && operator.getNumChild() == 1) {
      Operator<?> next = Operators.children(operator).get(0);
      return next.getConf() instanceof GroupByDesc
          && outputsOf(operator, value).stream().allMatch(column -> isOnlySummed(next, column));
    }
    return aggregates.size() == uses
        && aggregates.stream().allMatch(name -> name.matches("sum|avg|count"))
        && Operands.of(operator).stream()
            .noneMatch(each -> callsWith(each, value).findAny().isPresent());
  }

  private static List<String> aggregatesOf(Operator<?> operator, ExprNodeDesc value) {
    return !(operator.getConf() instanceof GroupByDesc)
        ? Collections.emptyList()
        : HiveApi.aggregators((GroupByDesc) operator.getConf()).stream()
            .filter(call -> HiveApi.parameters(call).stream().anyMatch(each -> isSame(each, value)))
            .map(call -> call.getGenericUDAFName().toLowerCase(Locale.ROOT))
            .collect(toList());
  }

  /** The columns of the operator's rows that hold the value. */
  private static List<ExprNodeDesc> outputsOf(Operator<?> operator, ExprNodeDesc value) {
    Object desc = operator.getConf();
    List<String> names = new ArrayList<>();
    if (desc instanceof SelectDesc && !((SelectDesc) desc).isSelStarNoCompute()) {
      List<ExprNodeDesc> columns = Operators.copy(((SelectDesc) desc).getColList());
      for (int index = 0; index < columns.size(); index++) {
        if (isSame(columns.get(index), value)) {
          names.add(((SelectDesc) desc).getOutputColumnNames().get(index));
        }
      }
    } else if (desc instanceof JoinDesc || desc instanceof GroupByDesc) {
      List<String> outputs =
          desc instanceof JoinDesc
              ? ((JoinDesc) desc).getOutputColumnNames()
              : HiveApi.outputNames((GroupByDesc) desc);
      outputs.stream().filter(name -> comesFrom(operator, name, value)).forEach(names::add);
    } else if (value instanceof ExprNodeColumnDesc) {
      return Collections.singletonList(value);
    }
    return names.stream()
        .map(name -> new ExprNodeColumnDesc(value.getTypeInfo(), name, "", false))
        .collect(toList());
  }

  private static boolean comesFrom(Operator<?> operator, String output, ExprNodeDesc value) {
    Map<String, ExprNodeDesc> sources = operator.getColumnExprMap();
    ExprNodeDesc source = sources == null ? null : sources.get(output);
    return source == null ? Operators.isJoin(operator) : isSame(source, value);
  }

  /** Hive's own test also compares the aliases of columns' tables. */
  private static boolean isSame(ExprNodeDesc one, ExprNodeDesc other) {
    if (one instanceof ExprNodeColumnDesc && other instanceof ExprNodeColumnDesc) {
      return ((ExprNodeColumnDesc) one)
          .getColumn()
          .equals(((ExprNodeColumnDesc) other).getColumn());
    }
    return one.equals(other) || one.isSame(other);
  }
}
