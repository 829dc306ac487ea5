package io.joinpilot.rewrite.filter;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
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
  static final long MOST_BYTES = 256 << 20;

  private static final int LONGEST_RECORD = 1 << 20;

  // In a sequence file, this stands in place of a record's length before each mark.
  private static final int SYNC_ESCAPE = -1;
  private static final int SYNC_BYTES = 16;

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
    if (Arrays.stream(files).mapToLong(FileStatus::getLen).sum() > MOST_BYTES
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
    ByteArrayRef record = new ByteArrayRef();
    for (FileStatus file : files) {
      boolean whole =
          forEachValue(
              file,
              conf,
              (bytes, start, length) -> {
                record.setData(bytes);
                row.init(record, start, length);
                for (KeyForms.Reader reader : readers) {
                  reader.digest(row).ifPresent(digests::add);
                }
                return digests.size() < HashedKeys.MOST_KEYS;
              });
      if (!whole) {
        return Optional.empty();
      }
    }
    return Optional.of(digests);
  }

  private interface Values {
    /** Returns whether to go on. */
    boolean accept(byte[] bytes, int start, int length) throws HiveException;
  }

  /**
   * Returns whether it got to the end. Hadoop's own reader would allocate a record of any length.
   */
  private static boolean forEachValue(FileStatus file, Configuration conf, Values values)
      throws IOException, HiveException {
    long position;
    try (SequenceFile.Reader header =
        new SequenceFile.Reader(conf, SequenceFile.Reader.file(file.getPath()))) {
      if (header.isCompressed() || !header.getValueClass().equals(BytesWritable.class)) {
        return false;
      }
      position = header.getPosition();
    }
    try (FSDataInputStream raw = file.getPath().getFileSystem(conf).open(file.getPath())) {
      raw.seek(position);
      DataInputStream in = new DataInputStream(new BufferedInputStream(raw));
      byte[] bytes = new byte[LONGEST_RECORD];
      while (position < file.getLen()) {
        int length = in.readInt();
        if (length == SYNC_ESCAPE) {
          in.readFully(bytes, 0, SYNC_BYTES);
          position += Integer.BYTES + SYNC_BYTES;
          continue;
        } else if (length > LONGEST_RECORD || Thread.currentThread().isInterrupted()) {
          return false;
        }
        // After the key comes the value's own length.
        int start = in.readInt() + Integer.BYTES;
        in.readFully(bytes, 0, length);
        position += 2L * Integer.BYTES + length;
        if (!values.accept(bytes, start, length - start)) {
          return false;
        }
      }
    }
    return true;
  }
}
