package io.joinpilot.trial;

import io.joinpilot.feedback.Comparison;
import io.joinpilot.join.Words;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs one query with Hive's own plan and steered, in turns. */
final class Duel {
  private final Server server;
  private final Sides sides;
  private final Consumer<String> progress;
  private final Query query;
  private final Finding finding;
  private final Side hives = new Side(false);
  private final Side steered = new Side(true);

  Duel(Server server, Sides sides, Consumer<String> progress, Query query, Finding finding) {
    this.server = server;
    this.sides = sides;
    this.progress = progress;
    this.query = query;
    this.finding = finding;
  }

  Finding run(int runs) throws SQLException {
    hives.plan(query.sql());
    steered.plan(query.sql());
    if (!hives.deciders.isEmpty()) {
      throw new Sides.Stuck(
          "the server's "
              + String.join(", ", hives.deciders)
              + " cannot be switched off by a connection");
    }
    finding.steeredBy = steered.deciders;
    if (hives.failure == null && steered.failure == null && steered.deciders.isEmpty()) {
      return finding.is(Finding.SAME_PLAN, null);
    }
    Checksum.Probe probe = probe(query);
    for (int run = 0; run < runs; run++) {
      for (Side side :
          run % 2 == 0 ? Arrays.asList(hives, steered) : Arrays.asList(steered, hives)) {
        side.run(probe, "run " + (run + 1) + " of " + runs);
      }
    }
    finding.hiveMillis = hives.median();
    finding.steeredMillis = steered.median();
    if (hives.failure != null || steered.failure != null) {
      finding.failedOn =
          steered.failure == null ? "hive" : hives.failure == null ? "steered" : "both";
      return finding.is(Finding.FAILED, hives.failure == null ? steered.failure : hives.failure);
    }
    finding.verdict = Words.of(Comparison.ofMillis(steered.millis, hives.millis).verdict);
    return compareRows(probe);
  }

  /** The calls that sum a query's rows can themselves keep its joins from being steered. */
  private Checksum.Probe probe(Query summed) throws SQLException {
    sides.take(false);
    Checksum.Probe probe = Checksum.probe(summed, server);
    return isSteeredAlike(probe.sql) ? probe : Checksum.inClient(summed);
  }

  private boolean isSteeredAlike(String sql) throws SQLException {
    Side other = new Side(true);
    other.plan(sql);
    return other.deciders.equals(steered.deciders);
  }

  private Finding compareRows(Checksum.Probe probe) throws SQLException {
    if (agree(hives.results)
        && agree(steered.results)
        && agree(Arrays.asList(hives.results.get(0), steered.results.get(0)))) {
      return finding.is(
          Finding.SAME_ROWS,
          query.picksAnyRows()
              ? "only their number is compared, as its LIMIT has no ORDER BY"
              : null);
    }
    if (hives.results.size() == 1) {
      hives.run(probe, "once more");
    }
    if (!agree(hives.results)) {
      return finding.is(Finding.NOT_REPEATABLE, "Hive's own runs give different rows");
    }
    long rows = hives.results.get(0).rows;
    long steeredRows =
        steered.results.stream()
            .mapToLong(each -> each.rows)
            .filter(count -> count != rows)
            .findFirst()
            .orElse(rows);
    if (query.hasLimit() && rows == steeredRows && agreeWithoutLimit()) {
      return finding.is(
          Finding.SAME_ROWS,
          "they agree only without its LIMIT, as when that cuts through rows that tie");
    }
    return finding.is(
        Finding.DIFFERENT_ROWS,
        rows
            + " with Hive's own plan, "
            + steeredRows
            + " steered"
            + (query.hasInnerLimit() ? "; a LIMIT in a subquery may keep other rows" : ""));
  }

  private boolean agreeWithoutLimit() {
    Query unlimited = query.withoutLimit();
    try {
      if (!isSteeredAlike(unlimited.sql())) {
        return false;
      }
      Checksum.Probe whole = probe(unlimited);
      sides.take(false);
      Checksum own = whole.run(server);
      sides.take(true);
      return own.isSameAs(whole.run(server));
    } catch (SQLException unexplained) {
      return false;
    }
  }

  private boolean agree(List<Checksum> results) {
    return results.stream()
        .allMatch(
            each ->
                query.picksAnyRows()
                    ? each.rows == results.get(0).rows
                    : each.isSameAs(results.get(0)));
  }

  private final class Side {
    final List<Checksum> results = new ArrayList<>();
    final List<Long> millis = new ArrayList<>();
    Set<String> deciders = Collections.emptySet();
    @Nullable String failure;
    private final boolean isSteered;

    Side(boolean isSteered) {
      this.isSteered = isSteered;
    }

    void plan(String sql) throws SQLException {
      sides.take(isSteered);
      try {
        deciders = sides.deciders(sql);
      } catch (SQLException e) {
        failure = Server.describe(e);
      }
    }

    void run(Checksum.Probe probe, String which) throws SQLException {
      if (failure == null) {
        progress.accept(
            finding.statement + ": " + which + (isSteered ? ", steered" : ", Hive's own plan"));
        sides.take(isSteered);
        long start = System.nanoTime();
        try {
          results.add(probe.run(server));
          millis.add(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
        } catch (SQLException e) {
          failure = Server.describe(e);
        }
      }
    }

    @Nullable Long median() {
      return millis.stream().sorted().skip(millis.size() / 2).findFirst().orElse(null);
    }
  }
}
