package io.joinpilot.it.differential;

import java.util.ArrayList;
import java.util.List;

/** What some comparisons came to. */
final class Tally {
  int joins;
  int failedInStockHive;
  int steeredRuns;
  final List<String> differences = new ArrayList<>();

  void add(Tally other) {
    joins += other.joins;
    failedInStockHive += other.failedInStockHive;
    steeredRuns += other.steeredRuns;
    differences.addAll(other.differences);
  }

  boolean isClean() {
    return differences.isEmpty() && failedInStockHive == 0;
  }

  @Override
  public String toString() {
    return "%d statements with joins, %d of which stock Hive cannot run; %d steered runs, %d differ"
        .formatted(joins, failedInStockHive, steeredRuns, differences.size());
  }
}
