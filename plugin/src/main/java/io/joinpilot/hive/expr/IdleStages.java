package io.joinpilot.hive.expr;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Works;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.ConditionalTask;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.plan.ConditionalResolverCommonJoin.ConditionalResolverCommonJoinCtx;
import org.apache.hadoop.hive.ql.plan.MapredWork;

/** The branches that Hive's conditional stages are sure not to choose, whatever the run finds. */
final class IdleStages {
  /** The header of the file in which a stage leaves its rows is longer. */
  private static final long LEAST_STAGE_OUTPUT = 64;

  private IdleStages() {}

  /** {@code steered} are the ids of conditionals that choose by our rules. */
  static Set<Task<?>> of(List<Task<?>> roots, Set<String> steered, Configuration conf) {
    Set<Task<?>> idle = new HashSet<>();
    for (Task<?> stage : Operators.tasks(roots)) {
      Object choice =
          stage instanceof ConditionalTask ? ((ConditionalTask) stage).getResolverCtx() : null;
      if (choice instanceof ConditionalResolverCommonJoinCtx && !steered.contains(stage.getId())) {
        add(
            (ConditionalResolverCommonJoinCtx) choice,
            conf.getLong(HiveKeys.SMALL_TABLE_SIZE, 0),
            idle);
      }
    }
    return idle;
  }

  private static void add(ConditionalResolverCommonJoinCtx choice, long limit, Set<Task<?>> idle) {
    Task<?> shuffle = choice.getCommonJoinTask();
    Set<String> aliases =
        HiveApi.aliasToWork(((MapredWork) shuffle.getWork()).getMapWork()).keySet();
    Map<String, Long> known = HiveApi.knownSizes(choice);
    choice
        .getTaskToAliases()
        .forEach(
            (branch, streamed) -> {
              Set<String> hashed = new HashSet<>(aliases);
              hashed.removeAll(streamed);
              long least =
                  hashed.stream()
                      .mapToLong(alias -> known.getOrDefault(alias, LEAST_STAGE_OUTPUT))
                      .sum();
              if (least > limit) {
                Collections.addAll(idle, branch, Works.job(branch));
              } else if (known.keySet().containsAll(hashed)) {
                idle.add(shuffle);
              }
            });
  }
}
