package io.joinpilot.hive.faults;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Splice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.ColumnInfo;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFToChar;

/** The faults of the files in which one MapReduce job hands its rows to the next. */
final class StageFiles {
  private StageFiles() {}

  /**
   * A join also puts out the columns that only its ON condition reads. A filter after it passes
   * them on without declaring them, so the file's columns are shifted. A select drops them.
   */
  static void dropUndeclaredColumns(SteeredPlan plan) {
    for (Operator<?> sink : plan.operators) {
      if (sink.getConf() instanceof FileSinkDesc && sink.getNumParent() == 1) {
        Operator<?> last = Operators.parents(sink).get(0);
        Operator<?> source = last;
        while (source.getConf() instanceof FilterDesc) {
          source = Operators.parents(source).get(0);
        }
        if (Operators.isJoin(source)
            && !source.equals(last)
            && HiveApi.columns(last).size()
                < ((JoinDesc) source.getConf()).getOutputColumnNames().size()) {
          Map<String, ExprNodeDesc> columns = new LinkedHashMap<>();
          HiveApi.columns(last)
              .forEach(
                  column -> columns.put(column.getInternalName(), new ExprNodeColumnDesc(column)));
          Splice.selectBefore(sink, columns);
        }
      }
    }
  }

  /**
   * The reader of such a file keeps one buffer for a CHAR column, and Hive strips the padding from
   * the buffer's end. So the tail of a longer value, as one that is not ASCII is, joins the next. A
   * cast gives each value a buffer of its own.
   */
  static void copyCharValues(SteeredPlan plan) throws SemanticException {
    for (Operator<?> scan : plan.operators) {
      // A table's scan has an alias. Its metadata is lost when Hive copies it into a conditional
      // stage.
      boolean readsAStage =
          scan.getConf() instanceof TableScanDesc
              && ((TableScanDesc) scan.getConf()).getAlias() == null
              && scan.getSchema() != null
              && scan.getNumChild() == 1;
      if (readsAStage && HiveApi.columns(scan).stream().anyMatch(StageFiles::isChar)) {
        Map<String, ExprNodeDesc> columns = new LinkedHashMap<>();
        for (ColumnInfo column : HiveApi.columns(scan)) {
          ExprNodeDesc read = new ExprNodeColumnDesc(column);
          columns.put(column.getInternalName(), isChar(column) ? copy(read) : read);
        }
        Splice.selectAfter(scan, columns);
      }
    }
  }

  private static boolean isChar(ColumnInfo column) {
    return column.getTypeName().startsWith("char(");
  }

  private static ExprNodeDesc copy(ExprNodeDesc value) throws SemanticException {
    GenericUDFToChar cast = new GenericUDFToChar();
    cast.setTypeInfo(value.getTypeInfo());
    return ExprNodeGenericFuncDesc.newInstance(
        cast, Expressions.ADDED, new ArrayList<>(Collections.singletonList(value)));
  }
}
