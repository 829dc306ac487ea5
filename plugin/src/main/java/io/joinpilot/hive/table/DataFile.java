package io.joinpilot.hive.table;

import io.joinpilot.cache.Recent;
import io.joinpilot.estimate.Rows;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.lookup.Deadline;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A file of a table, with the format of its own partition. */
final class DataFile {
  private static final Logger LOG = LoggerFactory.getLogger(DataFile.class);
  private static final Recent<List<Object>, FileContents> OPENED =
      new Recent<>(2_000, Long.MAX_VALUE);

  private static final Pattern AFFIXES =
      Pattern.compile("^(mapred|hive)|(container)?(inputformat|storagehandler)$");

  // For a file that we cannot look into.
  private static final double USUAL_EXPANSION = 3;
  private static final double USUAL_FIELD_BYTES = 12;

  final FileStatus status;
  final PartitionStats partition;
  final String format;
  private final Table table;
  private final FileSystem files;

  DataFile(
      FileSystem files, FileStatus status, PartitionStats partition, Table table, String format) {
    this.files = files;
    this.status = status;
    this.partition = partition;
    this.table = table;
    this.format = format;
  }

  static String formatOf(PartitionStats partition, Table table) {
    // Lines are not rows there.
    boolean lines = !table.getParameters().containsKey(ReaderSettings.RECORD_DELIMITER);
    return lines ? formatOf(partition.storage.getInputFormat()) : "sequencefile";
  }

  /** {@code orc} for OrcInputFormat, and likewise for a storage handler. */
  static String formatOf(@Nullable String className) {
    String name = String.valueOf(className);
    String format = name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    return AFFIXES.matcher(format).replaceAll("");
  }

  long length() {
    return status.getLen();
  }

  /** One version of the file as one user reads it: another may not be allowed to. */
  List<Object> key(Object... question) throws IOException {
    return Arrays.asList(
        UserGroupInformation.getCurrentUser().getUserName(),
        status.getPath(),
        status.getLen(),
        status.getModificationTime(),
        format,
        partition.storage.getSerdeInfo(),
        delimiter(),
        columns(),
        Arrays.asList(question));
  }

  MeteredFile metered(long mostBytes, Deadline deadline) {
    return new MeteredFile(files, status, mostBytes, deadline);
  }

  FileContents contents(Configuration conf, Deadline deadline) throws IOException {
    List<Object> key = key();
    Optional<FileContents> known = OPENED.get(key);
    if (known.isPresent()) {
      return known.get();
    }
    try {
      FileContents contents = ReadLimits.footer(length(), deadline, () -> open(conf, deadline));
      OPENED.put(key, contents);
      return contents;
    } catch (Exception e) {
      deadline.check();
      // A file that streaming ingest is still writing has no footer.
      LOG.debug("JoinPilot cannot look into {}", status.getPath(), e);
      return guess();
    }
  }

  private FileContents open(Configuration conf, Deadline deadline) throws IOException {
    MeteredFile file = metered(ReadLimits.MOST_HELD_BYTES, deadline);
    switch (format) {
      case "orc":
        return OrcFooter.read(conf, file, columns());
      case "parquet":
        return ParquetFooter.read(conf, file);
      case "text":
        return TextSample.read(conf, metered(Long.MAX_VALUE, deadline), columns(), delimiter());
      case "avro":
      case "rcfile":
      case "sequencefile":
        return guess();
      default:
        // Such a file may only point at the data, as a symlink table's does.
        return FileContents.guessed(Rows.UNKNOWN, USUAL_FIELD_BYTES);
    }
  }

  private FileContents guess() {
    double row = USUAL_FIELD_BYTES * Math.max(1, columns().size());
    return FileContents.guessed(USUAL_EXPANSION * (double) length() / row, USUAL_FIELD_BYTES);
  }

  private String delimiter() {
    return TextSample.delimiter(partition.storage.getSerdeInfo(), table.getParameters());
  }

  private List<String> columns() {
    List<String> names = new ArrayList<>();
    Operators.copy(table.getSd().getCols()).forEach(column -> names.add(column.getName()));
    return names;
  }
}
