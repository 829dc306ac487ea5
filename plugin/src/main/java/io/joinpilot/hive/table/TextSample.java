package io.joinpilot.hive.table;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.serde2.lazy.LazyUtils;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;

/** Rows and column widths from the start of a text file, compressed or not. */
final class TextSample {
  private static final int PLAIN_BYTES = 1 << 20;

  /** More, because a decompressor reads ahead, and that hides how much of the file it used. */
  private static final int DECOMPRESSED_BYTES = 16 << 20;

  private final double[] fieldBytes;
  private final int delimiter;
  private long bytes;
  private long lines;
  private int field;

  private TextSample(int columns, String delimiter) {
    this.fieldBytes = new double[columns];
    this.delimiter = delimiter.isEmpty() ? Integer.MIN_VALUE : (byte) delimiter.charAt(0);
  }

  /** Empty unless the table's rows are plainly delimited. */
  static String delimiter(SerDeInfo serde, Map<String, String> ofTable) {
    Map<String, String> options =
        new HashMap<>(serde.isSetParameters() ? serde.getParameters() : ofTable);
    options.putAll(ofTable);
    if (!String.valueOf(serde.getSerializationLib()).endsWith(".LazySimpleSerDe")
        || options.containsKey("escape.delim")) {
      return "";
    }
    String setting = options.get("field.delim");
    String fallback = options.get("serialization.format");
    return String.valueOf((char) LazyUtils.getByte(setting == null ? fallback : setting, (byte) 1));
  }

  static FileContents read(
      Configuration conf, MeteredFile file, List<String> columns, String delimiter)
      throws IOException {
    CompressionCodec codec = new CompressionCodecFactory(conf).getCodec(file);
    TextSample sample = new TextSample(columns.size(), delimiter);
    try (FSDataInputStream raw = file.open();
        InputStream text = codec == null ? raw : codec.createInputStream(raw)) {
      boolean whole = sample.count(text, codec == null ? PLAIN_BYTES : DECOMPRESSED_BYTES);
      Map<String, Double> widths = sample.widths(columns);
      double line = (double) sample.bytes / (double) Math.max(1, sample.lines);
      if (whole) {
        return FileContents.counted((double) sample.lines, widths, line, true);
      }
      double read = (double) (codec == null ? sample.bytes : raw.getPos());
      double rows = (double) Math.max(1, sample.lines) * (double) file.length() / read;
      // All read ahead and yet not all decompressed: there is no telling how much follows.
      return codec != null && raw.getPos() >= file.length()
          ? FileContents.guessed(2 * rows, line)
          : FileContents.sampled(rows, widths, line);
    }
  }

  /** Returns whether the text ended within the limit. */
  private boolean count(InputStream text, int limit) throws IOException {
    byte[] buffer = new byte[1 << 16];
    byte last = '\n';
    while (bytes <= limit) {
      int length = text.read(buffer);
      if (length < 0) {
        lines += last == '\n' || last == '\r' ? 0 : 1;
        return true;
      }
      for (int i = 0; i < length; i++) {
        take(buffer[i], last);
        last = buffer[i];
      }
      bytes += length;
    }
    return false;
  }

  private void take(byte next, byte last) {
    if (next == '\n' || next == '\r') {
      lines += next == '\n' && last == '\r' ? 0 : 1;
      field = 0;
    } else if (next == delimiter && field < fieldBytes.length - 1) {
      // A table may give its last column the rest of the line.
      field++;
    } else if (field < fieldBytes.length) {
      fieldBytes[field]++;
    }
  }

  private Map<String, Double> widths(List<String> columns) {
    double rows = (double) Math.max(1, lines);
    Map<String, Double> widths = new HashMap<>();
    for (int i = 0; delimiter != Integer.MIN_VALUE && i < columns.size(); i++) {
      widths.put(columns.get(i), fieldBytes[i] / rows);
    }
    return widths;
  }
}
