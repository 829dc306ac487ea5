package io.joinpilot.rewrite.filter;

import io.joinpilot.hive.compat.TaskHeap;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.FileUtils;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.lazy.ByteArrayRef;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinaryFactory;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinaryObject;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinaryUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.SequenceFile;

/** The keys of the rows that an earlier job has written for a join. */
final class WrittenKeys implements PartitionStep.Keys {
  private static final long MOST_BYTES = 64 << 20;

  /** One record is held at a time, and may be as long as its file. */
  private static final int SHARES_OF_THE_HEAP = 16;

  private final Path folder;
  private final TableDesc format;
  private final KeyForms keys;

  WrittenKeys(Path folder, TableDesc format, KeyForms keys) {
    this.folder = folder;
    this.format = format;
    this.keys = keys;
  }

  @Override
  public Optional<Set<Long>> read(Configuration conf) throws IOException, HiveException {
    FileStatus[] files =
        folder.getFileSystem(conf).listStatus(folder, FileUtils.HIDDEN_FILES_PATH_FILTER);
    if (Arrays.stream(files).mapToLong(FileStatus::getLen).sum()
            > Math.min(MOST_BYTES, TaskHeap.serversAllowance() / SHARES_OF_THE_HEAP)
        || !LazyBinarySerDe.class.getName().equals(format.getSerdeClassName())) {
      return Optional.empty();
    }
    TypeInfo type =
        TypeInfoFactory.getStructTypeInfo(
            Arrays.asList(format.getProperties().getProperty("columns").split(",", -1)),
            TypeInfoUtils.getTypeInfosFromTypeString(
                format.getProperties().getProperty("columns.types")));
    ObjectInspector inspector = LazyBinaryUtils.getLazyBinaryObjectInspectorFromTypeInfo(type);
    LazyBinaryObject<?> row = LazyBinaryFactory.createLazyBinaryObject(inspector);
    List<KeyForms.Reader> readers = keys.readers(inspector);
    Set<Long> digests = new HashSet<>();
    BytesWritable unused = new BytesWritable();
    BytesWritable record = new BytesWritable();
    ByteArrayRef bytes = new ByteArrayRef();
    for (FileStatus file : files) {
      try (SequenceFile.Reader records =
          new SequenceFile.Reader(conf, SequenceFile.Reader.file(file.getPath()))) {
        while (records.next(unused, record)) {
          bytes.setData(record.getBytes());
          row.init(bytes, 0, record.getLength());
          for (KeyForms.Reader reader : readers) {
            reader.digest(row).ifPresent(digests::add);
          }
          if (digests.size() >= HashedKeys.MOST_KEYS) {
            return Optional.empty();
          }
        }
      }
    }
    return Optional.of(digests);
  }
}
