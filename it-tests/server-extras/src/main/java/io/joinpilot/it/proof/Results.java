package io.joinpilot.it.proof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluator;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluatorFactory;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.io.HiveCharWritable;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.io.HiveVarcharWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.FloatWritable;
import org.jspecify.annotations.Nullable;

/** What an expression gives row by row, spelt so that equal values are equal texts. */
final class Results {
  static final String FAILS = "(fails)";

  private Results() {}

  /** One for each of the call's rows. */
  static List<String> rowByRow(ExprNodeDesc expression, Call call) throws HiveException {
    List<ObjectInspector> inspectors = new ArrayList<>();
    call.types.forEach(type -> inspectors.add(AwkwardValues.inspector(type)));
    ExprNodeEvaluator<?> evaluator = ExprNodeEvaluatorFactory.get(expression.clone());
    ObjectInspector type =
        evaluator.initialize(
            ObjectInspectorFactory.getStandardStructObjectInspector(call.names, inspectors));
    List<String> results = new ArrayList<>();
    for (Object[] row : call.rows) {
      try {
        results.add(
            spelling(
                ObjectInspectorUtils.copyToStandardObject(
                    evaluator.evaluate(row), type, ObjectInspectorCopyOption.WRITABLE)));
      } catch (HiveException | RuntimeException | Error failure) {
        results.add(FAILS);
      }
    }
    return results;
  }

  /** A few functions keep something of one row for the next, in any plan. */
  static boolean dependOnEarlierRows(Call call) throws HiveException {
    List<String> results = rowByRow(call.expression, call);
    Collections.reverse(call.rows);
    Collections.reverse(results);
    return !results.equals(rowByRow(call.expression, call));
  }

  static String spelling(@Nullable Object writable) {
    if (writable instanceof HiveCharWritable) {
      return spelling(((HiveCharWritable) writable).getStrippedValue());
    } else if (writable instanceof HiveVarcharWritable) {
      return spelling(((HiveVarcharWritable) writable).getTextValue());
    } else if (writable instanceof BinaryComparable) {
      BinaryComparable bytes = (BinaryComparable) writable;
      return "'" + new String(bytes.getBytes(), 0, bytes.getLength(), ISO_8859_1) + "'";
    } else if (writable instanceof FloatWritable) {
      return String.valueOf((double) ((FloatWritable) writable).get());
    } else if (writable instanceof HiveDecimalWritable) {
      return String.valueOf(((HiveDecimalWritable) writable).getHiveDecimal());
    }
    return String.valueOf(writable);
  }
}
