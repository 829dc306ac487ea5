package io.joinpilot.it.proof;

import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.Expressions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** An expression, with the rows to try it on. */
final class Call {
  private static final int MOST_ROWS = 1000;

  final ExprNodeGenericFuncDesc expression;
  final List<String> names;
  final List<TypeInfo> types;

  /** Every combination of the columns' values and NULL, or a sample if there are too many. */
  final List<@Nullable Object[]> rows = new ArrayList<>();

  Call(ExprNodeGenericFuncDesc expression, Random random) {
    this.expression = expression;
    Map<String, ExprNodeDesc> columns = Expressions.columns(Collections.singletonList(expression));
    names = new ArrayList<>(columns.keySet());
    types = columns.values().stream().map(ExprNodeDesc::getTypeInfo).collect(toList());
    double combinations = 1;
    for (TypeInfo type : types) {
      combinations *= AwkwardValues.of(type).size() + 1;
    }
    for (int number = 0; number < Math.min(combinations, MOST_ROWS); number++) {
      @Nullable Object[] row = new Object[types.size()];
      int rest = number;
      for (int column = 0; column < row.length; column++) {
        List<Object> values = AwkwardValues.of(types.get(column));
        int choices = values.size() + 1;
        int choice = combinations > MOST_ROWS ? random.nextInt(choices) : rest % choices;
        row[column] = choice == values.size() ? null : values.get(choice);
        rest /= choices;
      }
      rows.add(row);
    }
    Collections.shuffle(rows, random);
  }

  @Override
  public String toString() {
    return expression.getExprString() + " over " + types;
  }
}
