package io.joinpilot.it.random;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.StatementFailed;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Even seeds run on Tez and odd ones on MapReduce. -Djoins.first and -Djoins.count choose them. */
@Tag("portable")
class RandomJoinsIT {
  static LongStream seeds() {
    long first = Long.getLong("joins.first", 0);
    return LongStream.range(first, first + Long.getLong("joins.count", 60));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void giveDuckDbsRowsAndALogThatAgreesWithThePlan(long seed) {
    RandomJoins query = new RandomJoins(seed);
    query.tables.forEach(WildTable::load);
    Pilot pilot = Lab.on(seed % 2 == 0 ? "tez" : "mr");
    query.settings.forEach(pilot::set);
    if (!query.rules.isEmpty()) {
      pilot.rules(query.rules.toArray(String[]::new));
    }
    List<String> expected = query.comparable(Lab.duckDb().rows(query.sql));
    try {
      Told explained = pilot.explain(query.sql);
      assertThat(explained.console()).doesNotContain("Hive kept its own strategy");
      assertThat(query.comparable(pilot.run(query.sql).rows()))
          .as(explained.console())
          .isEqualTo(expected);
    } catch (StatementFailed | AssertionError problem) {
      Optional<List<String>> stock = stockRows(pilot, query);
      if (stock.isEmpty()
          || !(stock.get().equals(expected) || problem instanceof StatementFailed)) {
        Assumptions.abort(
            stock
                .map(rows -> "stock Hive is wrong too: " + difference(rows, expected))
                .orElse("stock Hive fails too"));
      }
      throw new AssertionError(
          "seed " + seed + ": " + query + "\n" + problem.getMessage(), problem);
    }
  }

  private static String difference(List<String> rows, List<String> expected) {
    return "%d rows for %d, with %s for %s"
        .formatted(
            rows.size(),
            expected.size(),
            rows.stream().filter(row -> !expected.contains(row)).limit(2).toList(),
            expected.stream().filter(row -> !rows.contains(row)).limit(2).toList());
  }

  private static Optional<List<String>> stockRows(Pilot pilot, RandomJoins query) {
    try {
      return Optional.of(query.comparable(pilot.withoutHook(query.sqlForStockHive()).rows()));
    } catch (StatementFailed e) {
      return Optional.empty();
    }
  }
}
