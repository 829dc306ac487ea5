package io.joinpilot.hive.estimate;

import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.table.ColumnStats;
import io.joinpilot.join.HashTableSize.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeFieldDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBridge;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;

/** What an expression makes of its columns. */
final class Expressions {
  /** Functions whose result is no longer than their arguments together. Any other may be huge. */
  private static final List<String> NEVER_GROW =
      Arrays.asList(
          ("Substr SubstringIndex Upper Lower InitCap Trim LTrim RTrim Reverse Concat ConcatWS"
                  + " Coalesce Nvl Nullif If Case When Greatest Least ToString ToChar ToVarchar"
                  + " ToBinary Index Struct NamedStruct Array Map RegExpExtract Json DateFormat")
              .split(" ", -1));

  private static final double NUMBER_AS_TEXT = 24;
  private static final double ROW_ID = 64;

  private Expressions() {}

  static Column column(ExprNodeDesc expression, Flow input) {
    if (expression instanceof ExprNodeColumnDesc) {
      String name = ((ExprNodeColumnDesc) expression).getColumn();
      return name.equalsIgnoreCase("ROW__ID")
          ? Column.computed(ColumnStats.NONE, () -> ROW_ID)
          : input.column(name);
    }
    if (expression instanceof ExprNodeConstantDesc) {
      Object value = ((ExprNodeConstantDesc) expression).getValue();
      return Column.computed(ColumnStats.ofConstant(value == null), String.valueOf(value)::length);
    }
    List<ExprNodeDesc> arguments = Operators.copy(expression.getChildren());
    List<Column> variables = new ArrayList<>();
    for (ExprNodeDesc argument : arguments) {
      if (!(argument instanceof ExprNodeConstantDesc)) {
        variables.add(column(argument, input));
      }
    }
    String function = function(expression);
    DoubleSupplier width =
        expression instanceof ExprNodeFieldDesc || NEVER_GROW.contains(function)
            ? () -> arguments.stream().mapToDouble(argument -> asText(argument, input)).sum()
            : Column.UNKNOWN.width;
    if (variables.size() != 1) {
      return Column.computed(ColumnStats.NONE, width);
    }
    Column only = variables.get(0);
    // Only a cast to a wider type is sure to keep values apart, and NULLs NULL.
    String from = arguments.get(0).getTypeString();
    ColumnStats stats = widens(function, from) ? only.stats : ColumnStats.NONE;
    boolean castFromExact =
        function.matches("ToDouble|ToFloat") && from.matches("(tiny|small|big)?int|decimal.*");
    return new Column(only.origin, only.originType, stats, only.tableRows, width, castFromExact);
  }

  static Field field(ExprNodeDesc expression, Flow input) {
    int fixed = fixedWidth(expression);
    return fixed >= 0
        ? Field.fixed(fixed)
        : Field.variable(column(expression, input).width.getAsDouble());
  }

  /** The class's name without its prefixes: {@code Equal} for GenericUDFOPEqual. */
  static String function(ExprNodeDesc expression) {
    if (!(expression instanceof ExprNodeGenericFuncDesc)) {
      return "";
    }
    GenericUDF udf = ((ExprNodeGenericFuncDesc) expression).getGenericUDF();
    String type =
        udf instanceof GenericUDFBridge
            ? ((GenericUDFBridge) udf).getUdfClassName()
            : udf.getClass().getName();
    for (String prefix : Arrays.asList("generic.GenericUDFOP", "generic.GenericUDF", "UDF")) {
      String start = "org.apache.hadoop.hive.ql.udf." + prefix;
      if (type.startsWith(start)) {
        return type.substring(start.length());
      }
    }
    return "";
  }

  private static boolean widens(String function, String from) {
    if (from.matches("(tiny|small|big)?int")) {
      return Arrays.asList("ToLong", "ToDouble", "ToDecimal").contains(function);
    }
    return from.matches("(var)?char.*")
        ? function.equals("ToString")
        : from.startsWith("decimal") && function.equals("ToDouble");
  }

  private static double asText(ExprNodeDesc argument, Flow input) {
    return fixedWidth(argument) >= 0 ? NUMBER_AS_TEXT : column(argument, input).width.getAsDouble();
  }

  /** -1 for text, binary and collections. */
  private static int fixedWidth(ExprNodeDesc expression) {
    if (!(expression.getTypeInfo() instanceof PrimitiveTypeInfo)) {
      return -1;
    }
    switch (((PrimitiveTypeInfo) expression.getTypeInfo()).getPrimitiveCategory()) {
      case STRING:
      case VARCHAR:
      case CHAR:
      case BINARY:
        return -1;
      case VOID:
      case BOOLEAN:
      case BYTE:
      case SHORT:
      case INT:
      case FLOAT:
      case DATE:
        return 4;
      case LONG:
      case DOUBLE:
        return 8;
      default:
        return 12;
    }
  }
}
