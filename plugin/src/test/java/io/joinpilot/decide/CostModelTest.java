package io.joinpilot.decide;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.decide.Choice.Kind;
import io.joinpilot.decide.MadeUpJoin.Input;
import io.joinpilot.join.Engine;
import io.joinpilot.join.JoinType;
import io.joinpilot.join.SizedBy;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CostModelTest {
  /** Of a join that Hive would shuffle. */
  private static Choice auto(Engine engine, Input... inputs) {
    return auto(engine, MadeUpJoin.inner(inputs));
  }

  private static Choice auto(Engine engine, Join join) {
    return Decider.decide(join, List.of(), 1_000_000_000, new CostModel(engine, Savings.NONE))
        .choice;
  }

  private static Input fact(long rows, long tasks, boolean bucketed) {
    return new Input("fact", rows, tasks, HashTableLoad.NONE, bucketed);
  }

  @ParameterizedTest
  @EnumSource
  void aTableWorthHashingInTwoTasksIsNotInAThousand(Engine engine) {
    Input dimension = new Input("dimension", 5_000_000);
    assertThat(auto(engine, fact(100_000_000, 2, false), dimension).streamed).isZero();
    assertThat(auto(engine, fact(100_000_000, 1_000, false), dimension).kind)
        .isEqualTo(Kind.HIVES_OWN);
    assertThat(
            auto(
                    engine,
                    MadeUpJoin.inner(fact(100_000_000, 1_000, false), dimension).thatHiveStreams(0))
                .kind)
        .isEqualTo(Kind.SHUFFLE);
    assertThat(
            auto(engine, fact(10_000_000_000L, 1_000, false), new Input("small", 50_000)).streamed)
        .isZero();
  }

  @ParameterizedTest
  @EnumSource
  void aBucketedJoinIsLeftToHiveUnlessABroadcastIsFarAhead(Engine engine) {
    assertThat(auto(engine, fact(100_000_000, 2, true), new Input("d", 10_000_000)).kind)
        .isEqualTo(Kind.HIVES_OWN);
    assertThat(auto(engine, fact(100_000_000, 2, true), new Input("d", 100)).kind)
        .isEqualTo(Kind.BROADCAST);
  }

  @ParameterizedTest
  @EnumSource
  void aBroadcastOfHivesIsOverruledIfItCannotFitAndNotIfItsSizeIsUnknownOrAGuess(Engine engine) {
    Input fact = fact(1_000_000_000, 2, false);
    Input large = new Input("d", 30_000_000);
    assertThat(auto(engine, MadeUpJoin.inner(fact, large).thatHiveStreams(0)).kind)
        .isEqualTo(Kind.SHUFFLE);
    for (Input doubtful : List.of(large.by(SizedBy.GUESS), new Input("d", -1))) {
      assertThat(auto(engine, MadeUpJoin.inner(fact, doubtful).thatHiveStreams(0)).kind)
          .isEqualTo(Kind.HIVES_OWN);
    }
  }

  @ParameterizedTest
  @EnumSource
  void hivesPlanStaysUnlessAnotherIsClearlyCheaper(Engine engine) {
    MadeUpJoin join = MadeUpJoin.inner(fact(1_000_000, 1, false), new Input("d", 900_000));
    assertThat(auto(engine, join.thatHiveStreams(0)).kind).isEqualTo(Kind.HIVES_OWN);
    assertThat(auto(engine, join.thatHiveStreams(1)).kind).isEqualTo(Kind.HIVES_OWN);
    MadeUpJoin lopsided = MadeUpJoin.inner(fact(10_000_000, 1, false), new Input("d", 1_000));
    assertThat(auto(engine, lopsided.thatHiveStreams(1)).streamed).isZero();
  }

  @Test
  void aShuffleThatSeveralJoinsShareIsNotGivenUpForAHashTableInEach() {
    Input sales = fact(3_000_000, 1, false);
    Input returns = new Input("returns", 1_000_000);
    assertThat(auto(Engine.TEZ, sales, returns).kind).isEqualTo(Kind.BROADCAST);
    assertThat(auto(Engine.TEZ, sales.sharedBy(6), returns.sharedBy(6)).kind)
        .isEqualTo(Kind.HIVES_OWN);
  }

  @Test
  void aMillionRowsAreHashedForAFewOnlyIfNoReducersWouldHaveSharedThem() {
    MadeUpJoin join =
        new MadeUpJoin(JoinType.LEFT, List.of(new Input("few", 500), new Input("many", 1_000_000)));
    assertThat(auto(Engine.TEZ, join.shuffledTo(4)).kind).isEqualTo(Kind.HIVES_OWN);
    assertThat(auto(Engine.TEZ, join.shuffledTo(1)).kind).isEqualTo(Kind.BROADCAST);
  }

  @Test
  void onlyMapReduceStreamsTheFewRowsThatAFilterLeavesOfALargeTable() {
    Input filtered = new Input("filtered", 50_000, 1, HashTableLoad.NONE, false, 10_000_000);
    Input whole = new Input("whole", 200_000);

    assertThat(auto(Engine.TEZ, filtered, whole).streamed).isOne();
    assertThat(auto(Engine.MR, filtered, whole).streamed).isZero();
  }

  @Test
  void onlyMapReduceKeepsStreamingAMapJoinsRowsPastASomewhatLargerTable() {
    HashTableLoad earlier = HashTableLoad.ours(List.of(new Input("first", 100)), Long.MAX_VALUE);
    Input joined = new Input("joined", 30_000, 1, earlier, false);
    Input dimension = new Input("dimension", 70_000);

    assertThat(auto(Engine.TEZ, joined, dimension).streamed).isOne();
    assertThat(auto(Engine.MR, joined, dimension).streamed).isZero();
  }

  @Test
  void mapReduceDoesNotLeaveAThousandTasksScanToTheLocalTask() {
    Input left = new Input("left", 10_000, 1_000, HashTableLoad.NONE, false, 1e10);
    Input right = new Input("right", 10_000, 1_000, HashTableLoad.NONE, false, 1e10);

    assertThat(auto(Engine.MR, left, right).kind).isEqualTo(Kind.HIVES_OWN);
  }

  @Test
  void aLongScanIsNoReasonToGiveUpABucketedJoin() {
    Input filtered = new Input("fact", 10_000_000, 1_000, HashTableLoad.NONE, true, 1e10);

    assertThat(auto(Engine.MR, filtered, new Input("d", 300_000)).kind).isEqualTo(Kind.HIVES_OWN);
  }

  @Property(seed = "3")
  void moreTasksNeverTurnAShuffleIntoABroadcast(
      @ForAll Engine engine,
      @ForAll @IntRange(max = 20_000_000) int rows,
      @ForAll @IntRange(min = 1, max = 2_000) int tasks) {
    Input dimension = new Input("dimension", rows);
    boolean withMore =
        auto(engine, fact(200_000_000, tasks + 100, false), dimension).kind == Kind.BROADCAST;
    boolean withFewer =
        auto(engine, fact(200_000_000, tasks, false), dimension).kind == Kind.BROADCAST;
    assertThat(withFewer || !withMore).isTrue();
  }
}
