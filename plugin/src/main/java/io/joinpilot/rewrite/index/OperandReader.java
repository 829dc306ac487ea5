package io.joinpilot.rewrite.index;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluator;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluatorFactory;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.BooleanObjectInspector;
import org.jspecify.annotations.Nullable;

/** Works out one operand of a join's condition from the rows of one input. */
final class OperandReader {
  private static final long NULL_HASH = 0x5bd1e995;

  private final Scale scale;
  private final boolean nullSafe;
  private final boolean waivedByOther;
  private final List<ExprNodeEvaluator<?>> waivers = new ArrayList<>();
  private final List<BooleanObjectInspector> waiverTypes = new ArrayList<>();
  private final ExprNodeEvaluator<?>[] forms;
  private final PrimitiveObjectInspector[] types;

  OperandReader(IndexPlan.Comparison comparison, int input, ObjectInspector rows)
      throws HiveException {

    scale = comparison.scale;
    nullSafe = comparison.nullSafe;
    waivedByOther = !comparison.waivers.get(1 - input).isEmpty();
    for (ExprNodeDesc waiver : comparison.waivers.get(input)) {
      ExprNodeEvaluator<?> test = ExprNodeEvaluatorFactory.get(waiver.clone());
      waiverTypes.add((BooleanObjectInspector) test.initialize(rows));
      waivers.add(test);
    }
    forms = new ExprNodeEvaluator<?>[comparison.forms.get(input).size()];
    types = new PrimitiveObjectInspector[forms.length];
    for (int form = 0; form < forms.length; form++) {
      forms[form] = ExprNodeEvaluatorFactory.get(comparison.forms.get(input).get(form).clone());
      types[form] = (PrimitiveObjectInspector) forms[form].initialize(rows);
    }
  }

  boolean isText() {
    return scale == Scale.TEXT;
  }

  /** Null for NULL. */
  @Nullable String text(Object row, boolean greatest) throws HiveException {
    Object value = forms[0].evaluate(row);
    return value == null ? null : Scale.extent(value, types[0], greatest);
  }

  /**
   * The least or the greatest place that its value may have, or NaN if it meets no comparison.
   *
   * @param texts for text, the sorted values of the indexed side
   */
  double place(Object row, boolean greatest, String[] texts) throws HiveException {
    double any = greatest ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
    for (int waiver = 0; waiver < waivers.size(); waiver++) {
      Object holds = waivers.get(waiver).evaluate(row);
      if (holds != null && waiverTypes.get(waiver).get(holds)) {
        return any;
      }
    }
    double extreme = -any;
    for (int form = 0; form < forms.length; form++) {
      Object value = forms[form].evaluate(row);
      if (value == null) {
        // The other row may waive the comparison.
        return waivedByOther ? -any : Double.NaN;
      }
      double place =
          isText()
              ? rank(Scale.extent(value, types[form], greatest), texts)
              : scale.place(value, types[form]);
      // Hive's comparisons do not agree on where a NaN stands.
      place = Double.isNaN(place) ? any : place;
      extreme = greatest ? Math.max(extreme, place) : Math.min(extreme, place);
    }
    return extreme;
  }

  private static double rank(String text, String[] texts) {
    int found = Arrays.binarySearch(texts, text);
    return found >= 0 ? found : -found - 1.5;
  }

  /** One place for the values of all of these, or NaN if a NULL keeps them from equalling any. */
  static double hash(List<OperandReader> readers, Object row) throws HiveException {
    long hash = 0;
    for (OperandReader reader : readers) {
      Object value = reader.forms[0].evaluate(row);
      if (value == null && !reader.nullSafe) {
        return Double.NaN;
      }
      hash =
          (hash + (value == null ? NULL_HASH : reader.scale.hash(value, reader.types[0])))
              * 0x9E3779B97F4A7C15L;
      hash ^= hash >>> 32;
    }
    return (double) hash;
  }
}
