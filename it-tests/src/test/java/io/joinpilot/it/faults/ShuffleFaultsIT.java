package io.joinpilot.it.faults;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Steered;
import io.joinpilot.it.support.Told;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What goes wrong in and around a shuffle join where Hive would have had a map join. */
@Tag("portable")
class ShuffleFaultsIT {
  @BeforeAll
  static void createTables() {
    String columns =
        " STORED AS ORC AS SELECT k, k % 7 g, CAST(repeat('ab', 1 + pmod(k * %s, 12)) AS binary) bytes";
    Lab.once(
        "shuffle faults",
        "CREATE TABLE tickets" + columns.replace("%s", "5") + Numbers.upTo(12),
        "CREATE TABLE stubs" + columns.replace("%s", "-1") + Numbers.upTo(12),
        "CREATE TABLE gates STORED AS ORC AS SELECT k, k % 7 g" + Numbers.upTo(12),
        "CREATE TABLE shows (seats int) PARTITIONED BY (k int) STORED AS ORC",
        "INSERT INTO shows PARTITION (k = 1) VALUES (10)",
        "INSERT INTO shows PARTITION (k = 20) VALUES (30)");
  }

  @OnBothEngines
  void binaryKeysOfManyLengths(String engine) {
    new Steered(
            "SELECT count(*) FROM tickets t JOIN (SELECT DISTINCT bytes, g FROM stubs) s ON t.bytes = s.bytes",
            "12")
        .hasTheRows(Lab.on(engine).set("joinpilot.shuffle", "tickets"), "shuffle");
  }

  @OnBothEngines
  void anOnFilterUnderStreamtable(String engine) {
    new Steered(
            "SELECT /*+ STREAMTABLE(t) */ count(*), sum(s.k) FROM tickets t LEFT JOIN stubs s ON t.k = s.k AND t.g > 4",
            "12 11")
        .shuffle(Lab.on(engine).set("hive.cbo.enable", false), "stubs");
  }

  @OnBothEngines
  void aFullJoinWithAnOnFilterGetsItsRowsInHivesOrder(String engine) {
    String sql =
        "SELECT t.k, e.k FROM tickets t LEFT JOIN stubs s ON t.k = s.k + 6"
            + " FULL JOIN gates e ON s.g = e.g AND t.k < 10 AND t.k > e.k";
    Pilot pilot = Lab.on(engine).withNoSmallTables();
    String stock = pilot.stock(sql).stableText();
    pilot
        .set("joinpilot.broadcast", "stubs")
        .rules("name: nulls, when: { join: full }, then: spread");

    Told told = pilot.explain(sql);

    assertThat(told.hivePlan().stableText()).isEqualTo(stock);
    assertThat(told.console())
        .contains(
            "broadcast s refused: left to Hive, as it feeds a FULL OUTER join",
            "refused: Hive's result for a FULL OUTER join with an ON filter depends on the order");
  }

  @Test
  void aShuffleOfEachJoinStaysWithinTezsLimitOfCounters() {
    String sql =
        IntStream.range(1, 11)
            .mapToObj(n -> " JOIN gates t%d ON t%d.k = t%1$d.g".formatted(n, n - 1))
            .collect(joining("", "SELECT count(*) FROM tickets t0", ""));
    Pilot pilot = Lab.on("tez");
    String stock = pilot.stock(sql).stableText();

    Told told = pilot.set("joinpilot.shuffle", "*").explain(sql);

    assertThat(told.hivePlan().stableText()).isEqualTo(stock);
    assertThat(told.console()).contains("raise tez.counters.max");
  }

