package io.joinpilot.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.log.PlanRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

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
    for (PlanRecord.Join join : plan.joins) {
      HivePlan.Join same =
          unlogged.stream().filter(planned -> agree(join, planned)).findFirst().orElse(null);
      assertThat(same).as("join %d among %s\n%s", join.id, unlogged, context).isNotNull();
      unlogged.remove(same);
      assertThat(join.inputs).as(context).allSatisfy(input -> assertThat(input.reads).isNotEmpty());
    }
    // Tez copies a map join into each branch of a union, and the log has it once.
    unlogged.removeIf(
        copy -> hive.text().contains("(CONTAINS)") || hive.text().contains("Vertex: Union"));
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

  private static boolean agree(PlanRecord.Join logged, HivePlan.Join planned) {
    return logged.stage.equals(planned.stage())
        && logged.strategy.equals(planned.strategy())
        && logged.inputs.stream()
            .filter(input -> input.broadcast)
            .allMatch(input -> isAmong(input, planned.hashed()));
  }

  private static boolean isAmong(PlanRecord.Input input, Set<String> hashed) {
    return hashed.contains("(intermediate)")
        || hashed.stream().anyMatch(List.of(input.alias.split("[(), ]+"))::contains);
  }
}
