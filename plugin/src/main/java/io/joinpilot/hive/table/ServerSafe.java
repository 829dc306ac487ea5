package io.joinpilot.hive.table;

import static java.util.stream.Collectors.toSet;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.Functions;
import java.util.Collection;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeFieldDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;

/**
 * The expressions that a sample may run in the server, and that give a row the same value each
 * time.
 */
public final class ServerSafe {

  private ServerSafe() {}

  /** Whether they use only these columns, and only Hive's own plain functions. */
  public static boolean over(Collection<String> columns, List<ExprNodeDesc> expressions) {
    return Expressions.parts(expressions).stream().allMatch(part -> isSafe(part, columns));
  }

  public static boolean over(Table table, List<ExprNodeDesc> expressions) {
    return over(
        table.getAllCols().stream().map(FieldSchema::getName).collect(toSet()), expressions);
  }

  private static boolean isSafe(ExprNodeDesc part, Collection<String> columns) {
    if (part instanceof ExprNodeColumnDesc) {
      return columns.contains(((ExprNodeColumnDesc) part).getColumn());
    }
    if (part instanceof ExprNodeGenericFuncDesc) {
      GenericUDF function = ((ExprNodeGenericFuncDesc) part).getGenericUDF();
      // A macro's body may call anything.
      return FunctionRegistry.isDeterministic(function)
          && !Functions.runsUsersCode(function)
          && !Functions.name(function).matches("asserttrue|macro");
    }
    return part instanceof ExprNodeConstantDesc || part instanceof ExprNodeFieldDesc;
  }
}
