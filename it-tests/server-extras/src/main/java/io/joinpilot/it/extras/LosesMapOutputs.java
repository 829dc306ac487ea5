package io.joinpilot.it.extras;

import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/**
 * Returns its argument. The first Tez reducer to call it removes the output of every other finished
 * mapper from the node's disk, so that they must run again for the reducers that are yet to start.
 */
public final class LosesMapOutputs extends GenericUDF {
  private boolean called;

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) {
    return arguments[0];
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    if (!called) {
      called = true;
      try {
        loseOnce(System.getenv("LOCAL_DIRS").split(",", -1));
      } catch (IOException e) {
        throw new HiveException(e);
      }
    }
    return arguments[0].get();
  }

  private static void loseOnce(String[] folders) throws IOException {
    Arrays.sort(folders);
    if (!new File(folders[0], "lost").createNewFile()) {
      return;
    }
    for (String folder : folders) {
      File[] outputs =
          new File(folder, "output").listFiles((parent, name) -> name.matches(".*[13579]_0_\\d+"));
      for (File output : outputs == null ? new File[0] : outputs) {
        FileUtil.fullyDelete(output);
      }
    }
  }

  @Override
  public String getDisplayString(String[] arguments) {
    return getStandardDisplayString("loses_map_outputs", arguments);
  }
}
