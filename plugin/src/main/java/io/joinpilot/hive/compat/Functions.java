package io.joinpilot.hive.compat;

import io.joinpilot.plan.Expr;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBridge;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;

/**
 * Names Hive's functions by their classes, which differ less between versions than their SQL names.
 */
public final class Functions {
  private static final List<String> PREFIXES =
      Arrays.asList("generic.GenericUDFOP", "generic.GenericUDF", "generic.GenericUDTF", "UDF");

  private Functions() {}

  /** Whether they give the same row the same value each time. */
  public static boolean areRepeatable(List<ExprNodeDesc> expressions) {
    return Expressions.functions(expressions).stream().allMatch(FunctionRegistry::isDeterministic);
  }

  /** Whether a task hands it the job's settings, such as the time zone. */
  public static boolean isConfigured(Class<?> function) {
    return Arrays.stream(function.getMethods())
        .filter(method -> method.getName().equals("configure"))
        .map(Method::getDeclaringClass)
        .anyMatch(owner -> owner != GenericUDF.class && owner != GenericUDTF.class);
  }

  /** {@code equal} for GenericUDFOPEqual. */
  public static String name(Object function) {
    String type = className(function);
    for (String prefix : PREFIXES) {
      String start = "org.apache.hadoop.hive.ql.udf." + prefix;
      if (type.startsWith(start)) {
        return type.substring(start.length()).toLowerCase(Locale.ROOT);
      }
    }
    return Expr.USERS_FUNCTION;
  }

  public static String className(Object function) {
    return function instanceof GenericUDFBridge
        ? ((GenericUDFBridge) function).getUdfClassName()
        : function.getClass().getName();
  }

  /** As a user would know it, such as {@code trunc()}. */
  public static String sqlName(ExprNodeGenericFuncDesc call) {
    String name = call.getFuncText() == null ? name(call.getGenericUDF()) : call.getFuncText();
    return name.matches(".*\\w") ? name.replaceAll(".*\\.", "") + "()" : "'" + name + "'";
  }

  /** Whether it is a user's own, or calls or reads whatever the user names. */
  public static boolean runsUsersCode(Object function) {
    return !isHives(className(function)) || name(function).matches("infile|reflect2?");
  }

  public static boolean isHives(String className) {
    return className.startsWith("org.apache.hadoop.hive.ql.udf.");
  }

  /** Whether it is a part of JoinPilot's own plumbing in a plan. */
  public static boolean isOurs(Object function) {
    return className(function).matches("io\\.joinpilot\\.(hive|rewrite)\\..*");
  }
}
