package io.joinpilot.hive.mr;

import static java.util.Objects.requireNonNull;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.read.StageIds;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.Utilities;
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
public final class ScanJob {
  private ScanJob() {}

  /**
   * The join must still be the reducer of its job. The scan runs before {@code next}, which is that
   * job or one that it waits for. Nothing changes if the input is an earlier job's rows already.
   */
  public static void add(MapRedTask join, int position, Task<?> next, PhysicalContext physical)
      throws SemanticException, IOException {
    Operator<?> shuffle =
        Operators.parents(join.getWork().getReduceWork().getReducer()).get(position);
    Operator<?> last = Operators.parents(shuffle).get(0);
    MapWork from = join.getWork().getMapWork();
    String alias = GenMapRedUtils.findAliases(from, shuffle).iterator().next();
    if (!MapReducePlan.scansTable(requireNonNull(HiveApi.aliasToWork(from).get(alias)))) {
      return;
    }
    Path rows = physical.getContext().getMRTmpPath();
    TableDesc format =
        PlanUtils.getIntermediateFileTableDesc(
            PlanUtils.getFieldSchemasFromRowSchema(last.getSchema(), "column"));

    MapredWork work = GenMapRedUtils.getMapRedWorkFromConf(physical.getConf());
    move(alias, from, work.getMapWork());
    // Hive then converts a join that is left to it by the same size as before.
    physical
        .getContext()
        .addCS(
            rows.toString(),
            Utilities.getInputSummary(physical.getContext(), work.getMapWork(), null));
    TableScanOperator reader =
        GenMapRedUtils.createTemporaryFile(last, shuffle, rows, format, physical.getParseContext());
    GenMapRedUtils.setTaskPlan(rows, alias, reader, from, /* local= */ false, format);

    MapRedTask scan = new MapRedTask();
    scan.setId(StageIds.name(StageIds.take()));
    scan.setWork(work);
    scan.setLocalMode(join.isLocalMode());
    // It waits for all that the next job waited for, which may write its table.
    for (Task<?> earlier : Operators.<Task<?>>copy(next.getParentTasks())) {
      earlier.addDependentTask(scan);
      earlier.removeDependentTask(next);
    }
    physical.getRootTasks().replaceAll(root -> root.equals(next) ? scan : root);
    scan.addDependentTask(next);
  }

  private static void move(String alias, MapWork from, MapWork to) {
    HiveApi.aliasToWork(to).put(alias, HiveApi.aliasToWork(from).remove(alias));
    PartitionDesc table = HiveApi.aliasToPartition(from).remove(alias);
    if (table != null) {
      HiveApi.aliasToPartition(to).put(alias, table);
    }
    Map<Path, PartitionDesc> partitions = HiveApi.partitionDescs(from);
    for (Path path : new ArrayList<>(HiveApi.pathToAliases(from).keySet())) {
      if (requireNonNull(HiveApi.pathToAliases(from).get(path)).contains(alias)) {
        to.addPathToAlias(path, alias);
        // The vectorizer passes over a description that it has seen in another job.
        to.addPathToPartitionInfo(path, requireNonNull(partitions.get(path)).clone());
        stopReading(from, path, alias);
      }
    }
  }

  /** Other aliases of the job may go on reading the path. */
  public static void stopReading(MapWork job, Path path, String alias) {
    List<String> readers = requireNonNull(HiveApi.pathToAliases(job).get(path));
    readers.remove(alias);
    if (readers.isEmpty()) {
      job.removePathToAlias(path);
      job.removePathToPartitionInfo(path);
    }
  }
}
