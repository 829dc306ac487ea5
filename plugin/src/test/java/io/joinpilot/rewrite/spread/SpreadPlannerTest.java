package io.joinpilot.rewrite.spread;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.decide.MadeUpJoin;
import io.joinpilot.decide.MadeUpJoin.Input;
import io.joinpilot.decide.Request;
import io.joinpilot.estimate.KeyShares;
import io.joinpilot.join.Action;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SpreadPlannerTest {
  private static Input withHotKey(String alias, long hot, long rare, Random random) {
    return new Input(alias, 1_000_000)
        .sampled(new KeyShares(Map.of(hot, 0.5, rare, 0.004 * random.nextDouble()), 0, true));
  }

  @Test
  void theCopiesOfAllInputsTogetherFitTheBudget() {
    Random random = new Random(11);
    int bothSpread = 0;
    for (int round = 0; round < 500; round++) {
      List<Input> inputs = List.of(withHotKey("a", 1, 2, random), withHotKey("b", 2, 1, random));
      long budget = random.nextInt(1_000_000);
      List<Request> requests =
          List.of(new Request("r", Action.SPREAD, 0, ""), new Request("r", Action.SPREAD, 1, ""));
      Optional<Spread> spread =
          new SpreadPlanner(
                  MadeUpJoin.inner(inputs.get(0), inputs.get(1)),
                  new SpreadPlanner.Limits() {},
                  requests,
                  budget,
                  false)
              .spread();
      if (spread.isPresent()) {
        double bytes = 0;
        for (int position = 0; position < inputs.size(); position++) {
          Input input = inputs.get(position);
          double share =
              spread.get().copiedBy(position).stream().mapToDouble(input.keyShares()::of).sum();
          bytes += share * input.count() * input.rowBytes() * spread.get().salts;
        }
        assertThat(bytes).isLessThanOrEqualTo(budget);
        bothSpread += spread.get().keys == 2 ? 1 : 0;
      }
    }
    assertThat(bothSpread).isGreaterThan(100);
  }
}
