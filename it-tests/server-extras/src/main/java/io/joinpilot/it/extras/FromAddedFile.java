package io.joinpilot.it.extras;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.jspecify.annotations.Nullable;

/** The text of regions.txt, which a task has from ADD FILE; NULL without that file. */
public final class FromAddedFile extends GenericUDF {
  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) {
    return PrimitiveObjectInspectorFactory.javaStringObjectInspector;
  }

  @Override
  public @Nullable Object evaluate(DeferredObject[] arguments) throws HiveException {
    Path file = Paths.get("regions.txt");
    try {
      return Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : null;
    } catch (IOException e) {
      throw new HiveException(e);
    }
  }

  @Override
  public String getDisplayString(String[] arguments) {
    return getStandardDisplayString("region", arguments);
  }
}
