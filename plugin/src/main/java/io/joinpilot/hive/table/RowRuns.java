package io.joinpilot.hive.table;

import static java.util.stream.Collectors.toList;

import io.joinpilot.lookup.Deadline;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.io.orc.OrcFile;
import org.apache.hadoop.hive.ql.io.orc.Reader;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.serde2.Deserializer;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.orc.TypeDescription;

/**
 * Reads short runs of rows from one file, by Hive's own readers. It passes over a part that the
 * reader would need much memory for, and stops at its deadline.
 */
final class RowRuns {
  private static final int ROWS_PER_RUN = 256;

  /** A smaller part of a Parquet file is unlikely to have a row group of its own. */
  private static final long PARQUET_PART_BYTES = 64 << 20;

  /** These are entered only at the start of a block, so a run needs a part of some size. */
  private static final List<String> IN_BLOCKS = Arrays.asList("avro", "rcfile", "sequencefile");

  private static final long BLOCK_BYTES = 128 << 10;

  /** The most of such a file that one run reads, up to the end of a block. */
  private static final long RUN_BYTES = 8 << 20;

  /** Of the columns that are read, in one stripe or row group, once decoded. */
  private static final long MOST_COLUMN_BYTES = 96 << 20;

  /** Of one part of a file. */
  private static final long MOST_BYTES_READ = 256 << 20;

  /**
   * A first read may be slow for loading classes alone, and is not stopped until this much later.
   */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final DataFile file;
  private final TypedRow typed;
  private final Sink sink;
  private final Deadline deadline;
  private final Deadline lastRead;
  private int rowsPerRun = ROWS_PER_RUN;
  private boolean stoppedEarly;

  /** Takes each row, with the number of its run. */
  interface Sink {
    void take(int run, Object row) throws HiveException;
  }

  RowRuns(DataFile file, TypedRow typed, Sink sink, Deadline deadline) {
    this.file = file;
    this.typed = typed;
    this.sink = sink;
    this.deadline = deadline;
    this.lastRead = new Deadline(GRACE.plusNanos(deadline.nanosLeft()));
  }

  static boolean canRead(DataFile file, Table table) {
    return file.format.equals("orc")
        || ((file.format.matches("parquet|text") || IN_BLOCKS.contains(file.format))
            && file.partition.storage.getSerdeInfo().equals(table.getSd().getSerdeInfo()));
  }

  /** Whether some runs were missed, for time or for their size. */
  boolean stoppedEarly() {
    return stoppedEarly;
  }

  void readFirst(Table table, int rows, Configuration conf)
      throws IOException, HiveException, SerDeException {
    rowsPerRun = rows;
    readEvenly(table, 1, conf);
  }

  /** At even steps through the file. */
  void readEvenly(Table table, int runs, Configuration conf)
      throws IOException, HiveException, SerDeException {
    if (file.format.equals("orc")) {
      seekInOrc(runs, conf);
      return;
    }
    JobConf job = ReaderSettings.of(table, typed.names, conf);
    if (file.format.equals("parquet")
        && ParquetFooter.rowGroupBytes(job, metered(ReadLimits.MOST_HELD_BYTES), typed.names)
            > MOST_COLUMN_BYTES) {
      stoppedEarly = true;
      return;
    }
    Deserializer serde = table.getDeserializerFromMetaStore(false);
    typed.open(file, (StructObjectInspector) serde.getObjectInspector());
    InputFormat<?, ?> format = ReflectionUtils.newInstance(table.getInputFormatClass(), job);
    boolean compressed = new CompressionCodecFactory(conf).getCodec(file.status.getPath()) != null;
    boolean inBlocks = IN_BLOCKS.contains(file.format) && file.length() > runs * BLOCK_BYTES;
    boolean splits = runs == 1 || (!compressed && (file.format.equals("text") || inBlocks));
    int parts =
        splits
            ? runs
            : compressed ? 1 : (int) Math.min(runs, 1 + file.length() / PARQUET_PART_BYTES);
    // What cannot be entered in the middle is read through, passing over most of its rows.
    double step = splits ? 0 : Math.max(1, rows(format, job) / runs);
    for (int part : shuffled(parts)) {
      long start = file.length() * part / parts;
      long end =
          Math.min(
              file.length() * (part + 1) / parts,
              inBlocks && !compressed ? start + RUN_BYTES : Long.MAX_VALUE);
      try {
        if (end > start && hasTime()) {
          if (inBlocks && !compressed && end < file.length()) {
            requireBlockEnd(format, job, end);
          }
          readPart(format, split(start, end, MOST_BYTES_READ), job, serde, part * runs, step);
        }
      } catch (IOException overALimit) {
        stoppedEarly = true;
      }
    }
  }

