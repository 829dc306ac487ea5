package io.joinpilot.hive.mr;

import io.joinpilot.decide.HivesChoice;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.read.JoinInput;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.optimizer.MapJoinProcessor;
import org.apache.hadoop.hive.ql.plan.JoinDesc;

/** Hive's own choice on MapReduce, by bytes on disk: a table's, or an earlier stage's output's. */
final class HivesSizeRule {
  /** What a sequence file adds to each row. */
  private static final double RECORD_BYTES = 12;

  private HivesSizeRule() {}

  static HivesChoice choice(JoinDesc join, List<JoinInput> inputs, Configuration conf) {
    if (!conf.getBoolean(HiveKeys.AUTO_CONVERT, true)) {
      return HivesChoice.SHUFFLE;
    }
    Set<Integer> mayStream = MapJoinProcessor.getBigTableCandidates(join.getConds());
    double[] known = inputs.stream().mapToDouble(JoinInput::bytesScanned).toArray();
    Optional<Integer> atOnce =
        streamed(mayStream, known, conf.getDouble(HiveKeys.UNCONDITIONAL_SIZE, 0));
    if (atOnce.isPresent() && conf.getBoolean(HiveKeys.UNCONDITIONAL, true)) {
      return new HivesChoice(atOnce.get(), false);
    }
    double[] atRunTime = inputs.stream().mapToDouble(HivesSizeRule::bytesAtRunTime).toArray();
    return streamed(mayStream, atRunTime, conf.getDouble(HiveKeys.SMALL_TABLE_SIZE, 0))
        .map(position -> new HivesChoice(position, true))
        .orElse(HivesChoice.SHUFFLE);
  }

  private static double bytesAtRunTime(JoinInput input) {
    return Double.isFinite(input.bytesScanned())
        ? input.bytesScanned()
        : (double) input.rows().orElse(Long.MAX_VALUE) * (input.rowBytes() + RECORD_BYTES);
  }

  /** The largest input beside which all the others together are within the limit. */
  private static Optional<Integer> streamed(Set<Integer> mayStream, double[] bytes, double limit) {
    return mayStream.stream()
        .filter(
            streamed ->
                IntStream.range(0, bytes.length)
                        .filter(other -> other != streamed)
                        .mapToDouble(other -> bytes[other])
                        .sum()
                    <= limit)
        .max(Comparator.comparingDouble(position -> bytes[position]));
  }
}
