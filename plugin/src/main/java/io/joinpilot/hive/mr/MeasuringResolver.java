package io.joinpilot.hive.mr;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.join.HashTableSize;
import io.joinpilot.join.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.FileUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.plan.ConditionalResolverCommonJoin;
import org.apache.hadoop.hive.ql.plan.ConditionalResolverCommonJoin.ConditionalResolverCommonJoinCtx;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MapredWork;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.SequenceFile;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Chooses the branch of a conditional stage that we forced. By then an earlier stage's output
 * exists and can be measured, so one that is plainly too large is shuffled without a try. So is one
 * for which the server has no room just now.
 */
public final class MeasuringResolver extends ConditionalResolverCommonJoin {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(MeasuringResolver.class);
  private static final int ROWS_READ = 1_000;

  /** For each hashed input, its aliases in the job and the name that users know it by. */
  private final transient Map<Set<String>, String> hashed;

  private final long limit;
  private final long likelyBytes;
  private final long mostBytes;
  private transient @Nullable String finding;

  MeasuringResolver(Map<Set<String>, String> hashed, long limit, long likelyBytes, long mostBytes) {
    this.likelyBytes = likelyBytes;
    this.mostBytes = mostBytes;
    this.hashed = hashed;
    this.limit = limit;
  }

  /** Why it chose as it did, if it measured anything. */
  public Optional<String> finding() {
    return Optional.ofNullable(finding);
  }

  @Override
  public List<Task<?>> getTasks(HiveConf conf, Object context) {
    ConditionalResolverCommonJoinCtx choice = (ConditionalResolverCommonJoinCtx) context;
    try {
      for (Map.Entry<Set<String>, String> input : hashed.entrySet()) {
        List<Path> outputs = outputs(choice, input.getKey());
        double memory = memory(outputs, conf);
        if (!outputs.isEmpty()) {
          finding =
              input.getValue()
                  + " is written, and measures about "
                  + Words.bytes((long) memory)
                  + " hashed, "
                  + (memory > (double) limit ? "over" : "within")
                  + " its limit of "
                  + Words.bytes(limit);
        }
        if (memory > (double) limit) {
          return new ArrayList<>(Collections.singletonList(choice.getCommonJoinTask()));
        }
      }
    } catch (IOException | RuntimeException e) {
      LOG.warn("JoinPilot could not measure a stage's output, and leaves it to the guard", e);
    }
    List<Task<?>> chosen = super.getTasks(conf, context);
    if (chosen.contains(choice.getCommonJoinTask()) || takesAShare(chosen.get(0), conf)) {
      return chosen;
    }
    finding = ServerHeap.lackOfRoom();
    return new ArrayList<>(Collections.singletonList(choice.getCommonJoinTask()));
  }

  /** True too if nothing of it comes into the server. */
  private boolean takesAShare(Task<?> localTask, HiveConf conf) {
    boolean jobInServer = HiveFeatures.runsJobsLocally(conf);
    if (conf.getBoolean(HiveKeys.LOCAL_TASK_IN_CHILD, true)) {
      // Another JVM cannot ask for more as the table grows.
      return !jobInServer || ServerHeap.take(localTask, mostBytes, true).isPresent();
    }
    Optional<ServerHeap> share = ServerHeap.take(localTask, likelyBytes, jobInServer);
    share.ifPresent(taken -> LocalTaskGuard.drawOn(taken, localTask));
    return share.isPresent();
  }

  /**
   * The input's folders that earlier stages wrote. Behind a filter or a GROUP BY they tell nothing.
   */
  private static List<Path> outputs(ConditionalResolverCommonJoinCtx choice, Set<String> aliases) {
    MapWork job = ((MapredWork) choice.getCommonJoinTask().getWork()).getMapWork();
    List<Path> outputs = new ArrayList<>();
    HiveApi.pathToAliases(job)
        .forEach(
            (path, readers) -> {
              for (String alias : readers) {
                Operator<?> scan = HiveApi.aliasToWork(job).get(alias);
                if (aliases.contains(alias)
                    && scan != null
                    && !MapReducePlan.scansTable(scan)
                    && Operators.children(scan).stream().allMatch(Operators::isShuffle)) {
                  outputs.add(path);
                }
              }
            });
    return outputs;
  }

  /** From the files' lengths and the first rows of the largest. */
  private static double memory(List<Path> folders, HiveConf conf) throws IOException {
    List<FileStatus> files = new ArrayList<>();
    for (Path folder : folders) {
      Collections.addAll(
          files, folder.getFileSystem(conf).listStatus(folder, FileUtils.HIDDEN_FILES_PATH_FILTER));
    }
    Optional<FileStatus> largest = files.stream().max(Comparator.comparingLong(FileStatus::getLen));
    if (!largest.isPresent() || largest.get().getLen() == 0) {
      return 0;
    }
    try (SequenceFile.Reader reader =
        new SequenceFile.Reader(conf, SequenceFile.Reader.file(largest.get().getPath()))) {
      BytesWritable key = new BytesWritable();
      BytesWritable row = new BytesWritable();
      double memory = 0;
      for (int rows = 0; rows < ROWS_READ && reader.next(key, row); rows++) {
        memory += HashTableSize.rowOfObjects(Collections.emptyList()) + row.getLength();
      }
      return memory
          * (double) files.stream().mapToLong(FileStatus::getLen).sum()
          / (double) reader.getPosition();
    }
  }
}
