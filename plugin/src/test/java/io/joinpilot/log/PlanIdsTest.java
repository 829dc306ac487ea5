package io.joinpilot.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import org.junit.jupiter.api.Test;

class PlanIdsTest {
  private static PlanRecord planOf(String... strategies) {
    PlanRecord plan = new PlanRecord();
    for (String strategy : strategies) {
      PlanRecord.Join join = new PlanRecord.Join();
      join.signature = "join " + plan.joins.size();
      join.strategy = strategy;
      plan.joins.add(join);
    }
    return plan;
  }

  @Test
  void twoJoinsOverTheSameTablesAreToldApartInAnyOrder() {
    PlanRecord reordered = planOf("map", "shuffle");
    Collections.reverse(reordered.joins);

    assertThat(PlanIds.of(planOf("map", "shuffle")))
        .isEqualTo(PlanIds.of(reordered))
        .isNotEqualTo(PlanIds.of(planOf("shuffle", "map")));
  }
}
