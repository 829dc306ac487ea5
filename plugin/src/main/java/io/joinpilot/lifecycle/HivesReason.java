package io.joinpilot.lifecycle;

import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.read.FinalPlan;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.read.PlannedJoin;
import io.joinpilot.join.Strategy;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** Why Hive, left to itself, planned a join as it did. */
final class HivesReason {
  private HivesReason() {}

  static String of(FinalPlan plan, PlannedJoin join, JoinSite site, Configuration conf) {
    if (join.strategy == Strategy.SHUFFLE) {
      if (IntStream.range(0, site.inputs().size())
          .allMatch(i -> site.whyHiveCannotStream(i).isPresent())) {
        return site.whyHiveCannotStream(0).orElse("");
      }
      if (!conf.getBoolean(HiveKeys.AUTO_CONVERT, true)) {
        return HiveKeys.AUTO_CONVERT + " is off";
      }
    }
    return plan.hivesReason(join, site);
  }
}