  /**
   * A reader makes room for a whole block before it reads it, but searches for the next in a small
   * buffer.
   */
  private void requireBlockEnd(InputFormat<?, ?> format, JobConf job, long after)
      throws IOException {
    format
        .getRecordReader(
            split(after, file.length(), ReadLimits.MOST_HELD_BYTES), job, Reporter.NULL)
        .close();
  }

  private FileSplit split(long start, long end, long mostBytes) {
    return new FileSplit(metered(mostBytes), start, end - start, new String[0]);
  }

  private MeteredFile metered(long mostBytes) {
    return file.metered(mostBytes, lastRead);
  }

  /** A guess from the file's length could leave too few runs to tell a hot key by. */
  private <K, V> double rows(InputFormat<K, V> format, JobConf job) throws IOException {
    FileContents contents = file.contents(job, lastRead);
    if (!contents.guessed) {
      return contents.rows;
    }
    try (RecordReader<K, V> reader =
        format.getRecordReader(split(0, file.length(), MOST_BYTES_READ), job, Reporter.NULL)) {
      K key = reader.createKey();
      V value = reader.createValue();
      double rows = 0;
      while (hasTime() && reader.next(key, value)) {
        rows++;
      }
      return rows;
    }
  }

  /** A run begins every {@code step} rows. With a step of 0, the part has one run. */
  private <K, V> void readPart(
      InputFormat<K, V> format,
      FileSplit split,
      JobConf job,
      Deserializer serde,
      int firstRun,
      double step)
      throws IOException, HiveException, SerDeException {
    try (RecordReader<K, V> reader = format.getRecordReader(split, job, Reporter.NULL)) {
      K key = reader.createKey();
      V value = reader.createValue();
      for (long row = 0; (step > 0 || row < rowsPerRun) && reader.next(key, value); row++) {
        int run = step > 0 ? (int) ((double) row / step) : 0;
        if ((double) row - run * step < rowsPerRun) {
          sink.take(firstRun + run, typed.of(serde.deserialize((Writable) value)));
        }
        if ((row + 1) % ROWS_PER_RUN == 0 && !hasTime()) {
          break;
        }
      }
    }
  }

  private void seekInOrc(int runs, Configuration conf) throws IOException, HiveException {
    Reader reader = OrcFile.createReader(metered(MOST_BYTES_READ), OrcFile.readerOptions(conf));
    try {
      TypeDescription schema = reader.getSchema();
      StructObjectInspector whole = (StructObjectInspector) reader.getObjectInspector();
      // A transactional table wraps each row in the record of its transaction.
      int wrapped = OrcFooter.wrappedRow(schema);
      StructField inner = wrapped < 0 ? null : whole.getAllStructFieldRefs().get(wrapped);
      TypeDescription row = wrapped < 0 ? schema : schema.getChildren().get(wrapped);
      boolean[] included = new boolean[schema.getMaximumId() + 1];
      included[0] = true;
      included[row.getId()] = true;
      for (int position :
          typed.open(
              file,
              inner == null ? whole : (StructObjectInspector) inner.getFieldObjectInspector())) {
        TypeDescription field = row.getChildren().get(position);
        Arrays.fill(included, field.getId(), field.getMaximumId() + 1, true);
      }
      if (OrcFooter.stripeBytes(reader, included) > MOST_COLUMN_BYTES) {
        stoppedEarly = true;
      } else {
        readRuns(
            reader,
            included,
            runs,
            next -> inner == null ? next : whole.getStructFieldData(next, inner));
      }
    } finally {
      OrcFooter.close(reader);
    }
  }

  private void readRuns(Reader reader, boolean[] included, int runs, UnaryOperator<Object> unwrap)
      throws IOException, HiveException {
    org.apache.hadoop.hive.ql.io.orc.RecordReader rows = reader.rows(included);
    try {
      for (int run : shuffled(runs)) {
        long first = reader.getNumberOfRows() * run / runs;
        long length = Math.min(rowsPerRun, reader.getNumberOfRows() * (run + 1) / runs - first);
        if (length > 0 && hasTime()) {
          rows.seekToRow(first);
          for (int read = 0; read < length && rows.hasNext(); read++) {
            sink.take(run, typed.of(unwrap.apply(rows.next(null))));
          }
        }
      }
    } catch (IOException overALimit) {
      stoppedEarly = true;
    } finally {
      rows.close();
    }
  }

  private boolean hasTime() {
    stoppedEarly |= deadline.hasPassed();
    return !deadline.hasPassed();
  }

  private static List<Integer> shuffled(int count) {
    List<Integer> order = IntStream.range(0, count).boxed().collect(toList());
    Collections.shuffle(order, new Random(0));
    return order;
  }
}
