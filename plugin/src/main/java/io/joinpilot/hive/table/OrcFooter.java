package io.joinpilot.hive.table;

import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.BinaryColumnStatistics;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.StringColumnStatistics;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;

/** Rows and column widths from an ORC file's footer. */
final class OrcFooter {
  /** What an element of a collection costs beside its own bytes. */
  static final double ELEMENT_BYTES = 24;

  private static final double NUMBER_BYTES = 12;

  private OrcFooter() {}

  static FileContents read(Configuration conf, MeteredFile file, List<String> columns)
      throws IOException {
    Reader reader = OrcFile.createReader(file, OrcFile.readerOptions(conf));
    try {
      return shape(reader, columns);
    } finally {
      close(reader);
    }
  }

  /** ORC 1.5 holds no stream open and has no close method. */
  static void close(Object reader) throws IOException {
    if (reader instanceof Closeable) {
      ((Closeable) reader).close();
    }
  }

  /** The position of the table's row in a transactional file's record; -1 in any other file. */
  static int wrappedRow(TypeDescription record) {
    return record.getFieldNames().contains("originalTransaction")
        ? record.getFieldNames().indexOf("row")
        : -1;
  }

  private static FileContents shape(Reader reader, List<String> columns) {
    double rows = (double) reader.getNumberOfRows();
    ColumnStatistics[] statistics = reader.getStatistics();
    TypeDescription row = reader.getSchema();
    row = wrappedRow(row) < 0 ? row : row.getChildren().get(wrappedRow(row));
    Map<String, Double> widths = new HashMap<>();
    for (int i = 0; rows > 0 && i < row.getChildren().size(); i++) {
      TypeDescription field = row.getChildren().get(i);
      double bytes = 0;
      for (int id = field.getId(); id <= field.getMaximumId(); id++) {
        double elements = id == field.getId() ? 0 : (double) statistics[id].getNumberOfValues();
        bytes += elements * ELEMENT_BYTES + valueBytes(statistics[id]);
      }
      widths.put(row.getFieldNames().get(i).toLowerCase(Locale.ROOT), bytes / rows);
      // Hive falls back on position for a column that was renamed, or written as _col0.
      if (i < columns.size()) {
        widths.putIfAbsent(columns.get(i), bytes / rows);
      }
    }
    return FileContents.counted(rows, widths, 0, true);
  }

  /** The text of these columns in the largest stripe. A reader decodes its dictionaries whole. */
  static double stripeBytes(Reader reader, boolean[] included) {
    double bytes = 0;
    ColumnStatistics[] statistics = reader.getStatistics();
    for (int id = 0; id < included.length; id++) {
      boolean text =
          statistics[id] instanceof StringColumnStatistics
              || statistics[id] instanceof BinaryColumnStatistics;
      bytes += included[id] && text ? valueBytes(statistics[id]) : 0;
    }
    long rows =
        reader.getStripes().stream().mapToLong(StripeInformation::getNumberOfRows).max().orElse(0);
    return bytes * (double) rows / (double) Math.max(1, reader.getNumberOfRows());
  }

  /** A number counts as the text that it becomes if its column is altered to a string. */
  private static double valueBytes(ColumnStatistics statistics) {
    if (statistics instanceof StringColumnStatistics) {
      return (double) ((StringColumnStatistics) statistics).getSum();
    }
    return statistics instanceof BinaryColumnStatistics
        ? (double) ((BinaryColumnStatistics) statistics).getSum()
        : NUMBER_BYTES * (double) statistics.getNumberOfValues();
  }
}
