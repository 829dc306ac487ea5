package io.joinpilot.hive.expr;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.Functions;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPAnd;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqual;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPLessThan;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNot;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotEqual;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPOr;

/**
 * Row by row, NaN equals itself and is above every number; in vectorized code no comparison with it
 * holds. This spells out the first order in comparisons that mean it either way, at full speed.
 */
public final class NanOrder {
  private static final Pattern COMPARISONS =
      Pattern.compile(
          "(?:equal|notequal|(?:equalor)?(?:less|greater)than) .(float|double) .\\1|between '(?:boolean|negated) .(float|double) '\\2 '\\2");

  private NanOrder() {}

  public static boolean canSpellOut(String signature) {
    return COMPARISONS.matcher(signature).matches();
  }

  public static ExprNodeDesc spelledOut(ExprNodeGenericFuncDesc comparison) {
    String name = Functions.name(comparison.getGenericUDF());
    List<ExprNodeDesc> operands = comparison.getChildren();
    ExprNodeGenericFuncDesc exact =
        name.equals("between")
            ? between(operands)
            : spelledOut(name, operands.get(0), operands.get(1));
    return new ExprNodeGenericFuncDesc(
        exact.getTypeInfo(), exact.getGenericUDF(), Doubts.KEPT, exact.getChildren());
  }

  private static ExprNodeGenericFuncDesc spelledOut(
      String comparison, ExprNodeDesc left, ExprNodeDesc right) {
    switch (comparison) {
      case "equal":
        return equal(left, right);
      case "notequal":
        return not(equal(left, right));
      case "lessthan":
        return less(left, right);
      case "greaterthan":
        return less(right, left);
      case "equalorlessthan":
        return not(less(right, left));
      default:
        return not(less(left, right));
    }
  }

  /** Its operands are whether it is NOT BETWEEN, the value and the two ends. */
  private static ExprNodeGenericFuncDesc between(List<ExprNodeDesc> operands) {
    ExprNodeGenericFuncDesc outside =
        test(
            new GenericUDFOPOr(),
            less(operands.get(1), operands.get(2)),
            less(operands.get(3), operands.get(1)));
    return Boolean.TRUE.equals(((ExprNodeConstantDesc) operands.get(0)).getValue())
        ? outside
        : not(outside);
  }

  private static ExprNodeGenericFuncDesc equal(ExprNodeDesc left, ExprNodeDesc right) {
    ExprNodeGenericFuncDesc plain = test(new GenericUDFOPEqual(), left, right);
    return isLiteral(left) || isLiteral(right)
        ? plain
        : test(new GenericUDFOPOr(), plain, test(new GenericUDFOPAnd(), isNan(left), isNan(right)));
  }

  private static ExprNodeGenericFuncDesc less(ExprNodeDesc left, ExprNodeDesc right) {
    ExprNodeGenericFuncDesc plain = test(new GenericUDFOPLessThan(), left, right);
    if (isLiteral(right)) {
      return plain;
    }
    return test(
        new GenericUDFOPOr(),
        plain,
        isLiteral(left)
            ? isNan(right)
            : test(new GenericUDFOPAnd(), not(isNan(left)), isNan(right)));
  }

  /** Never true row by row, where the plain comparison is right already. */
  private static ExprNodeDesc isNan(ExprNodeDesc value) {
    return test(new GenericUDFOPNotEqual(), value, value);
  }

  private static ExprNodeGenericFuncDesc not(ExprNodeDesc condition) {
    return Expressions.condition(new GenericUDFOPNot(), condition);
  }

  private static ExprNodeGenericFuncDesc test(
      GenericUDF function, ExprNodeDesc left, ExprNodeDesc right) {
    return Expressions.condition(function, left.clone(), right.clone());
  }

  private static boolean isLiteral(ExprNodeDesc value) {
    return value instanceof ExprNodeConstantDesc;
  }
}
