package io.joinpilot.it.random;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.support.Lab;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Even seeds run on Tez and odd ones on MapReduce. -Djoins.first and -Djoins.count choose them. */
@Tag("portable")
@Tag("slow")
class RandomJoinsIT {
  private static final List<String> ENGINES = List.of("tez", "mr");
  private static final int MOST_SEEDS_IN_TURN = 100;
  private static final double MOST_SKIPPED = 0.12;
  private static final double LEAST_STEERED = 0.4;

  private static List<Long> seeds() {
    long first = Long.getLong("joins.first", 0);
    String listed = System.getProperty("joins.seeds");
    return listed == null
        ? LongStream.range(first, first + Long.getLong("joins.count", 60)).boxed().toList()
        : Stream.of(listed.split(",")).map(Long::valueOf).toList();
  }

  @Test
  void giveStockHivesRowsAndALogThatAgreesWithThePlan() {
    List<Long> seeds = seeds();
    seeds.forEach(seed -> new RandomJoins(seed, true).tables.forEach(WildTable::load));
    ENGINES.forEach(Lab::on);

    // In a long run the engines go side by side. In one JVM they can disturb each other, so
    // a seed that differs is tried again alone.
    boolean sideBySide = seeds.size() > MOST_SEEDS_IN_TURN;
    IntStream lanes = IntStream.range(0, ENGINES.size());
    List<Trial> trials =
        (sideBySide ? lanes.parallel() : lanes)
                .mapToObj(
                    lane ->
                        seeds.stream()
                            .filter(seed -> seed % 2 == lane)
                            .map(RandomJoinsIT::run)
                            .toList())
                .toList()
                .stream()
                .flatMap(List::stream)
                .map(
                    trial ->
                        sideBySide && trial.verdict == Trial.Verdict.DIFFERENT
                            ? run(trial.seed)
                            : trial)
                .toList();

    Map<Trial.Verdict, Long> counts =
        trials.stream().collect(groupingBy(trial -> trial.verdict, TreeMap::new, counting()));
    long steered = trials.stream().filter(trial -> trial.steered).count();
    Map<String, Long> rewrites =
        trials.stream()
            .flatMap(trial -> trial.rewrites.stream())
            .collect(groupingBy(name -> name, TreeMap::new, counting()));
    System.out.println(
        seeds.size() + " random joins, " + steered + " steered: " + counts + " " + rewrites);
    assertThat(trials).filteredOn(trial -> trial.verdict == Trial.Verdict.DIFFERENT).isEmpty();
    assertThat(trials.stream().filter(trial -> trial.verdict.isSkipped()).count())
        .as("skipped, of %s", counts)
        .isLessThanOrEqualTo((long) (MOST_SKIPPED * seeds.size()));
    assertThat(steered).isGreaterThanOrEqualTo((long) (LEAST_STEERED * seeds.size()));
    if (System.getProperties().stringPropertyNames().stream()
        .noneMatch(name -> name.matches("(joins|lab)\\..*"))) {
      assertThat(rewrites)
          .containsKeys(
              "filter on mr",
              "filter on tez",
              "spread of a full join on mr",
              "spread of a full join on tez");
    }
  }

  private static Trial run(long seed) {
    Trial trial = new Trial(seed, ENGINES.get((int) (seed % 2)));
    System.out.println(
        "seed "
            + seed
            + " "
            + trial.verdict
            + (trial.verdict == Trial.Verdict.DIFFERENT ? "\n" + trial : ""));
    return trial;
  }
}
