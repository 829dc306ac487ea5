package io.joinpilot.it.differential;

import java.util.ArrayList;
import java.util.List;

/** What the comparisons on one engine came to. */
final class Tally {
  int joins;
  int failedInStockHive;
  int steeredRuns;
  final List<String> differences = new ArrayList<>();

  @Override
  public String toString() {
    return "%d statements with joins, %d of which stock Hive cannot run; %d steered runs, %d differ"
        .formatted(joins, failedInStockHive, steeredRuns, differences.size());
  }
}
