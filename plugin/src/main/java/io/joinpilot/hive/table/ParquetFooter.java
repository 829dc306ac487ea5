package io.joinpilot.hive.table;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.DictionaryPageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Rows from a Parquet file's footer, and column widths from its first row group. */
final class ParquetFooter {
  /** Of a column whose dictionary is read without knowing its size. */
  private static final int MOST_EXPANSION = 16;

  private ParquetFooter() {}

  /** What a reader holds of these columns in the largest row group. */
  static long rowGroupBytes(Configuration conf, MeteredFile file, List<String> columns)
      throws IOException {
    try (ParquetFileReader reader = ParquetFileReader.open(HadoopInputFile.fromPath(file, conf))) {
      return reader.getRowGroups().stream()
          .mapToLong(
              group ->
                  group.getColumns().stream()
                      .filter(
                          chunk ->
                              columns.contains(
                                  chunk.getPath().toArray()[0].toLowerCase(Locale.ROOT)))
                      .mapToLong(ColumnChunkMetaData::getTotalUncompressedSize)
                      .sum())
          .max()
          .orElse(0);
    }
  }

  static FileContents read(Configuration conf, MeteredFile file) throws IOException {
    try (ParquetFileReader reader = ParquetFileReader.open(HadoopInputFile.fromPath(file, conf))) {
      Map<String, Double> widths = new HashMap<>();
      List<BlockMetaData> groups = reader.getRowGroups();
      if (!groups.isEmpty() && groups.get(0).getRowCount() > 0) {
        double rows = (double) groups.get(0).getRowCount();
        DictionaryPageReadStore dictionaries = reader.getNextDictionaryReader();
        for (ColumnChunkMetaData chunk : groups.get(0).getColumns()) {
          String[] path = chunk.getPath().toArray();
          ColumnDescriptor column = reader.getFileMetaData().getSchema().getColumnDescription(path);
          double elementBytes = path.length > 1 ? OrcFooter.ELEMENT_BYTES : 0;
          double values = (double) chunk.getValueCount();
          long dictionaryBytes = chunk.getFirstDataPageOffset() - chunk.getStartingPos();
          boolean fits =
              chunk.getTotalUncompressedSize() <= ReadLimits.MOST_HELD_BYTES
                  || (dictionaryBytes > 0
                      && chunk.getTotalUncompressedSize() <= MOST_EXPANSION * chunk.getTotalSize()
                      && dictionaryBytes <= ReadLimits.MOST_HELD_BYTES / MOST_EXPANSION);
          double decoded = fits ? values * dictionaryEntry(dictionaries, column) : 0;
          double bytes =
              values * elementBytes + Math.max(decoded, (double) chunk.getTotalUncompressedSize());
          widths.merge(path[0].toLowerCase(Locale.ROOT), bytes / rows, Double::sum);
        }
      }
      return FileContents.counted((double) reader.getRecordCount(), widths, 0, false);
    }
  }

  /** The footer counts a repeated string once, and a hash table holds it in every row. */
  private static double dictionaryEntry(
      DictionaryPageReadStore dictionaries, ColumnDescriptor column) {
    if (column.getPrimitiveType().getPrimitiveTypeName() != PrimitiveTypeName.BINARY) {
      return 0;
    }
    DictionaryPage page = dictionaries.readDictionaryPage(column);
    return page == null || page.getDictionarySize() == 0
        ? 0
        : (double) page.getUncompressedSize() / page.getDictionarySize();
  }
}
