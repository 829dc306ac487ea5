package io.joinpilot.hive.faults;

import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.hive.compat.Operators;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;

/** What an insert needs of the tasks that share its rows. */
final class Writers {
  private static final String PARTITIONS_OF_STATEMENT = "hive.exec.max.dynamic.partitions";

  /** A row's id has twelve bits for the task that wrote it. */
  private static final int MOST_TRANSACTIONAL = 4096;

  private Writers() {}

  /**
   * One task may now get the rows that Hive's own plan shares among many. The statement's limit
   * stays.
   */
  static void letOneWriteAllPartitions(SteeredPlan plan) {
    int ofStatement = plan.settings.conf.getInt(PARTITIONS_OF_STATEMENT, 0);
    List<Operator<?>> joins = plan.operators.stream().filter(Operators::isJoin).collect(toList());
    sinks(Operators.untilShuffle(joins, Operators::children))
        .map(FileSinkDesc::getDynPartCtx)
        .filter(
            partitions -> partitions != null && partitions.getMaxPartitionsPerNode() < ofStatement)
        .forEach(partitions -> partitions.setMaxPartitionsPerNode(ofStatement));
  }

  /**
   * Each mapper may write to every partition, where a shuffle on its key gives each one writer.
   * With no dynamic partition it takes so many mappers that the metastore's figures are enough to
   * tell.
   */
  static boolean mayCreateTooManyFiles(StreamShape stream) {
    Configuration conf = stream.input.conf;
    long sinks = sinks(stream.laterSteps).count();
    long dynamic = sinks(stream.laterSteps).filter(sink -> sink.getDynPartCtx() != null).count();
    long filesOfTask = sinks - dynamic + dynamic * conf.getLong(PARTITIONS_OF_STATEMENT, 0);
    long tasks = stream.tasks.applyAsLong(dynamic > 0);
    return tasks > 1
        && tasks * (double) filesOfTask > conf.getLong("hive.exec.max.created.files", 0);
  }

  static boolean areTooManyForATransaction(StreamShape stream) {
    return HiveFeatures.limitsTransactionalWriters()
        && sinks(stream.laterSteps)
            .anyMatch(
                sink -> sink.getWriteType() == AcidUtils.Operation.INSERT && !sink.isMmTable())
        && stream.tasks.applyAsLong(true) > MOST_TRANSACTIONAL;
  }

  /** Whether the task that starts with this step writes a bucketed table. */
  static boolean fillBuckets(Operator<?> reducer) {
    return sinks(Operators.untilShuffle(Collections.singletonList(reducer), Operators::children))
        .anyMatch(sink -> sink.getTable() != null && sink.getTable().getNumBuckets() > 0);
  }

  private static Stream<FileSinkDesc> sinks(Collection<Operator<?>> steps) {
    return Operators.descs(steps, FileSinkDesc.class);
  }
}
