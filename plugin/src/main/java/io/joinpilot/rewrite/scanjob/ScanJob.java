package io.joinpilot.rewrite.scanjob;

import static java.util.Objects.requireNonNull;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.read.StageIds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.mr.MapRedTask;
import org.apache.hadoop.hive.ql.optimizer.GenMapRedUtils;
import org.apache.hadoop.hive.ql.optimizer.physical.PhysicalContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MapredWork;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.PlanUtils;
import org.apache.hadoop.hive.ql.plan.TableDesc;

/**
 * Moves the scan of one input of a join into a job of its own. Mappers then filter the table, side
 * by side and vectorized, and the local task hashes only the rows that they leave.
 */
final class ScanJob {
  private ScanJob() {}

  /** The join must still be the reducer of its job. */
  static void addBefore(MapRedTask join, int position, PhysicalContext physical)
      throws SemanticException {
    Operator<?> shuffle =
        Operators.parents(join.getWork().getReduceWork().getReducer()).get(position);
    Operator<?> last = Operators.parents(shuffle).get(0);
    MapWork from = join.getWork().getMapWork();
    String alias = GenMapRedUtils.findAliases(from, shuffle).iterator().next();
    Path rows = physical.getContext().getMRTmpPath();
    TableDesc format =
        PlanUtils.getIntermediateFileTableDesc(
            PlanUtils.getFieldSchemasFromRowSchema(last.getSchema(), "column"));

    MapredWork work = GenMapRedUtils.getMapRedWorkFromConf(physical.getConf());
    move(alias, from, work.getMapWork());
    TableScanOperator reader =
        GenMapRedUtils.createTemporaryFile(last, shuffle, rows, format, physical.getParseContext());
    GenMapRedUtils.setTaskPlan(rows, alias, reader, from, /* local= */ false, format);

    MapRedTask scan = new MapRedTask();
    scan.setId(StageIds.name(StageIds.take()));
    scan.setWork(work);
    scan.setLocalMode(join.isLocalMode());
    // It waits for all that the join waited for, which may write its table.
    for (Task<?> earlier : Operators.<Task<?>>copy(join.getParentTasks())) {
      earlier.addDependentTask(scan);
      earlier.removeDependentTask(join);
    }
    physical.getRootTasks().replaceAll(root -> root.equals(join) ? scan : root);
    scan.addDependentTask(join);
  }

  private static void move(String alias, MapWork from, MapWork to) {
    HiveApi.aliasToWork(to).put(alias, HiveApi.aliasToWork(from).remove(alias));
    PartitionDesc table = HiveApi.aliasToPartition(from).remove(alias);
    if (table != null) {
      HiveApi.aliasToPartition(to).put(alias, table);
    }
    Map<Path, PartitionDesc> partitions = HiveApi.partitionDescs(from);
    for (Path path : new ArrayList<>(HiveApi.pathToAliases(from).keySet())) {
      List<String> readers = HiveApi.pathToAliases(from).getOrDefault(path, new ArrayList<>());
      if (readers.remove(alias)) {
        to.addPathToAlias(path, alias);
        // The vectorizer passes over a description that it has seen in another job.
        to.addPathToPartitionInfo(path, requireNonNull(partitions.get(path)).clone());
        if (readers.isEmpty()) {
          from.removePathToAlias(path);
          from.removePathToPartitionInfo(path);
        }
      }
    }
  }
}
