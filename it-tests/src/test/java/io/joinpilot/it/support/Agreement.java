package io.joinpilot.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.log.PlanRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Holds a plan record against Hive's own account of the plan. */
final class Agreement {
  private Agreement() {}

  static void check(Told explained) {
    HivePlan hive = explained.hivePlan();
    String context = explained.console() + "\n" + hive;
    if (explained.records().isEmpty()) {
      assertThat(hive.joins()).as(context).isEmpty();
      return;
    }
    PlanRecord plan = explained.plan();
    List<HivePlan.Join> unlogged = new ArrayList<>(hive.joins());
    List<HivePlan.Join> matched = new ArrayList<>();
    for (PlanRecord.Join join : plan.joins) {
      HivePlan.Join same =
          unlogged.stream().filter(planned -> agree(join, planned, plan)).findFirst().orElse(null);
      assertThat(same).as("join %d among %s\n%s", join.id, unlogged, context).isNotNull();
      unlogged.remove(same);
      matched.add(same);
      assertThat(join.inputs).as(context).allSatisfy(input -> assertThat(input.reads).isNotEmpty());
    }
    // EXPLAIN has a map join after a union or a lateral view in each branch, and the log once.
    unlogged.removeIf(
        copy ->
            (hive.text().contains("Union") || hive.text().contains("Lateral View Join"))
                && matched.stream()
                    .anyMatch(
                        join ->
                            copy.strategy().equals("map") && join.hashed().equals(copy.hashed())));
    assertThat(unlogged).as(context).isEmpty();
    assertThat(plan.stages)
        .extracting(s -> s.id)
        .as(context)
        .containsExactlyInAnyOrderElementsOf(hive.stageIds());
    for (PlanRecord.Stage stage : plan.stages) {
      assertThat(stage.branches)
          .as(context)
          .containsExactlyInAnyOrderElementsOf(hive.branches(stage.id));
      assertThat(stage.backup == null ? List.of() : List.of(stage.backup))
          .as(context)
          .isEqualTo(hive.backup(stage.id));
    }
  }

  private static boolean agree(PlanRecord.Join logged, HivePlan.Join planned, PlanRecord plan) {
    return logged.stage.equals(planned.stage())
        && logged.strategy.equals(planned.strategy())
        && logged.inputs.stream()
            .filter(input -> input.broadcast)
            .allMatch(input -> isAmong(input, planned.hashed(), plan));
  }

  /** By table, as Hive may serve two scans of one table with a single scan under either alias. */
  private static boolean isAmong(PlanRecord.Input input, Set<String> hashed, PlanRecord plan) {
    return hashed.contains("(intermediate)")
        || plan.joins.stream()
            .flatMap(join -> join.inputs.stream())
            .filter(other -> Stream.of(other.alias.split("[(), #]+")).anyMatch(hashed::contains))
            .anyMatch(other -> input.reads.containsAll(other.reads));
  }
}
