package io.joinpilot.it.random;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.StatementFailed;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import io.joinpilot.log.PlanRecord;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** One random statement, steered, and held against stock Hive and DuckDB. */
final class Trial {
  enum Verdict {
    SAME_AS_STOCK_AND_DUCKDB,
    /** DuckDB cannot run it. */
    SAME_AS_STOCK,
    /** Hive means something else by it than DuckDB, or is wrong in any plan. */
    SAME_AS_STOCK_BUT_NOT_DUCKDB,
    RIGHT_WHERE_STOCK_IS_NOT,
    SKIPPED_AS_STOCK_FAILS,
    SKIPPED_AS_STOCK_IS_WRONG,
    DIFFERENT;

    boolean isSkipped() {
      return name().startsWith("SKIPPED");
    }
  }

  final long seed;
  final Verdict verdict;
  boolean steered;

  /** Such as {@code spread of a full join on tez}. */
  final Set<String> rewrites = new TreeSet<>();

  String account = "";
  private final RandomJoins query;
  private final Pilot pilot;

  Trial(long seed, String engine) {
    this.seed = seed;
    query = new RandomJoins(seed, true);
    pilot = Lab.on(engine);
    query.requests.settings.forEach(pilot::set);
    if (!query.requests.rules.isEmpty()) {
      pilot.rules(query.requests.rules.toArray(String[]::new));
    }
    verdict = judge();
  }

  private Verdict judge() {
    Optional<List<String>> stock = stockRows(query);
    Optional<List<String>> duckDb = duckDbRows(query);
    Optional<List<String>> ours = Optional.empty();
    try {
      Told explained = pilot.explain(query.sql);
      account = explained.console();
      explained.plans().forEach(this::noteRewrites);
      steered = !account.contains("Hive's own plan\n");
      assertThat(account).doesNotContain("Hive kept its own strategy");
      ours = Optional.of(query.comparable(pilot.run(query.sql).rows()));
    } catch (StatementFailed | AssertionError problem) {
      account += "\n" + problem.getMessage();
    }
    if (ours.isPresent() && ours.equals(stock)) {
      return duckDb.isEmpty()
          ? Verdict.SAME_AS_STOCK
          : ours.equals(duckDb)
              ? Verdict.SAME_AS_STOCK_AND_DUCKDB
              : Verdict.SAME_AS_STOCK_BUT_NOT_DUCKDB;
    } else if (ours.isPresent() && ours.equals(duckDb)) {
      return Verdict.RIGHT_WHERE_STOCK_IS_NOT;
    } else if (stock.isEmpty()) {
      return Verdict.SKIPPED_AS_STOCK_FAILS;
    }
    account += ours.map(rows -> "\n" + difference(rows, stock.get())).orElse("");
    return ours.isPresent() && isStockWrong(stock, duckDb, ours.get())
        ? Verdict.SKIPPED_AS_STOCK_IS_WRONG
        : Verdict.DIFFERENT;
  }

  private void noteRewrites(PlanRecord plan) {
    for (PlanRecord.Join join : plan.joins) {
      String where = (join.type.equals("full") ? " of a full join" : "") + " on " + plan.engine;
      join.rewrites().forEach(rewrite -> rewrites.add(rewrite.name + where));
    }
  }

  /**
   * That DuckDB disagrees is not enough: a plan of Hive's must side with DuckDB or with us, or
   * stock Hive must disagree with its own plainest plan. With awkward expressions, the same joins
   * without them are asked about.
   */
  private boolean isStockWrong(
      Optional<List<String>> stock, Optional<List<String>> duckDb, List<String> ours) {
    if (!stock.equals(duckDb)
        && new MendedStock(query, pilot)
            .givesOneOf(Stream.concat(duckDb.stream(), Stream.of(ours)).toList())) {
      return true;
    }
    RandomJoins plain = new RandomJoins(seed, false);
    Optional<List<String>> rows = duckDb.isPresent() ? stock : stockRows(plain);
    Optional<List<String>> right = duckDbRows(plain);
    if (rows.equals(right)) {
      return false;
    } else if (duckDb.isEmpty()
        && right.equals(Optional.of(plain.comparable(pilot.run(plain.sql).rows())))) {
      return true;
    }
    pilot
        .set("hive.auto.convert.join", false)
        .set("hive.vectorized.execution.enabled", false)
        .set("mapreduce.job.reduces", 1);
    return !rows.equals(stockRows(plain));
  }

  private Optional<List<String>> stockRows(RandomJoins of) {
    try {
      return Optional.of(of.comparable(pilot.withoutHook(of.sqlForStockHive()).rows()));
    } catch (StatementFailed e) {
      return Optional.empty();
    }
  }

  private static synchronized Optional<List<String>> duckDbRows(RandomJoins of) {
    return of.sqlForDuckDb().map(sql -> of.comparable(Lab.duckDb().rows(sql)));
  }

  private static String difference(List<String> rows, List<String> expected) {
    return "%d rows for stock Hive's %d, with %s for %s"
        .formatted(
            rows.size(),
            expected.size(),
            rows.stream().filter(row -> !expected.contains(row)).limit(2).toList(),
            expected.stream().filter(row -> !rows.contains(row)).limit(2).toList());
  }

  @Override
  public String toString() {
    return "seed " + seed + ": " + query + "\n" + account;
  }
}