  @Test
  void aMapJoinOnAWiderKeyAfterAShuffle() {
    String sql =
        "SELECT count(*), sum(s.g) FROM tickets t LEFT JOIN stubs s ON t.k = s.k"
            + " WHERE EXISTS (SELECT 1 FROM gates e WHERE e.k = t.k AND e.g = t.g)";
    Pilot pilot = Lab.on("tez").set("hive.cbo.enable", false);
    new Steered(sql, "12 31").stockHivePlans(pilot, "map");
    pilot.set("joinpilot.shuffle", "stubs");
    assertThat(Steered.lines(pilot.run(sql).rows())).containsExactly("12 31");
    assertThat(pilot.explain(sql).hivePlan().strategies())
        .containsExactlyInAnyOrder("shuffle", "map");
  }

  @Test
  void aFilterBetweenTwoJoinsInJobsOfTheirOwn() {
    Steered joins =
        new Steered(
            "SELECT count(*), sum(t.k) FROM tickets t LEFT JOIN stubs s ON t.g = s.g AND t.k > s.k"
                + " WHERE EXISTS (SELECT 1 FROM gates e WHERE e.k = s.g)",
            "5 45");
    joins.shuffle(Lab.on("mr").set("hive.cbo.enable", false), "stubs,gates");
  }

  @Test
  void partitionPruningBetweenTwoUnions() {
    String sql =
        "SELECT count(*), sum(b.seats) FROM (SELECT k, g FROM tickets UNION ALL SELECT k, g FROM stubs) a"
            + " JOIN gates e ON a.g = e.k"
            + " LEFT JOIN (SELECT k, seats FROM shows UNION ALL SELECT k, g FROM gates WHERE g > 9) b ON a.k = b.k";
    shufflesTheLeftJoin(sql, "24 20");
  }

  @Test
  void partitionPruningThatTwoFaultsForbid() {
    Lab.once(
        "premieres",
        "CREATE TABLE show_times STORED AS ORC AS SELECT CAST(concat('1970-01-01 00:00:', lpad(k, 2, '0')) AS timestamp) moment, k % 7 g"
            + Numbers.upTo(12),
        "CREATE TABLE premieres (seats int) PARTITIONED BY (moment timestamp) STORED AS ORC",
        "INSERT INTO premieres PARTITION (moment = '1970-01-01 00:00:01') VALUES (10)",
        "INSERT INTO premieres PARTITION (moment = '1971-01-01 00:00:00') VALUES (30)");
    String sql =
        "SELECT count(*), sum(b.seats) FROM (SELECT moment, g FROM show_times UNION ALL SELECT moment, g FROM show_times WHERE g > 0) a"
            + " JOIN gates e ON a.g = e.k"
            + " LEFT JOIN (SELECT moment, seats FROM premieres UNION ALL SELECT moment, g FROM show_times WHERE g > 9) b ON a.moment = b.moment";
    shufflesTheLeftJoin(sql, "22 20");
  }

  @Test
  void charKeysThatAreNotAsciiBetweenTwoJobs() {
    Lab.once(
        "chars",
        "CREATE TABLE chars (k int, c char(5)) STORED AS ORC",
        "INSERT INTO chars VALUES (1, '日本'), (2, 'a'), (3, 'a'), (4, 'b')");
    Pilot pilot = Lab.on("mr").set("mapreduce.job.reduces", 1).set("hive.cbo.enable", false);
    String sql = "SELECT count(*) FROM chars x JOIN chars y ON x.k = y.k JOIN chars z ON y.c = z.c";
    assertThat(pilot.withoutHook(sql).rows()).containsExactly(List.of("6"));

    assertThat(pilot.set("joinpilot.shuffle", "chars").run(sql).rows())
        .containsExactly(List.of("6"));
  }

  private static void shufflesTheLeftJoin(String sql, String row) {
    new Steered(sql, row).stockHivePlans(Lab.on("tez"), "map");
    Told ran = Lab.on("tez").rules("name: outer, when: { join: left }, then: shuffle").run(sql);
    assertThat(Steered.lines(ran.rows())).containsExactly(row);
    assertThat(ran.plan().joins).extracting(join -> join.strategy).contains("shuffle");
  }
}
