package io.joinpilot.rewrite.filter;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.expr.AsVectorized;
import io.joinpilot.hive.expr.Doubts;
import io.joinpilot.hive.keys.KeyDigest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluator;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluatorFactory;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.DoubleObjectInspector;
import org.jspecify.annotations.Nullable;

/**
 * A key, in each form in which a task may compute it: a column's code may be row by row, or
 * vectorized.
 */
final class KeyForms {
  private final List<List<ExprNodeDesc>> forms = new ArrayList<>();

  KeyForms(List<ExprNodeDesc> key, HiveConf conf) {
    forms.add(key);
    for (int column = 0; column < key.size(); column++) {
      Optional<ExprNodeDesc> vectorized = vectorized(key.get(column), conf);
      for (List<ExprNodeDesc> form :
          vectorized.isPresent()
              ? new ArrayList<>(forms)
              : Collections.<List<ExprNodeDesc>>emptyList()) {
        List<ExprNodeDesc> other = new ArrayList<>(form);
        other.set(column, vectorized.get());
        forms.add(other);
      }
    }
  }

  /** Empty if that is proven to be the same, or if Hive has no such code. */
  private static Optional<ExprNodeDesc> vectorized(ExprNodeDesc value, HiveConf conf) {
    try {
      return new Doubts(conf).anyIn(value)
          ? Optional.of(AsVectorized.of(value.clone(), AsVectorized.Use.VALUE, conf))
          : Optional.empty();
    } catch (HiveException notVectorized) {
      return Optional.empty();
    }
  }

  Map<String, ExprNodeDesc> columns() {
    return Expressions.columns(forms.get(0));
  }

  /** One for each form. */
  List<Reader> readers(ObjectInspector rows) throws HiveException {
    List<Reader> readers = new ArrayList<>();
    for (List<ExprNodeDesc> form : forms) {
      readers.add(new Reader(form, rows));
    }
    return readers;
  }

  /** Computes one form. */
  static final class Reader {
    private final List<ExprNodeEvaluator<?>> evaluators = new ArrayList<>();
    private final ObjectInspector[] types;
    private final KeyDigest digest;
    private final @Nullable Object[] key;

    private Reader(List<ExprNodeDesc> form, ObjectInspector rows) throws HiveException {
      types = new ObjectInspector[form.size()];
      key = new Object[form.size()];
      for (int column = 0; column < types.length; column++) {
        evaluators.add(ExprNodeEvaluatorFactory.get(form.get(column).clone()));
        types[column] = evaluators.get(column).initialize(rows);
      }
      digest = new KeyDigest(types, types.length);
    }

    /** Empty if a NULL keeps it from matching. */
    OptionalLong digest(Object row) throws HiveException {
      for (int column = 0; column < key.length; column++) {
        key[column] = evaluators.get(column).evaluate(row);
        if (key[column] == null) {
          return OptionalLong.empty();
        }
      }
      return OptionalLong.of(digest.of(key));
    }

    /** Whether the last key may equal one with another digest, as 0.0 does -0.0. */
    boolean isAmbiguous() {
      return IntStream.range(0, key.length)
          .anyMatch(
              column ->
                  types[column] instanceof DoubleObjectInspector
                      && !(Math.abs(((DoubleObjectInspector) types[column]).get(key[column])) > 0));
    }
  }
}
