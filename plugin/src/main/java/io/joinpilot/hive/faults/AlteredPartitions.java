package io.joinpilot.hive.faults;

import io.joinpilot.hive.compat.HiveApi;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;

/**
 * An ALTER TABLE without CASCADE leaves partitions with their old columns, which only some readers
 * go by.
 */
final class AlteredPartitions {
  private static final List<String> COLUMNS =
      Arrays.asList("columns", "columns.types", "columns.comments", "column.name.delimiter");
  private static final List<String> AVRO_SCHEMA =
      Arrays.asList("avro.schema.literal", "avro.schema.url");

  private AlteredPartitions() {}

  /**
   * Parquet's readers give rows of the table's columns. Every one but the vectorized reader then
   * takes them for rows of the partition's.
   */
  static void readParquetWithTheTablesColumns(SteeredPlan plan) {
    plan.readRowByRow().forEach(partitions -> takeFromTable(partitions, "Parquet", COLUMNS));
  }

  /** The local task does so. A mapper drops the fields that the partition's own schema lacks. */
  static void readAvroWithTheTablesSchema(SteeredPlan plan) {
    plan.jobs.forEach(
        job -> takeFromTable(HiveApi.partitionDescs(job).values(), "Avro", AVRO_SCHEMA));
  }

  private static void takeFromTable(
      Collection<PartitionDesc> partitions, String format, List<String> keys) {
    for (PartitionDesc partition : partitions) {
      if (partition.getTableDesc() != null
          && partition.getInputFileFormatClassName().contains(format)) {
        Properties ofTable = new Properties();
        ofTable.putAll(partition.getTableDesc().getProperties());
        ofTable.keySet().retainAll(keys);
        Properties own = new Properties();
        own.putAll(partition.getProperties());
        own.keySet().removeAll(keys);
        own.putAll(ofTable);
        if (!ofTable.isEmpty() && !own.equals(partition.getProperties())) {
          partition.setProperties(own);
        }
      }
    }
  }
}
