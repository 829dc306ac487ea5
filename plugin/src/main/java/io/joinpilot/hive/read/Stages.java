package io.joinpilot.hive.read;

import io.joinpilot.hive.compat.Functions;
import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.log.PlanRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.QueryDisplay;
import org.apache.hadoop.hive.ql.exec.ConditionalTask;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.plan.ConditionalResolver;
import org.apache.hadoop.hive.ql.plan.ConditionalResolverCommonJoin;
import org.apache.hadoop.hive.ql.plan.ConditionalResolverSkewJoin;
import org.apache.hadoop.hive.ql.plan.MapredLocalWork;
import org.apache.hadoop.hive.ql.plan.MapredWork;
import org.apache.hadoop.hive.ql.plan.TezWork;

/** A plan's stages as they stood after compiling: Hive rewires them while it runs. */
public final class Stages {
  public static final String JOIN_CONDITIONAL = "conditional";
  public static final String SKEW_CONDITIONAL = "skew_conditional";

  private final Map<Task<?>, PlanRecord.Stage> stages = new LinkedHashMap<>();
  private final FinalPlan plan;
  private final long compiledAt = System.currentTimeMillis();

  public Stages(List<Task<?>> roots, FinalPlan plan) {
    this.plan = plan;
    for (Task<?> task : Operators.tasks(roots)) {
      PlanRecord.Stage stage = new PlanRecord.Stage();
      stage.id = task.getId();
      stage.kind = kind(task);
      stage.dependsOn = ids(Operators.copy(task.getParentTasks()));
      stage.backup = task.getBackupTask() == null ? null : task.getBackupTask().getId();
      if (task instanceof ConditionalTask) {
        stage.branches = ids(((ConditionalTask) task).getListTasks());
      }
      stages.put(task, stage);
    }
  }

  public List<PlanRecord.Stage> describe() {
    List<PlanRecord.Stage> all = new ArrayList<>();
    stages.forEach(
        (task, stage) -> {
          all.add(stage);
          all.addAll(plan.vertices(task));
        });
    return all;
  }

  public Map<Task<?>, PlanRecord.Stage> byTask() {
    return stages;
  }

  public List<String> started() {
    List<String> started = new ArrayList<>();
    for (Task<?> task : stages.keySet()) {
      if (ran(task)) {
        started.add(task.getId());
        plan.vertices(task).forEach(vertex -> started.add(vertex.id));
      }
    }
    return started;
  }

  /** Of each stage and vertex that Hive has timed. */
  public Map<String, Long> millis() {
    Map<String, Long> millis = new LinkedHashMap<>();
    for (Task<?> task : stages.keySet()) {
      if (ran(task)) {
        // In a retry, Hive's display keeps the times of the stage that had this name before.
        Optional<QueryDisplay.TaskDisplay> shown =
            HiveApi.shown(task)
                .filter(
                    display ->
                        display.getBeginTime() != null && display.getBeginTime() >= compiledAt);
        shown
            .map(QueryDisplay.TaskDisplay::getElapsedTime)
            .ifPresent(time -> millis.put(task.getId(), time));
        if (!shown.isPresent()
            && stages.keySet().stream()
                .filter(each -> each.getWork() instanceof TezWork)
                .collect(Collectors.toList())
                .equals(Collections.singletonList(task))) {
          plan.dagMillis().ifPresent(time -> millis.put(task.getId(), time));
        }
        for (PlanRecord.Stage vertex : plan.vertices(task)) {
          plan.millis(vertex.id).ifPresent(time -> millis.put(vertex.id, time));
        }
      }
    }
    return millis;
  }

  public OptionalLong queuedMillis() {
    return plan.queuedMillis();
  }

  /** A backup that its conditional chose outright did not run as a backup. */
  public List<String> backupsStarted() {
    return stages.keySet().stream()
        .filter(task -> ran(task) && task.getBackupTask() != null)
        .filter(task -> ran(task.getBackupTask()))
        .map(task -> task.getBackupTask().getId())
        .collect(Collectors.toList());
  }

  /** Hive calls a task started only until it is done, whether it succeeds or fails. */
  public static boolean ran(Task<?> task) {
    return task.started() || task.done();
  }

  public static List<String> ids(List<? extends Task<?>> tasks) {
    return tasks.stream().map(Task::getId).distinct().collect(Collectors.toList());
  }

  private static String kind(Task<?> task) {
    if (task instanceof ConditionalTask) {
      ConditionalResolver resolver = ((ConditionalTask) task).getResolver();
      if (resolver instanceof ConditionalResolverCommonJoin) {
        return JOIN_CONDITIONAL;
      }
      return resolver instanceof ConditionalResolverSkewJoin
          ? SKEW_CONDITIONAL
          : "merge_conditional";
    }
    if (Functions.isOurs(task)) {
      return task.getName();
    }
    Object work = task.getWork();
    if (work instanceof MapredWork) {
      return ((MapredWork) work).getReduceWork() == null ? "map_only" : "map_reduce";
    }
    if (work instanceof MapredLocalWork) {
      return "hash_table";
    }
    return work instanceof TezWork ? "tez" : task.getType().name().toLowerCase(Locale.ROOT);
  }
}
