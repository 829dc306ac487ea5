package io.joinpilot.decide;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.joinpilot.decide.MadeUpJoin.Input;
import io.joinpilot.join.SizedBy;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BudgetSharesTest {
  private static final long BUDGET = 10_000;

  private static HashTableLoad table(int rows, SizedBy source) {
    return HashTableLoad.ours(List.of(new Input("t", rows).by(source)), BUDGET);
  }

  @Test
  void aTableWithABoundLeavesTheRestToThoseWithout() {
    HashTableLoad bounded = table(20, SizedBy.STATISTICS);

    assertThat(BudgetShares.of(List.of(bounded, bounded), BUDGET))
        .containsExactly(5_000.0, 5_000.0);
    assertThat(
            BudgetShares.of(
                List.of(table(10, SizedBy.SAMPLE), bounded, table(30, SizedBy.SAMPLE)), BUDGET))
        .containsExactly(4_000.0, 1_000.0, 5_000.0);
  }

  @Property(seed = "5")
  void theLimitsNeverAddUpToMoreThanTheBudget(@ForAll long seed) {
    Random random = new Random(seed);
    List<HashTableLoad> joins = new ArrayList<>(List.of(table(1, SizedBy.GUESS)));
    for (int more = random.nextInt(5); more > 0; more--) {
      joins.add(table(random.nextInt(150), SizedBy.values()[random.nextInt(6)]));
    }

    assertThat(BudgetShares.of(joins, BUDGET).stream().mapToDouble(limit -> limit).sum())
        .isCloseTo(BUDGET, within(0.001));
  }
}
