package io.joinpilot.hive.faults;

import io.joinpilot.hive.compat.HiveApi;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.io.orc.OrcSerde;
import org.apache.hadoop.hive.ql.plan.FetchWork;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde.serdeConstants;

/**
 * Every reader but the vectorized one takes an ORC partition's rows to be of its table's format,
 * and fails if they are not. It does convert every other partition's rows to an ORC table's.
 */
final class OrcPartitions {
  private static final String ORC = OrcSerde.class.getName();

  private OrcPartitions() {}

  static void readAsInAnOrcTable(SteeredPlan plan) {
    plan.readRowByRow().forEach(OrcPartitions::readAsInAnOrcTable);
    for (FetchWork fetch : plan.localReads()) {
      List<PartitionDesc> partitions = HiveApi.partitionDescs(fetch);
      if (partitions.stream().anyMatch(OrcPartitions::isOrc)) {
        fetch.setTblDesc(partitions.get(0).getTableDesc());
      }
    }
  }

  private static void readAsInAnOrcTable(Collection<PartitionDesc> partitions) {
    Map<String, TableDesc> asOrc = new HashMap<>();
    for (PartitionDesc partition : partitions) {
      TableDesc table = partition.getTableDesc();
      if (table != null && isOrc(partition) && !ORC.equals(table.getSerdeClassName())) {
        asOrc.computeIfAbsent(table.getTableName(), name -> asOrc(table));
      }
    }
    for (PartitionDesc partition : partitions) {
      TableDesc table = partition.getTableDesc();
      TableDesc replacement = table == null ? null : asOrc.get(table.getTableName());
      if (replacement != null) {
        partition.setTableDesc(replacement);
      }
    }
  }

  private static boolean isOrc(PartitionDesc partition) {
    return ORC.equals(partition.getProperties().getProperty(serdeConstants.SERIALIZATION_LIB));
  }

  private static TableDesc asOrc(TableDesc table) {
    TableDesc copy = (TableDesc) table.clone();
    copy.getProperties().setProperty(serdeConstants.SERIALIZATION_LIB, ORC);
    return copy;
  }
}
