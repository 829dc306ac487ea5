package io.joinpilot.hive.faults;

import io.joinpilot.hive.compat.HiveApi;
import java.util.Arrays;
import java.util.Properties;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;

/**
 * Parquet's readers give rows of the table's columns. Every one but the vectorized reader then
 * takes them for rows of the partition's, which an ALTER TABLE without CASCADE leaves as they were.
 */
final class ParquetPartitions {
  private ParquetPartitions() {}

  static void readWithTheTablesColumns(SteeredPlan plan) {
    plan.jobs.stream()
        .filter(job -> !job.getVectorMode())
        .forEach(job -> HiveApi.partitionDescs(job).values().forEach(ParquetPartitions::update));
    plan.localReads()
        .forEach(fetch -> HiveApi.partitionDescs(fetch).forEach(ParquetPartitions::update));
  }

  private static void update(PartitionDesc partition) {
    if (partition.getTableDesc() == null
        || !partition.getInputFileFormatClassName().contains("Parquet")) {
      return;
    }
    Properties ofTable = partition.getTableDesc().getProperties();
    Properties own = new Properties();
    own.putAll(partition.getProperties());
    for (String key :
        Arrays.asList("columns", "columns.types", "columns.comments", "column.name.delimiter")) {
      if (ofTable.containsKey(key)) {
        own.setProperty(key, ofTable.getProperty(key));
      }
    }
    if (!own.equals(partition.getProperties())) {
      partition.setProperties(own);
    }
  }
}
