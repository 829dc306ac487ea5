package io.joinpilot.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** A query and its right rows, each row a line with spaces between the cells. */
public record Steered(String sql, String... rows) {
  /** Stock Hive shuffles and is right, and so is the broadcast of these tables. */
  public Told broadcast(Pilot pilot, String tables) {
    stockHivePlans(pilot.withNoSmallTables(), "shuffle");
    return hasTheRows(pilot.set("joinpilot.broadcast", tables), "map");
  }

  /** Stock Hive broadcasts and is right, and so is a shuffle of these tables. */
  public Told shuffle(Pilot pilot, String tables) {
    stockHivePlans(pilot, "map");
    return hasTheRows(pilot.set("joinpilot.shuffle", tables), "shuffle");
  }

  /** Stock Hive is right, and a request for the other strategy is refused for this reason. */
  public void isRefused(Pilot pilot, String hivesStrategy, String tables, String reason) {
    stockHivePlans(pilot, hivesStrategy);
    pilot.set(hivesStrategy.equals("map") ? "joinpilot.shuffle" : "joinpilot.broadcast", tables);
    assertThat(hasTheRows(pilot, hivesStrategy).join().requests)
        .isNotEmpty()
        .allMatch(request -> request.outcome.equals("refused"))
        .anyMatch(request -> request.reason.contains(reason));
  }

  public void stockHivePlans(Pilot pilot, String strategy) {
    assertThat(pilot.stock(sql).strategies()).as("stock Hive's plan").containsOnly(strategy);
    assertThat(lines(pilot.withoutHook(sql).rows()))
        .as("stock Hive's rows")
        .containsExactlyInAnyOrder(rows);
  }

  /** A map join of doubtful size is a conditional on MapReduce. */
  public Told hasTheRows(Pilot pilot, String strategy) {
    Told explained = pilot.explain(sql);
    assertThat(explained.hivePlan().strategies())
        .as(explained.console())
        .map(planned -> planned.equals("conditional") ? "map" : planned)
        .containsOnly(strategy);
    Told ran = pilot.run(sql);
    assertThat(lines(ran.rows())).as(sql).containsExactlyInAnyOrder(rows);
    return ran;
  }

  public static List<String> lines(List<List<String>> rows) {
    return rows.stream().map(row -> String.join(" ", row)).toList();
  }
}
