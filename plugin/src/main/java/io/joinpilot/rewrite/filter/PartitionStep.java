package io.joinpilot.rewrite.filter;

import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.mr.ScanJob;
import io.joinpilot.log.RunRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.DependencyCollectionTask;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.history.HiveHistory;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.DependencyCollectionWork;
import org.apache.hadoop.hive.ql.plan.Explain;
import org.apache.hadoop.hive.ql.plan.FetchWork;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MapredLocalWork;
import org.apache.hadoop.hive.ql.plan.MapredWork;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A stage that takes the partitions that cannot match out of the jobs after it. If it cannot tell
 * which, they read all.
 */
@SuppressWarnings("serial")
final class PartitionStep extends DependencyCollectionTask {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(PartitionStep.class);

  private final transient Set<Operator<?>> scans;
  private final transient KeyForms partitionKeys;
  private final transient Keys keys;
  private final int partitions;

  /** Asked after the run, as the step of another join may take out more. */
  private transient volatile @Nullable IntSupplier partitionsRead;

  /** The digests of the other input's keys, or nothing if they are too many. */
  interface Keys {
    Optional<Set<Long>> read(Configuration conf) throws IOException, HiveException;
  }

  PartitionStep(Set<Operator<?>> scans, int partitions, KeyForms partitionKeys, Keys keys) {
    this.partitions = partitions;
    this.scans = scans;
    this.partitionKeys = partitionKeys;
    this.keys = keys;
  }

  @Override
  public String getName() {
    return "partition_filter";
  }

  /** The method that does a task's work has other parameters in each version of Hive. */
  @Override
  public int executeTask(HiveHistory history) {
    setStarted();
    try {
      Optional<Set<Long>> wanted = keys.read(conf);
      for (Task<?> job : Operators.tasks(Collections.singletonList(this))) {
        if (job.getWork() instanceof MapredWork) {
          narrow(((MapredWork) job.getWork()).getMapWork(), wanted);
        } else if (job.getWork() instanceof MapredLocalWork) {
          narrow((MapredLocalWork) job.getWork(), wanted);
        }
      }
    } catch (IOException | HiveException | RuntimeException | LinkageError e) {
      LOG.warn("JoinPilot could not tell which partitions may match, so all are read", e);
    }
    return super.executeTask(history);
  }

  private void narrow(MapWork job, Optional<Set<Long>> wanted) throws HiveException {
    // The steps of two joins may narrow one job at once.
    synchronized (job) {
      for (Map.Entry<String, Operator<?>> scan : HiveApi.aliasToWork(job).entrySet()) {
        if (scans.contains(scan.getValue())) {
          List<Path> paths = foldersOf(scan.getKey(), job);
          partitionsRead = () -> foldersOf(scan.getKey(), job).size();
          List<PartitionDesc> all =
              paths.stream().map(HiveApi.partitionDescs(job)::get).collect(toList());
          needless(all, areNested(HiveApi.pathToAliases(job).keySet()) ? Optional.empty() : wanted)
              .forEach(index -> ScanJob.stopReading(job, paths.get(index), scan.getKey()));
        }
      }
    }
  }

  private static List<Path> foldersOf(String alias, MapWork job) {
    return HiveApi.pathToAliases(job).entrySet().stream()
        .filter(readers -> readers.getValue().contains(alias))
        .map(Map.Entry::getKey)
        .collect(toList());
  }

  private void narrow(MapredLocalWork localTask, Optional<Set<Long>> wanted) throws HiveException {
    synchronized (localTask) {
      for (Map.Entry<String, FetchWork> fetch : HiveApi.aliasToFetch(localTask).entrySet()) {
        if (scans.contains(HiveApi.aliasToWork(localTask).get(fetch.getKey()))) {
          List<PartitionDesc> all = HiveApi.partitionDescs(fetch.getValue());
          partitionsRead = all::size;
          // A bucket map join has a list of the files of every partition.
          for (int index :
              needless(
                  all, localTask.getBucketMapjoinContext() == null ? wanted : Optional.empty())) {
            all.remove(index);
            HiveApi.partitionDirs(fetch.getValue()).remove(index);
          }
        }
      }
    }
  }

  /** Hive gives a file to the readers of every folder above it. */
  private static boolean areNested(Set<Path> folders) {
    for (Path folder : folders) {
      for (Path above = folder.getParent(); above != null; above = above.getParent()) {
        if (folders.contains(above)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Their positions, the last first. */
  private List<Integer> needless(List<PartitionDesc> all, Optional<Set<Long>> wanted)
      throws HiveException {
    PartitionKeys matcher =
        new PartitionKeys(partitionKeys, conf.get("hive.exec.default.partition.name", ""));
    List<Integer> needless = new ArrayList<>();
    // Hive plans a scan without any partition in another way, so one stays.
    for (int index = all.size() - 1;
        wanted.isPresent() && index >= 0 && needless.size() < all.size() - 1;
        index--) {
      if (!matcher.mayMatch(all.get(index), wanted.get())) {
        needless.add(index);
      }
    }

    return needless;
  }

  /**
   * {@code bypassed} is whether a backup stage, which comes after no such step, has read them all.
   */
  void describe(RunRecord.Input input, boolean bypassed) {
    IntSupplier read = partitionsRead;
    if (read != null && partitions > 0) {
      input.partitions = partitions;
      input.partitionsRead = bypassed ? partitions : read.getAsInt();
    }
  }

  /** What EXPLAIN shows of it. */
  @Explain(
      displayName = "JoinPilot Partition Filter",
      explainLevels = {Explain.Level.USER, Explain.Level.DEFAULT, Explain.Level.EXTENDED})
  public static final class Work extends DependencyCollectionWork {
    private static final long serialVersionUID = 1L;

    private final String target;
    private final String source;

    Work(String target, String source) {
      this.target = target;
      this.source = source;
    }

    @Explain(displayName = "partitions of")
    public String getTarget() {
      return target;
    }

    @Explain(displayName = "by the keys of")
    public String getSource() {
      return source;
    }
  }
}
