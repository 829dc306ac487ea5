package io.joinpilot.rewrite.filter;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Splice;
import io.joinpilot.hive.compat.Works;
import io.joinpilot.hive.mr.MapReduceJoin;
import io.joinpilot.hive.mr.MapReducePlan;
import io.joinpilot.hive.mr.ScanJob;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.read.StageIds;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.ConditionalTask;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.mr.MapRedTask;
import org.apache.hadoop.hive.ql.optimizer.GenMapRedUtils;
import org.apache.hadoop.hive.ql.optimizer.physical.PhysicalContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.HashTableSinkDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MapredLocalWork;
import org.apache.hadoop.hive.ql.plan.MapredWork;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;

/** Puts the steps of one partition filter into a MapReduce plan. */
final class PartitionSteps {
  /** One after each local task that notes the keys, or one after the jobs that write them. */
  final List<PartitionStep> added = new ArrayList<>();

  private final PartitionFilter filter;
  private final MapRedTask join;
  private final PhysicalContext physical;
  private final Operator<?> shuffle;
  private final String sourceAlias;
  private final KeyForms partitionKeys;

  /** The target's scan and, once the plan is final, its copies in the branches of a conditional. */
  private final Set<Operator<?>> scans = new HashSet<>();

  /** The join must still be the reducer of its job. */
  PartitionSteps(PartitionFilter filter, MapRedTask join, JoinSite site, PhysicalContext physical) {
    this.filter = filter;
    this.join = join;
    this.physical = physical;
    shuffle = Operators.parents(join.getWork().getReduceWork().getReducer()).get(filter.source);
    sourceAlias = site.inputs().get(filter.source).alias();
    partitionKeys = new KeyForms(new ArrayList<>(filter.keys.values()), physical.getConf());
    scans.add(filter.scan);
  }

  /** Has the source written out, if it is not already, before the target is read. */
  void addAfterWriters() throws SemanticException, IOException {
    List<Task<?>> readers = jobsWith(physical.getRootTasks(), filter.scan::equals);
    if (readers.isEmpty()) {
      // A sort-merge join reads it, bucket by bucket.
      return;
    }
    Task<?> reader = readers.get(0);
    ScanJob.add(join, filter.source, reader, physical);
    MapWork work = join.getWork().getMapWork();
    Set<String> aliases = GenMapRedUtils.findAliases(work, shuffle);
    List<Path> folders =
        HiveApi.pathToAliases(work).entrySet().stream()
            .filter(path -> !Collections.disjoint(path.getValue(), aliases))
            .map(Map.Entry::getKey)
            .collect(toList());
    Predicate<Operator<?>> writes =
        operator ->
            operator.getConf() instanceof FileSinkDesc
                && folders.contains(((FileSinkDesc) operator.getConf()).getDirName());
    List<Task<?>> writers = jobsWith(physical.getRootTasks(), writes);
    if (folders.size() != 1
        || writers.isEmpty()
        || !Collections.disjoint(writers, Operators.tasks(Collections.singletonList(reader)))) {
      return;
    }
    // So that a record tells its length before it is read.
    writers.forEach(
        writer ->
            MapReduceJoin.operators(writer).stream()
                .filter(writes)
                .forEach(sink -> ((FileSinkDesc) sink.getConf()).setCompressed(false)));
    KeyForms keys =
        new KeyForms(
            filter.comparedOf(HiveApi.keyCols((ReduceSinkDesc) shuffle.getConf())),
            physical.getConf());
    TableDesc format =
        requireNonNull(HiveApi.partitionDescs(work).get(folders.get(0))).getTableDesc();
    add(new WrittenKeys(folders.get(0), format, keys), writers, reader);
    physical.getRootTasks().remove(reader);
  }

