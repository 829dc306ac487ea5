package io.joinpilot.hive.faults;

import static java.util.stream.Collectors.toSet;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.table.TableRead;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;

/**
 * Tez writes a subfolder for each branch of a union. In Hive 3.1 the local task reads those of an
 * ORC table, and combined splits pass over them.
 */
final class OrcSubfolders {
  private static final String RECURSIVE = "mapreduce.input.fileinputformat.input.dir.recursive";

  private OrcSubfolders() {}

  static void readInMappersToo(SteeredPlan plan) {
    if (HiveFeatures.hasAntiJoins() || plan.settings.conf.getBoolean(RECURSIVE, false)) {
      return;
    }
    Set<String> tables =
        plan.scans.stream()
            .filter(scan -> mayHaveBeenHashed(scan, plan))
            .map(TableRead::name)
            .collect(toSet());
    // The setting costs nothing, but would also add the subfolders of other formats' tables.
    if (!tables.isEmpty() && readsOnlyOrc(plan)) {
      plan.settings.set(RECURSIVE, true);
    } else {
      Readers.combineNoSplits(
          plan,
          table -> tables.contains(String.valueOf(table.getTableName()).toLowerCase(Locale.ROOT)));
    }
  }

  private static boolean mayHaveBeenHashed(TableRead scan, SteeredPlan plan) {
    long limit =
        Math.max(
            plan.settings.conf.getLong(HiveKeys.SMALL_TABLE_SIZE, 0),
            plan.settings.conf.getLong(HiveKeys.UNCONDITIONAL_SIZE, 0));
    double bytes = scan.size(false).bytes;
    return scan.hasFilesOf("orc")
        && !AcidUtils.isTransactionalTable(scan.table)
        && (Double.isInfinite(bytes) || bytes <= (double) limit);
  }

  /** The files between two jobs belong to no table. */
  private static boolean readsOnlyOrc(SteeredPlan plan) {
    List<PartitionDesc> read = new ArrayList<>();
    plan.jobs.forEach(job -> read.addAll(HiveApi.partitionDescs(job).values()));
    return plan.scans.stream().allMatch(scan -> scan.format().equals("orc"))
        && read.stream()
            .filter(
                files ->
                    files.getTableDesc() != null && files.getTableDesc().getTableName() != null)
            .allMatch(files -> files.getInputFileFormatClassName().contains("Orc"));
  }
}
