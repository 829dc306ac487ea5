package io.joinpilot.hive.mr;

import io.joinpilot.hive.compat.ObjectSizes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import org.apache.hadoop.hive.ql.exec.mapjoin.MapJoinMemoryExhaustionError;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.jspecify.annotations.Nullable;

/**
 * The guard on MapReduce: a condition that every row passes on its way into a hash table, until the
 * table reaches its limit. It then fails the local task, so that the backup stage runs.
 *
 * <p>Its arguments are the limit, the bytes of any row, a file to leave as a sign, and the row's
 * values of variable width.
 */
@UDFType(deterministic = false, stateful = true)
public final class BudgetCheck extends GenericUDF {
  private static final int FIRST_VALUE = 3;

  private transient ObjectInspector[] inspectors = {};
  private transient long limit;
  private transient long rowBytes;
  private transient long bytes;
  private transient @Nullable ServerHeap share;

  /** For a local task that is about to run in the server. */
  void drawOn(ServerHeap share) {
    this.share = share;
  }

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) {
    inspectors = arguments;
    limit = Long.parseLong(constant(0));
    rowBytes = Long.parseLong(constant(1));
    return PrimitiveObjectInspectorFactory.javaBooleanObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    long ofRow = rowBytes;
    for (int index = FIRST_VALUE; index < arguments.length; index++) {
      ofRow += ObjectSizes.of(arguments[index].get(), inspectors[index]);
    }
    bytes += ofRow;
    if (bytes > limit) {
      try {
        // The local task may be a process of its own, which tells nothing but its exit code.
        File marker = new File(constant(2));
        Files.createDirectories(marker.getParentFile().toPath());
        Files.write(marker.toPath(), new byte[0]);
      } catch (IOException e) {
        throw new HiveException(e);
      }
      throw new MapJoinMemoryExhaustionError(
          "JoinPilot cut this hash table off at " + limit + " bytes");
    }
    if (share != null && !share.add(ofRow)) {
      // Not an error of memory, from which later runs would learn not to hash this input.
      SessionState.getConsole()
          .printInfo("JoinPilot: the join shuffles, as " + ServerHeap.lackOfRoom());
      throw new HiveException("JoinPilot stopped this hash table, as " + ServerHeap.lackOfRoom());
    }
    return true;
  }

  private String constant(int index) {
    return ((ConstantObjectInspector) inspectors[index]).getWritableConstantValue().toString();
  }

  @Override
  public String getDisplayString(String[] arguments) {
    return "joinpilot_within_budget(" + arguments[0] + ")";
  }
}