  /** {@code copies} are those of the join whose local tasks are to note the keys. */
  void finish(List<Operator<?>> copies, List<Task<?>> roots) {
    Operators.tasks(roots).stream()
        .filter(ConditionalTask.class::isInstance)
        .forEach(conditional -> noteCopies((ConditionalTask) conditional));
    for (Operator<?> copy : copies) {
      for (Task<?> job :
          Operators.isMapJoin(copy)
              ? jobsWith(roots, copy::equals)
              : Collections.<Task<?>>emptyList()) {
        if (MapReduceJoin.operators(job).stream().anyMatch(scans::contains)) {
          Operators.<Task<?>>copy(job.getParentTasks()).stream()
              .filter(task -> task.getWork() instanceof MapredLocalWork)
              .forEach(local -> addAfter(local, (MapJoinDesc) copy.getConf(), job));
        }
      }
    }
    if (!added.isEmpty()) {
      scans.forEach(this::markAsPruned);
    }
  }

  private void noteCopies(ConditionalTask conditional) {
    List<Map<String, Operator<?>>> branches =
        Stream.concat(
                conditional.getListTasks().stream(),
                conditional.getListTasks().stream().map(Works::job))
            .map(PartitionSteps::scansOf)
            .collect(toList());
    branches.stream()
        .flatMap(branch -> branch.entrySet().stream())
        .filter(scan -> filter.scan.equals(scan.getValue()))
        .forEach(
            original ->
                branches.stream()
                    .map(branch -> branch.get(original.getKey()))
                    .filter(Objects::nonNull)
                    .forEach(scans::add));
  }

  private static Map<String, Operator<?>> scansOf(Task<?> task) {
    if (task.getWork() instanceof MapredLocalWork) {
      return HiveApi.aliasToWork((MapredLocalWork) task.getWork());
    }
    return task.getWork() instanceof MapredWork
        ? HiveApi.aliasToWork(((MapredWork) task.getWork()).getMapWork())
        : Collections.emptyMap();
  }

  private void markAsPruned(Operator<?> scan) {
    TableScanDesc desc = (TableScanDesc) scan.getConf();
    Map<String, String> properties =
        desc.getOpProps() == null ? new HashMap<>() : new HashMap<>(desc.getOpProps());
    properties.merge(MapReducePlan.PRUNED, sourceAlias, (earlier, own) -> earlier + ", " + own);
    desc.setOpProps(properties);
  }

  private void addAfter(Task<?> localTask, MapJoinDesc mapJoin, Task<?> job) {
    for (Operator<?> sink :
        Operators.from(
            Operators.copy(HiveApi.aliasToWork((MapredLocalWork) localTask.getWork()).values()))) {
      if (sink.getConf() instanceof HashTableSinkDesc
          && ((HashTableSinkDesc) sink.getConf())
              .getDumpFilePrefix()
              .equals(mapJoin.getDumpFilePrefix())
          && mapJoin.getPosBigTable() == filter.target) {
        Operator<?> feeder = sink.getParentOperators().get(filter.source);
        List<ExprNodeDesc> keys =
            filter.comparedOf(
                requireNonNull(
                    ((HashTableSinkDesc) sink.getConf()).getKeys().get((byte) filter.source)));
        if (feeder != null
            && keys.stream()
                .map(PartitionFilter::kind)
                .collect(toList())
                .equals(
                    filter.keys.values().stream().map(PartitionFilter::kind).collect(toList()))) {
          File notes =
              new File(
                  physical.getContext().getLocalScratchDir(false).toUri().getPath(),
                  "keys-" + UUID.randomUUID());
          add(conf -> HashedKeys.read(notes), Collections.singletonList(localTask), job);
          Splice.filter(feeder, HashedKeys.noting(keys, notes));
        }
      }
    }
  }

  private void add(PartitionStep.Keys keys, List<Task<?>> before, Task<?> after) {
    PartitionStep step =
        new PartitionStep(scans, filter.read.partitions().size(), partitionKeys, keys);
    step.setWork(new PartitionStep.Work(filter.read.alias, sourceAlias));
    step.setId(StageIds.name(StageIds.take()));
    before.forEach(task -> task.addDependentTask(step));
    step.addDependentTask(after);
    added.add(step);
  }

  private static List<Task<?>> jobsWith(List<Task<?>> roots, Predicate<Operator<?>> wanted) {
    return Operators.tasks(roots).stream()
        .filter(
            task ->
                task.getWork() instanceof MapredWork
                    && MapReduceJoin.operators(task).stream().anyMatch(wanted))
        .collect(toList());
  }
}
