package io.joinpilot.it.proof;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.expr.VectorProgram;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hive.common.type.DataTypePhysicalVariation;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.Decimal64ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorAssignRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorExtractRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** An expression that Hive has vectorized, with the one batch that all its rows go through. */
final class Vectorized {
  private static final int DECIMAL_64_DIGITS = 18;

  private final Call call;
  private final boolean filters;
  private final VectorProgram program;
  private final VectorizedRowBatch batch;
  private final List<Integer> positions = new ArrayList<>();
  private final VectorAssignRow input = new VectorAssignRow();
  private final VectorExtractRow output = new VectorExtractRow();

  /** With {@code shortDecimals}, they are held in longs, as the readers of ORC and text do. */
  Vectorized(
      ExprNodeDesc expression, Call call, boolean filters, boolean shortDecimals, HiveConf conf)
      throws HiveException {
    this.call = call;
    this.filters = filters;
    program =
        new VectorProgram(
            expression,
            filters,
            type ->
                shortDecimals && isShortDecimal(type)
                    ? DataTypePhysicalVariation.DECIMAL_64
                    : DataTypePhysicalVariation.NONE,
            conf);
    batch = program.open(conf);
    List<String> types = new ArrayList<>();
    Expressions.columns(Collections.singletonList(expression))
        .forEach(
            (name, column) -> {
              positions.add(call.names.indexOf(name));
              types.add(column.getTypeString());
            });
    input.init(types);
    // A number that its type cannot hold would otherwise show only in the next expression.
    String uncut =
        expression.getTypeString().replaceAll("^\\w*int$", "bigint").replace("float", "double");
    output.init(new TypeInfo[] {AwkwardValues.type(uncut)}, new int[] {program.outputColumn});
  }

  static boolean isShortDecimal(TypeInfo type) {
    return type instanceof DecimalTypeInfo
        && ((DecimalTypeInfo) type).precision() <= DECIMAL_64_DIGITS;
  }

  /**
   * The results of these rows of the call, as one batch. A filter gives true for a row that passes.
   * With {@code sparse}, the batch has a row that is not selected before each.
   */
  List<String> evaluate(List<Integer> rows, boolean sparse) {
    int step = sparse ? 2 : 1;
    fill(rows, step);
    try {
      program.run(batch);
      List<String> results = new ArrayList<>(Collections.nCopies(rows.size(), "false"));
      for (int index = 0; index < batch.size; index++) {
        int row = batch.selectedInUse ? batch.selected[index] : index;
        results.set(row / step, filters ? "true" : read(row));
      }
      return results;
    } catch (HiveException | RuntimeException | Error failure) {
      return Collections.nCopies(rows.size(), Results.FAILS + " " + failure);
    }
  }

  private void fill(List<Integer> rows, int step) {
    batch.reset();
    for (int column = 0; column < positions.size(); column++) {
      ColumnVector vector = batch.cols[column];
      Set<@Nullable Object> values = Collections.newSetFromMap(new IdentityHashMap<>());
      for (int row = 0; row < rows.size() * step; row++) {
        Object value = call.rows.get(rows.get(row / step))[positions.get(column)];
        values.add(value);
        if (value != null && vector instanceof Decimal64ColumnVector) {
          ((Decimal64ColumnVector) vector).set(row, (HiveDecimalWritable) value);
        } else {
          input.assignRowColumn(batch, row, column, value);
        }
      }
      vector.isRepeating = values.size() == 1;
    }
    batch.size = rows.size();
    batch.selectedInUse = step > 1;
    Arrays.setAll(batch.selected, index -> index * step + step - 1);
  }

  private String read(int row) {
    Object[] cell = new Object[1];
    output.extractRow(batch, row, cell);
    return Results.spelling(cell[0]);
  }
}
