package io.joinpilot.hive.mr;

import io.joinpilot.lookup.TimeLimit;
import io.joinpilot.lookup.Workers;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.MapRedStats;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobID;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.security.UserGroupInformation;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The rows that each reducer of a finished job was sent. Only a cluster keeps them. */
final class ReducerLoads {
  private static final Logger LOG = LoggerFactory.getLogger(ReducerLoads.class);

  /** A history server that is down would be tried for minutes. */
  private static final long MOST_SECONDS = 2;

  /** Hadoop sends all counters of every task. */
  private static final int MOST_REDUCERS = 2_000;

  private ReducerLoads() {}

  /** NaN if it cannot be had. */
  static double busiestShare(MapRedStats job, Configuration conf) {
    if (job.getNumReduce() < 2
        || job.getNumReduce() > MOST_REDUCERS
        || !job.getJobId().matches("job_\\d+_\\d+")) {
      return Double.NaN;
    }
    try {
      return new TimeLimit(Duration.ofSeconds(MOST_SECONDS))
          .await(Workers.start(UserGroupInformation.getCurrentUser(), () -> rows(job, conf)))
          .map(rows -> (double) rows.getMax() / (double) rows.getSum())
          .orElse(Double.NaN);
    } catch (IOException e) {
      LOG.debug("JoinPilot got no task counters of {}", job.getJobId(), e);
      return Double.NaN;
    }
  }

  private static LongSummaryStatistics rows(MapRedStats job, Configuration conf)
      throws IOException {
    JobClient client = new JobClient(new JobConf(conf));
    try {
      return Arrays.stream(client.getReduceTaskReports(JobID.forName(job.getJobId())))
          .mapToLong(task -> task.getCounters().getCounter(TaskCounter.REDUCE_INPUT_RECORDS))
          .summaryStatistics();
    } finally {
      client.close();
    }
  }
}
