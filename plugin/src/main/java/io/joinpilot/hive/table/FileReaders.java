package io.joinpilot.hive.table;

import io.joinpilot.cache.Recent;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.metadata.Table;

/** Opens a table's files as their format allows, each version of a file once. */
final class FileReaders {
  private static final Recent<List<Object>, FileContents> OPENED =
      new Recent<>(2_000, Long.MAX_VALUE);

  /** For a format that we cannot look into: how much it may have been compressed. */
  private static final double EXPANSION = 20;

  private static final double NARROWEST_FIELD = 2;

  private final Configuration conf;
  private final String format;
  private final List<String> columns;
  private final String delimiter;

  FileReaders(Configuration conf, Table table, String format) {
    this.conf = conf;
    this.format = format;
    this.columns =
        table.getTTable().getSd().getCols().stream()
            .map(FieldSchema::getName)
            .collect(Collectors.toList());
    this.delimiter = TextSample.delimiter(table);
  }

  FileContents of(FileStatus file) throws IOException {
    List<Object> key =
        Arrays.asList(
            file.getPath(), file.getLen(), file.getModificationTime(), format, columns, delimiter);
    Optional<FileContents> known = OPENED.get(key);
    FileContents shape = known.isPresent() ? known.get() : open(file);
    OPENED.put(key, shape);
    return shape;
  }

  private FileContents open(FileStatus file) throws IOException {
    switch (format) {
      case "orc":
        return OrcFooter.read(conf, file, columns);
      case "parquet":
        return ParquetFooter.read(conf, file);
      case "text":
        return TextSample.read(conf, file, columns, delimiter);
      case "avro":
      case "rcfile":
      case "sequencefile":
        // Many narrow rows take more heap than a few wide ones of the same bytes.
        double row = NARROWEST_FIELD * Math.max(1, columns.size());
        return new FileContents(
            EXPANSION * (double) file.getLen() / row, Collections.emptyMap(), row);
      default:
        // Such a file may only point at the data, as a symlink table's does.
        return new FileContents(
            Double.POSITIVE_INFINITY, Collections.emptyMap(), Double.POSITIVE_INFINITY);
    }
  }
}
