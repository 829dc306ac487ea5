package io.joinpilot.decide;

import static io.joinpilot.join.Action.BROADCAST;
import static io.joinpilot.join.Action.KEEP;
import static io.joinpilot.join.Action.REJECT;
import static io.joinpilot.join.Action.SHUFFLE;
import static io.joinpilot.join.Action.STREAM;
import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.decide.Choice.Kind;
import io.joinpilot.decide.MadeUpJoin.Input;
import io.joinpilot.join.Action;
import io.joinpilot.join.Engine;
import io.joinpilot.join.JoinType;
import io.joinpilot.join.SizedBy;
import io.joinpilot.join.Strategy;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DeciderTest {
  private static final long BUDGET = 10_000;
  private static final Input SMALL = new Input("small", 10);
  private static final Input MEDIUM = new Input("medium", 150);
  private static final Input LARGE = new Input("large", 1_000);

  private static Request ask(String source, Action action, int input) {
    return new Request(source, action, input, "");
  }

  private static Decision decide(Join join, Request... requests) {
    return Decider.decide(join, List.of(requests), BUDGET, null);
  }

  private static List<Outcome> outcomes(Decision decision) {
    return decision.verdicts.stream().map(verdict -> verdict.outcome).toList();
  }

  @Test
  void anIllegalRequestPassesToTheNext() {
    Join left = new MadeUpJoin(JoinType.LEFT, List.of(SMALL, MEDIUM));
    Decision decision =
        decide(left, ask("a", BROADCAST, 0), ask("b", SHUFFLE, 1), ask("c", BROADCAST, 1));
    assertThat(outcomes(decision))
        .containsExactly(Outcome.REFUSED, Outcome.APPLIED, Outcome.OVERRIDDEN);
    assertThat(decision.choice.source).isEqualTo("b");
  }

  @Test
  void streamOutranksAnEarlierBroadcastAndRejectOutranksAll() {
    Join join = MadeUpJoin.inner(SMALL, MEDIUM);
    Decision decision = decide(join, ask("hint", BROADCAST, 0), ask("rule", STREAM, 0));
    assertThat(outcomes(decision)).containsExactly(Outcome.OVERRIDDEN, Outcome.APPLIED);
    assertThat(decision.choice.kind).isEqualTo(Kind.HIVES_OWN);
    assertThat(decision.neverHashed).containsExactly(0);
    assertThat(decide(join, ask("hint", KEEP, 0), ask("rule", REJECT, 1)).choice.kind)
        .isEqualTo(Kind.REJECT);
  }

  @Test
  void whenEveryInputIsAskedForTheLargestStreams() {
    Decision decision =
        decide(MadeUpJoin.inner(MEDIUM, SMALL), ask("all", BROADCAST, 0), ask("all", BROADCAST, 1));
    assertThat(decision.choice.streamed).isZero();
    assertThat(outcomes(decision)).containsExactly(Outcome.OVERRIDDEN, Outcome.APPLIED);
  }

  @Test
  void anInputThatIsLikelyOverTheBudgetIsHashedByNobody() {
    for (Input input :
        List.of(LARGE, LARGE.by(SizedBy.SAMPLE), new Input("huge", 9_000).by(SizedBy.GUESS))) {
      Decision decision = decide(leftJoinTo(input), ask("r", BROADCAST, 1));

      assertThat(decision.verdicts.get(0).reason).contains(input.alias(), "budget of 10 KB");
      assertThat(decision.choice.kind).isEqualTo(Kind.SHUFFLE);
    }
  }

  @Test
  void anInputThatLikelyFitsOrIsAGuessIsTriedOnlyUnderTheGuard() {
    for (Input input : List.of(MEDIUM.by(SizedBy.SAMPLE), LARGE.by(SizedBy.GUESS))) {
      assertThat(outcomes(decide(leftJoinTo(input), ask("r", BROADCAST, 1))))
          .containsExactly(Outcome.APPLIED);
      assertRefusedAndLeftToHive(leftJoinTo(input).withoutGuard(), "no retries");
    }
    assertThat(outcomes(decide(leftJoinTo(MEDIUM).withoutGuard(), ask("r", BROADCAST, 1))))
        .containsExactly(Outcome.APPLIED);
  }

  @Test
  void anInputThatCannotBeSizedIsLeftToHive() {
    assertRefusedAndLeftToHive(leftJoinTo(new Input("unknown", -1)), "unknown size");
  }

  private static MadeUpJoin leftJoinTo(Input input) {
    return new MadeUpJoin(JoinType.LEFT, List.of(SMALL, input));
  }

  private static void assertRefusedAndLeftToHive(Join join, String reason) {
    Decision decision = decide(join, ask("r", BROADCAST, 1));
    assertThat(outcomes(decision)).containsExactly(Outcome.REFUSED);
    assertThat(decision.verdicts.get(0).reason).contains(reason);
    assertThat(decision.choice.kind).isEqualTo(Kind.HIVES_OWN);
    assertThat(decision.neverHashed).isEmpty();
  }

  @Test
  void everyInputThatAMapJoinWouldHashMustFit() {
    Decision decision = decide(MadeUpJoin.inner(LARGE, LARGE, SMALL), ask("r", BROADCAST, 2));
    assertThat(outcomes(decision)).containsExactly(Outcome.REFUSED);
  }

  @Test
  void appliedIsTakenBackWhenThePlanDiffers() {
    Decision decision = decide(MadeUpJoin.inner(LARGE, SMALL), ask("r", BROADCAST, 1));
    assertThat(decision.checkedAgainst(Strategy.MAP, Set.of(1)).get(0).outcome)
        .isEqualTo(Outcome.APPLIED);
    assertThat(decision.checkedAgainst(Strategy.MAP, Set.of(0)).get(0).outcome)
        .isEqualTo(Outcome.REFUSED);
    assertThat(decision.checkedAgainst(Strategy.SHUFFLE, Set.of()).get(0).outcome)
        .isEqualTo(Outcome.REFUSED);
  }

  @Property(seed = "7", tries = 3_000)
  void aBroadcastIsAlwaysLegalWithinBudgetAndOfNoBannedInput(@ForAll long seed) {
    Random random = new Random(seed);
    List<Input> inputs = new ArrayList<>();
    for (int i = 2 + random.nextInt(2); i > 0; i--) {
      HashTableLoad load =
          HashTableLoad.ours(List.of(new Input("earlier", random.nextInt(150))), BUDGET);
      inputs.add(new Input("t" + i, random.nextInt(260) - 10, 1, load, false));
    }
    MadeUpJoin join =
        new MadeUpJoin(
            List.of(JoinType.INNER, JoinType.LEFT, JoinType.FULL).get(random.nextInt(3)), inputs);
    List<Request> requests = new ArrayList<>();
    for (int i = random.nextInt(5); i > 0; i--) {
      Action action =
          List.of(BROADCAST, BROADCAST, BROADCAST, STREAM, SHUFFLE, KEEP).get(random.nextInt(6));
      requests.add(ask("s" + random.nextInt(3), action, random.nextInt(inputs.size())));
    }

    Decision decision =
        Decider.decide(
            join,
            requests,
            BUDGET,
            random.nextBoolean() ? new CostModel(Engine.TEZ, Savings.NONE) : null);

    assertThat(decision.verdicts).extracting(verdict -> verdict.request).isEqualTo(requests);
    requests.stream()
        .filter(r -> r.action == STREAM)
        .forEach(r -> assertThat(decision.neverHashed).contains(r.input));
    for (Verdict verdict : decision.verdicts) {
      if (verdict.request.action == BROADCAST && verdict.outcome == Outcome.APPLIED) {
        assertThat(decision.choice.streamed).isNotNegative().isNotEqualTo(verdict.request.input);
      }
    }
    if (decision.is(Kind.BROADCAST)) {
      int streamed = decision.choice.streamed;
      List<Input> hashed = new ArrayList<>(inputs);
      hashed.remove(streamed);
      assertThat(join.whyNotStreamed(streamed)).isEmpty();
      assertThat(decision.neverHashed).isSubsetOf(streamed);
      assertThat(
              inputs.get(streamed).load().bytes()
                  + hashed.stream().mapToDouble(HashTableLoad::memory).sum())
          .isLessThanOrEqualTo(BUDGET);
    }
  }
}
