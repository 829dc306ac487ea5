package io.joinpilot.lifecycle;

import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.mr.MeasuringResolver;
import io.joinpilot.hive.read.Stages;
import io.joinpilot.hive.steer.FaultBarrier;
import io.joinpilot.log.PlanRecord;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.ConditionalTask;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.plan.ConditionalResolver;

/** Sees the choice that a conditional stage makes at run time, and leaves it as it is. */
final class BranchWatcher {
  private BranchWatcher() {}

  static void attach(
      ConditionalTask task,
      BiConsumer<ConditionalResolver, List<Task<?>>> listener,
      FaultBarrier faults) {
    ConditionalResolver hives = task.getResolver();
    task.setResolver(
        (conf, context) -> {
          List<Task<?>> chosen = hives.getTasks(conf, context);
          faults.guard(() -> listener.accept(hives, chosen));
          faults.tell();
          return chosen;
        });
  }

  static String reason(
      FinalJoins finalJoins,
      ConditionalResolver resolver,
      PlanRecord.Stage stage,
      List<Task<?>> chosen,
      Configuration conf) {
    if (!stage.kind.equals(Stages.JOIN_CONDITIONAL)) {
      return stage.kind.equals(Stages.SKEW_CONDITIONAL)
          ? "by which inputs had keys over hive.skewjoin.key"
          : "by the output's average file size against hive.merge.smallfiles.avgsize";
    }
    Optional<String> measured =
        resolver instanceof MeasuringResolver
            ? ((MeasuringResolver) resolver).finding()
            : Optional.empty();
    if (measured.isPresent()) {
      return measured.get();
    }
    String limit = HiveKeys.withSize(conf, HiveKeys.SMALL_TABLE_SIZE);
    for (FinalJoin join : finalJoins.joins) {
      String hashed =
          join.planned.hashedInBranch(chosen.get(0).getId()).stream()
              .map(join::alias)
              .collect(Collectors.joining(" and "));
      if (!hashed.isEmpty()) {
        return join.wasSteered() && join.decided.isBroadcast()
            ? hashed + " is broadcast by " + join.decidedBy()
            : hashed + " is under " + limit;
      }
    }
    return "what it would hash is over " + limit;
  }
}
