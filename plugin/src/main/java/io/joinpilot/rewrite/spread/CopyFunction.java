package io.joinpilot.rewrite.spread;

import io.joinpilot.hive.compat.ObjectSizes;
import io.joinpilot.hive.tez.BudgetMonitor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.mapjoin.MapJoinMemoryExhaustionError;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.IntObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.IntWritable;

/** Passes each row on, and one that a hot key must meet once for each salt. The salt comes last. */
public final class CopyFunction extends GenericUDTF {
  private ArrayList<String> columns = new ArrayList<>();

  private String id = "";
  private long mostBytes;
  private transient ObjectInspector[] inspectors = {};
  private transient long bytes;

  private transient IntObjectInspector saltType =
      PrimitiveObjectInspectorFactory.writableIntObjectInspector;
  private final transient IntWritable salt = new IntWritable();

  /** For Kryo. */
  public CopyFunction() {}

  /**
   * A task fails once its copies pass {@code mostBytes}, in the way that has Hive compile the
   * statement again.
   */
  public CopyFunction(List<String> columns, String id, long mostBytes) {
    this.mostBytes = mostBytes;
    this.columns = new ArrayList<>(columns);

    this.id = id;
  }

  @Override
  @SuppressWarnings("deprecation") // The other overload calls this one.
  public StructObjectInspector initialize(ObjectInspector[] arguments) {
    inspectors = arguments.clone();
    bytes = 0;
    List<ObjectInspector> types = new ArrayList<>(Arrays.asList(arguments));
    saltType =
        (IntObjectInspector)
            types.set(types.size() - 1, PrimitiveObjectInspectorFactory.writableIntObjectInspector);
    return ObjectInspectorFactory.getStandardStructObjectInspector(columns, types);
  }

  @Override
  public void process(Object[] row) throws HiveException {
    int given = saltType.get(row[row.length - 1]);
    row[row.length - 1] = salt;
    int last = given < 0 ? -given - 1 : given;
    if (given < 0) {
      count(row, last);
    }
    for (int next = Math.max(0, given); next <= last; next++) {
      salt.set(next);
      forward(row);
    }
  }

  private void count(Object[] row, int copies) {
    for (int column = 0; column < row.length - 1; column++) {
      bytes += copies * (Long.BYTES + ObjectSizes.of(row[column], inspectors[column]));
    }
    if (bytes > mostBytes) {
      throw new MapJoinMemoryExhaustionError(
          cutOff(id) + mostBytes + " bytes, twice joinpilot.memory.budget");
    }
  }

  static String cutOff(String id) {
    return BudgetMonitor.NAME + "stopped the copies of " + id + " at ";
  }

  @Override
  public void close() {}

  /** EXPLAIN prints this. */
  @Override
  public String toString() {
    return "joinpilot_copy[" + id + "]";
  }
}
