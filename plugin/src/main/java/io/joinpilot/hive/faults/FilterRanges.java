package io.joinpilot.hive.faults;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Splice;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDynamicValueDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBetween;

/**
 * A runtime filter is a bloom filter, and a range from the least key to the greatest. The ends of
 * that range are converted on their way to the scan and its reader, and only integers are sure to
 * come through exactly: text that is not UTF-8 does not, nor does NaN.
 */
final class FilterRanges {
  private FilterRanges() {}

  /** This takes in Hive's own filters, as it keeps some only for a join that shuffles. */
  static void keepOnlyForIntegers(SteeredPlan plan) {
    for (Operator<?> operator : plan.operators) {
      Object desc = operator.getConf();
      if (desc instanceof FilterDesc) {
        FilterDesc filter = (FilterDesc) desc;
        filter.setPredicate(withoutRanges(filter.getPredicate(), FilterRanges::isNoInteger));
      } else if (desc instanceof TableScanDesc && ((TableScanDesc) desc).getFilterExpr() != null) {
        TableScanDesc scan = (TableScanDesc) desc;
        scan.setFilterExpr(
            (ExprNodeGenericFuncDesc)
                withoutRanges(scan.getFilterExpr(), FilterRanges::isNoInteger));
      }
    }
  }

  /**
   * Parquet's reader cuts the ends to the type that a file was written with, which is an int where
   * the column has since been widened. The filter after the scan keeps the range.
   */
  static void keepLongOnesFromParquet(SteeredPlan plan) {
    for (Operator<?> operator : plan.operators) {
      Object desc = operator.getConf();
      if (desc instanceof TableScanDesc && ((TableScanDesc) desc).getFilterExpr() != null) {
        TableScanDesc scan = (TableScanDesc) desc;
        if (plan.scans.stream()
            .anyMatch(
                read ->
                    read.alias.equalsIgnoreCase(scan.getAlias()) && read.hasFilesOf("parquet"))) {
          scan.setFilterExpr(
              (ExprNodeGenericFuncDesc) withoutRanges(scan.getFilterExpr(), "bigint"::equals));
        }
      }
    }
  }

  private static ExprNodeDesc withoutRanges(ExprNodeDesc condition, Predicate<String> ofType) {
    if (FunctionRegistry.isOpAnd(condition)) {
      return Expressions.withArguments(condition, each -> withoutRanges(each, ofType));
    }
    List<ExprNodeDesc> arguments = Operators.arguments(condition);
    boolean inexact =
        Expressions.function(condition).filter(GenericUDFBetween.class::isInstance).isPresent()
            && arguments.get(2) instanceof ExprNodeDynamicValueDesc
            && ofType.test(arguments.get(2).getTypeString());
    return inexact ? Splice.notNull(arguments.get(1)) : condition;
  }

  private static boolean isNoInteger(String type) {
    return !type.endsWith("int");
  }
}
