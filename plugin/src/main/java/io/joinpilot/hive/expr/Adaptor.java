package io.joinpilot.hive.expr;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.Functions;
import io.joinpilot.hive.compat.Operators;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.common.type.DataTypePhysicalVariation;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.vector.VectorExpressionDescriptor;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationContext;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.exec.vector.udf.VectorUDFAdaptor;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Hive's adaptor runs a function that has no vectorized form, so such a call has one code. */
public final class Adaptor {
  private Adaptor() {}

  /** Whether Hive's vectorizer would hand this call to its row-by-row code. */
  public static boolean runs(ExprNodeGenericFuncDesc call, HiveConf conf) {
    List<ExprNodeDesc> arguments = Operators.arguments(call);
    if (!arguments.stream().allMatch(RowByRow::isCarried)
        || Signatures.of(call).matches(".*'(huge|null|char).*")) {
      return false;
    }
    List<String> names = new ArrayList<>();
    List<TypeInfo> types = new ArrayList<>();
    ExprNodeDesc alone =
        Expressions.withArguments(
            call,
            argument -> {
              if (argument instanceof ExprNodeConstantDesc) {
                return argument;
              }
              String name = "c" + names.size();
              names.add(name);
              types.add(argument.getTypeInfo());
              return new ExprNodeColumnDesc(argument.getTypeInfo(), name, "", false);
            });
    VectorizationContext context =
        new VectorizationContext(
            "joinpilot",
            names,
            types,
            Collections.nCopies(names.size(), DataTypePhysicalVariation.NONE),
            conf);
    try {
      boolean buildsPlainCollection =
          call.getTypeString().matches("array<(int|bigint|double|string)>")
              && Functions.areRepeatable(Collections.singletonList(alone));
      return (buildsPlainCollection || RowByRow.canKeep(alone))
          && context.getVectorExpression(alone.clone()) instanceof VectorUDFAdaptor
          && !(call.getTypeString().equals("boolean") && hasOwnFilter(alone, context));
    } catch (HiveException | RuntimeException notVectorized) {
      return false;
    }
  }

  /** Some functions, such as LIKE, have a vectorized form only as a filter. */
  private static boolean hasOwnFilter(ExprNodeDesc call, VectorizationContext context)
      throws HiveException {
    VectorExpression[] parts =
        context
            .getVectorExpression(call.clone(), VectorExpressionDescriptor.Mode.FILTER)
            .getChildExpressions();
    return parts == null || parts.length != 1 || !(parts[0] instanceof VectorUDFAdaptor);
  }
}
