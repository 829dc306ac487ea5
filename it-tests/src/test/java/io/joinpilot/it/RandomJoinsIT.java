package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.StatementFailed;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.RandomJoins;
import io.joinpilot.it.support.Told;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Even seeds run on Tez and odd ones on MapReduce. -Djoins.first and -Djoins.count choose them. */
class RandomJoinsIT {
  static LongStream seeds() {
    long first = Long.getLong("joins.first", 0);
    return LongStream.range(first, first + Long.getLong("joins.count", 60));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void giveDuckDbsRowsAndALogThatAgreesWithThePlan(long seed) {
    RandomJoins query = new RandomJoins(seed);
    Pilot pilot = Lab.on(seed % 2 == 0 ? "tez" : "mr");
    query.settings.forEach(pilot::set);
    if (!query.rules.isEmpty()) {
      pilot.rules(query.rules.toArray(String[]::new));
    }
    List<String> expected = Lab.sorted(Lab.duckDb().rows(query.sql));
    try {
      Told explained = pilot.explain(query.sql);
      assertThat(explained.console()).doesNotContain("Hive kept its own strategy");
      assertThat(Lab.sorted(pilot.run(query.sql).rows()))
          .as(explained.console())
          .isEqualTo(expected);
    } catch (StatementFailed | AssertionError problem) {
      if (!stockHiveIsRight(pilot, query.sql, expected)) {
        System.out.println("Stock Hive is wrong for seed " + seed + ": " + query);
        Assumptions.abort("stock Hive is wrong too");
      }
      throw new AssertionError(
          "seed " + seed + ": " + query + "\n" + problem.getMessage(), problem);
    }
  }

  private static boolean stockHiveIsRight(Pilot pilot, String sql, List<String> expected) {
    try {
      return Lab.sorted(pilot.withoutHook(sql.replaceAll("/\\*.*?\\*/", "")).rows())
          .equals(expected);
    } catch (StatementFailed e) {
      return false;
    }
  }
}
