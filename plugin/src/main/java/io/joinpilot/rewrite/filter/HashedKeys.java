package io.joinpilot.rewrite.filter;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.joinpilot.hive.keys.KeyDigest;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.jspecify.annotations.Nullable;

/**
 * A condition that every row passes on its way into a hash table. It notes the digests of their
 * keys in a file, as the local task may be a process of its own. Its arguments are the key's
 * columns, and the file.
 */
@UDFType(deterministic = false, stateful = true)
public final class HashedKeys extends GenericUDF {
  /** So many keys are unlikely to leave a partition out. */
  static final int MOST_KEYS = 100_000;

  private final transient Set<Long> noted = new HashSet<>();
  private transient ObjectInspector[] types = {};
  private transient @Nullable KeyDigest digest;

  static ExprNodeDesc noting(List<ExprNodeDesc> key, File file) {
    List<ExprNodeDesc> arguments = new ArrayList<>(key);
    arguments.add(new ExprNodeConstantDesc(file.toString()));
    return new ExprNodeGenericFuncDesc(
        TypeInfoFactory.booleanTypeInfo, new HashedKeys(), arguments);
  }

  /** Only after the local task has succeeded. */
  static Optional<Set<Long>> read(File file) throws IOException {
    if (!file.exists()) {
      // The input had no rows, unless the folder is gone in which the hash table should be too.
      return file.getParentFile().exists() ? Optional.of(Collections.emptySet()) : Optional.empty();
    }
    LongBuffer digests = ByteBuffer.wrap(Files.readAllBytes(file.toPath())).asLongBuffer();
    return digests.limit() >= MOST_KEYS
        ? Optional.empty()
        : Optional.of(IntStream.range(0, digests.limit()).mapToObj(digests::get).collect(toSet()));
  }

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) {
    types = arguments;
    digest = new KeyDigest(arguments, arguments.length - 1);

    return PrimitiveObjectInspectorFactory.javaBooleanObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    if (noted.size() < MOST_KEYS) {
      Object[] key = new Object[arguments.length - 1];
      for (int column = 0; column < key.length; column++) {
        key[column] = arguments[column].get();
      }
      long found = requireNonNull(digest).of(key);
      try {
        // At once, as nothing closes a function in a local task.
        if (noted.add(found)) {
          append(ByteBuffer.allocate(Long.BYTES).putLong(found).array());
        }
      } catch (IOException e) {
        throw new HiveException(e);
      }
    }
    return true;
  }

  private void append(byte[] bytes) throws IOException {
    Files.createDirectories(file().getParentFile().toPath());
    Files.write(file().toPath(), bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  private File file() {
    return new File(
        ((ConstantObjectInspector) types[types.length - 1]).getWritableConstantValue().toString());
  }

  @Override
  public String getDisplayString(String[] arguments) {
    return getStandardDisplayString(
        "joinpilot_note_keys", Arrays.copyOf(arguments, arguments.length - 1));
  }
}
