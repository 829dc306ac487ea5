package io.joinpilot.hive.expr;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.Functions;
import io.joinpilot.hive.compat.Operators;
import java.util.List;
import java.util.StringJoiner;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.HiveDecimalUtils;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/**
 * Spells a call as its function and the types of its arguments. Before a type, {@code '} marks a
 * literal, {@code @} a column and {@code #} another call. Values and types that vectorized code
 * treats apart from the rest of their type have a word of their own.
 */
public final class Signatures {
  /** What Hive's adaptors turn a decimal into. They make a larger value NULL. */
  private static final TypeInfo ADAPTED_DECIMAL = TypeInfoFactory.getDecimalTypeInfo(38, 18);

  /** Vectorized code may hold a decimal of this many digits in a long. */
  private static final int SHORT_DECIMAL_DIGITS = 18;

  /** Hive's optimizer makes one, to test several columns against a list at once. */
  private static final String PLAIN_STRUCT = "struct<(\\w+:(int|bigint|string),?)++>";

  private static final int MOST_DAYS_ADDED = 1_000_000;

  private Signatures() {}

  /** Such as {@code plus @bigint 'int}. */
  public static String of(ExprNodeDesc call) {
    String function = Expressions.function(call).map(Functions::name).orElse("field");
    List<ExprNodeDesc> arguments = Operators.arguments(call);
    boolean widens =
        function.equals("todecimal") && holds(call.getTypeInfo(), arguments.get(0).getTypeInfo());
    return of(widens ? "widendecimal" : function, arguments);
  }

  public static String of(String function, List<ExprNodeDesc> arguments) {
    // As in price * (1 - discount), where Hive converts both factors alike.
    boolean alike =
        function.equals("multiply")
            && arguments.stream().allMatch(Signatures::isShortDecimal)
            && arguments.stream().anyMatch(ExprNodeColumnDesc.class::isInstance);
    StringJoiner text = new StringJoiner(" ", function + " ", "");
    for (ExprNodeDesc argument : arguments) {
      text.add(
          argument instanceof ExprNodeConstantDesc
              ? "'" + literal(function, (ExprNodeConstantDesc) argument)
              : (argument instanceof ExprNodeColumnDesc ? "@" : "#")
                  + (alike ? "decimal" : variable(function, argument)));
    }
    return text.toString();
  }

  private static String variable(String function, ExprNodeDesc argument) {
    TypeInfo type = argument.getTypeInfo();
    if (type.getTypeName().matches(PLAIN_STRUCT)) {
      return "plainstruct";
    } else if (!kind(argument).equals("decimal")) {
      return kind(argument);
    } else if (function.matches("if|when") && !isShortDecimal(argument)) {
      return "longdecimal";
    } else if (function.equals("todouble") && !holds(ADAPTED_DECIMAL, type)) {
      return "longdecimal";
    }
    return isShortDecimal(argument) && !(argument instanceof ExprNodeColumnDesc)
        ? "shortdecimal"
        : "decimal";
  }

  private static boolean isShortDecimal(ExprNodeDesc value) {
    return value.getTypeInfo() instanceof DecimalTypeInfo
        && ((DecimalTypeInfo) value.getTypeInfo()).precision() <= SHORT_DECIMAL_DIGITS;
  }

  /** Whether a decimal type has room for every value of another type. */
  private static boolean holds(TypeInfo decimal, TypeInfo other) {
    return other.getTypeName().matches("\\w*int|decimal.*")
        && scale(decimal) >= scale(other)
        && wholeDigits(decimal) >= wholeDigits(other);
  }

  private static int scale(TypeInfo number) {
    return HiveDecimalUtils.getScaleForType((PrimitiveTypeInfo) number);
  }

  private static int wholeDigits(TypeInfo number) {
    return HiveDecimalUtils.getPrecisionForType((PrimitiveTypeInfo) number) - scale(number);
  }

  private static String literal(String function, ExprNodeConstantDesc literal) {
    Object value = literal.getValue();
    if (value == null) {
      return "null";
    } else if (value instanceof List && literal.getTypeString().matches(PLAIN_STRUCT)) {
      return ((List<?>) value).stream().allMatch(field -> field != null && !isGarbled(field))
          ? "plainstruct"
          : "null";
    } else if (value instanceof Number && Double.isNaN(((Number) value).doubleValue())) {
      return "nan";
    } else if (value instanceof HiveDecimal
        && ((HiveDecimal) value).precision() > SHORT_DECIMAL_DIGITS) {
      return "huge";
    } else if (function.equals("between") && Boolean.TRUE.equals(value)) {
      return "negated";
    } else if (function.equals("substr") && value instanceof Integer && (Integer) value < 0) {
      return "negative";
    } else if (function.matches("date(add|sub)")
        && value instanceof Integer
        && Math.abs(((Integer) value).longValue()) > MOST_DAYS_ADDED) {
      return "huge";
    } else if (isGarbled(value)) {
      return "garbled";
    } else if (function.equals("like") && kind(literal).equals("string")) {
      String pattern = value.toString();
      return !pattern.matches("[ -~&&[^_\\\\]]*")
          ? "pattern"
          : pattern.matches("%?[^%]+%?") ? "affix" : pattern.matches("%.+%") ? "parts" : "pattern";
    }
    return kind(literal);
  }

  /** Row by row, it equals any text that is not UTF-8. */
  private static boolean isGarbled(Object value) {
    return value instanceof String && ((String) value).contains("\ufffd");
  }

  private static String kind(ExprNodeDesc argument) {
    String type = argument.getTypeString();
    int end = type.replace('<', '(').indexOf('(');
    return (end < 0 ? type : type.substring(0, end)).replace(' ', '_');
  }
}
