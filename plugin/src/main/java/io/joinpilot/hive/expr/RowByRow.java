package io.joinpilot.hive.expr;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.Functions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFMacro;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * Keeps an expression's row-by-row code in a vectorized task, by making it the body of a macro.
 * Hive has no vectorized form of a macro, and tasks need no class of ours to run one.
 */
public final class RowByRow {
  private static final String NAME = "row_by_row";

  /** Hive's adaptor hands a function these, and takes them back, unchanged. Not so a binary. */
  private static final Pattern CARRIED_TYPES =
      Pattern.compile(
          "\\w*int|float|double|decimal.*|string|(var)?char.*|boolean|date|timestamp|interval.*");

  private RowByRow() {}

  /** The adaptor calls a function once for a batch of equal rows, so it must be deterministic. */
  public static boolean canKeep(ExprNodeDesc expression) {
    List<ExprNodeDesc> whole = Collections.singletonList(expression);
    Collection<ExprNodeDesc> columns = Expressions.columns(whole).values();
    // A number can stand for a time that is too far off for a vector to hold.
    boolean mayOverflow =
        expression.getTypeString().equals("timestamp")
            && columns.stream()
                .anyMatch(
                    column -> column.getTypeString().matches("bigint|float|double|decimal.*"));
    return isCarried(expression)
        && !mayOverflow
        && columns.stream().allMatch(RowByRow::isCarried)
        && Functions.areRepeatable(whole);
  }

  static boolean isCarried(ExprNodeDesc value) {
    return CARRIED_TYPES.matcher(value.getTypeString()).matches();
  }

  public static ExprNodeDesc of(ExprNodeDesc expression) {
    Map<String, ExprNodeDesc> columns = Expressions.columns(Collections.singletonList(expression));
    List<TypeInfo> types = new ArrayList<>();
    Map<String, String> parameters = new LinkedHashMap<>();
    columns.forEach(
        (column, value) -> {
          types.add(value.getTypeInfo());
          // A reducer's columns have names such as VALUE._col0, which a parameter cannot have.
          parameters.put(column, "p" + parameters.size());
        });
    ExprNodeDesc body = expression.clone();
    for (ExprNodeDesc part : Expressions.parts(Collections.singletonList(body))) {
      if (part instanceof ExprNodeColumnDesc) {
        ((ExprNodeColumnDesc) part)
            .setColumn(parameters.get(((ExprNodeColumnDesc) part).getColumn()));
      }
    }
    // Hive takes two macros of one name to be the same.
    String name = NAME + "[" + expression.getExprString() + "]";
    return new ExprNodeGenericFuncDesc(
        expression.getTypeInfo(),
        new GenericUDFMacro(name, body, new ArrayList<>(parameters.values()), types),
        Doubts.KEPT,
        new ArrayList<>(columns.values()));
  }
}
