package io.joinpilot.hive.compat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDynamicListDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDynamicValueDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFMacro;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Takes Hive's expressions apart, and builds new ones. */
public final class Expressions {
  /** In place of a function's name, it marks a call that we add, and that no user wrote. */
  public static final String ADDED = "joinpilot_added";

  private Expressions() {}

  /** These expressions and all their parts. */
  public static List<ExprNodeDesc> parts(Collection<ExprNodeDesc> expressions) {
    return Operators.reach(expressions, Operators::arguments);
  }

  /** Copies of the columns that they read, by name. */
  public static Map<String, ExprNodeDesc> columns(Collection<ExprNodeDesc> expressions) {
    Map<String, ExprNodeDesc> columns = new LinkedHashMap<>();
    for (ExprNodeDesc part : parts(expressions)) {
      if (part instanceof ExprNodeColumnDesc) {
        columns.putIfAbsent(((ExprNodeColumnDesc) part).getColumn(), part.clone());
      }
    }
    return columns;
  }

  /** The functions that they call, those in the bodies of macros too. */
  public static List<GenericUDF> functions(Collection<ExprNodeDesc> expressions) {
    List<GenericUDF> functions = new ArrayList<>();
    for (ExprNodeDesc part : parts(expressions)) {
      function(part).ifPresent(functions::add);
      function(part)
          .filter(GenericUDFMacro.class::isInstance)
          .map(macro -> Collections.singletonList(((GenericUDFMacro) macro).getBody()))
          .ifPresent(body -> functions.addAll(functions(body)));
    }
    return functions;
  }

  /** Empty unless it is a call. */
  public static Optional<GenericUDF> function(ExprNodeDesc expression) {
    return expression instanceof ExprNodeGenericFuncDesc
        ? Optional.of(((ExprNodeGenericFuncDesc) expression).getGenericUDF())
        : Optional.empty();
  }

  public static ExprNodeGenericFuncDesc condition(GenericUDF test, ExprNodeDesc... arguments) {
    return new ExprNodeGenericFuncDesc(
        TypeInfoFactory.booleanTypeInfo, test, new ArrayList<>(Arrays.asList(arguments)));
  }

  /** The call with each argument changed; the same object if none is. Hive shares expressions. */
  public static ExprNodeDesc withArguments(ExprNodeDesc call, UnaryOperator<ExprNodeDesc> change) {
    List<ExprNodeDesc> arguments = Operators.arguments(call);
    arguments.replaceAll(change);
    if (!(call instanceof ExprNodeGenericFuncDesc) || arguments.equals(call.getChildren())) {
      return call;
    }
    ExprNodeGenericFuncDesc original = (ExprNodeGenericFuncDesc) call;
    return new ExprNodeGenericFuncDesc(
        call.getTypeInfo(), original.getGenericUDF(), original.getFuncText(), arguments);
  }

  /** The ROW__ID of a transactional table. */
  public static boolean isRowId(ExprNodeDesc value) {
    return value.getTypeString().startsWith("struct<writeid:");
  }

  /** Whether it tests a value against keys that another input gives at run time. */
  public static boolean isDynamic(ExprNodeDesc call) {
    return Operators.arguments(call).stream()
        .anyMatch(
            part ->
                part instanceof ExprNodeDynamicValueDesc
                    || part instanceof ExprNodeDynamicListDesc);
  }
}
