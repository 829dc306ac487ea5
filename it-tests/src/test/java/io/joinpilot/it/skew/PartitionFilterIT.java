package io.joinpilot.it.skew;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.joinpilot.it.fixture.HiveVersion;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import io.joinpilot.log.RunRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * On MapReduce, a table that is joined on its partition columns reads only those that can match.
 */
@Tag("portable")
class PartitionFilterIT {
  private static final int PARTITIONS = 24;
  private static final int ROWS_EACH = 100;
  private static final String RULE = "name: days, when: { reads: daily }, then: filter";
  private static final String SELECT = "SELECT count(*), sum(s.id) FROM daily s ";
  private static final String SUNDAYS = SELECT + "JOIN almanac c ON s.d = c.d WHERE c.weekday = 0";

  /** Twelve days in each of two regions. Days 0 and 7 are Sundays. */
  @BeforeAll
  static void createTables() {
    String columns =
        "CAST(k AS int) id, CAST(k % 12 AS int) d, concat('0', CAST(k % 24 DIV 12 AS string)) region";
    SkewedTables.create(
        "almanac",
        "ORC",
        40,
        "CAST(k AS int) d, CAST(k % 7 AS int) weekday, CAST(k AS bigint) serial, concat('0', CAST(k % 2 AS string)) region");
    SkewedTables.create(
        "receipts", "ORC", PARTITIONS * ROWS_EACH, "CAST(k AS int) id, CAST(k % 3 AS int) till");
    Lab.once(
        "daily",
        hive -> {
          hive.set("hive.exec.dynamic.partition.mode", "nonstrict");
          hive.run(
              "CREATE TABLE daily (id int) PARTITIONED BY (d int, region string) STORED AS ORC");
          hive.run(
              "INSERT INTO daily PARTITION (d, region) SELECT "
                  + columns
                  + Numbers.upTo(PARTITIONS * ROWS_EACH));
          Lab.duckDb()
              .run(
                  "CREATE TABLE daily AS SELECT %s FROM range(%d) numbers(k)"
                      .formatted(columns.replace(" DIV ", " // "), PARTITIONS * ROWS_EACH));
        });
  }

  private static Pilot pilot(String strategy) {
    return switch (strategy) {
      case "Hive's map join" -> Lab.on("mr").rules(RULE);
      case "Hive's shuffle" -> Lab.on("mr").withNoSmallTables().rules(RULE);
      case "Hive's conditional" ->
          Lab.on("mr").set("hive.auto.convert.join.noconditionaltask", false).rules(RULE);
      case "our conditional" ->
          Lab.on("mr")
              .withNoSmallTables()
              .set("joinpilot.memory.budget", "10KB")
              .rules(RULE, "name: small, when: { table: almanac }, then: broadcast");
      default ->
          Lab.on("mr")
              .withNoSmallTables()
              .rules(RULE, "name: small, when: { table: almanac }, then: broadcast");
    };
  }

  /** The rows that came from the table are Hive's own count. */
  private static void reads(int partitions, Told ran) {
    List<RunRecord.Input> inputs =
        ran.run().joins.stream().flatMap(join -> join.inputs.stream()).toList();
    assertThat(inputs)
        .as(ran.console())
        .filteredOn(input -> input.partitions != null)
        .extracting(input -> input.partitionsRead + " of " + input.partitions)
        .containsExactly(partitions + " of " + PARTITIONS);
    assertThat(inputs)
        .filteredOn(input -> input.alias.equals("s"))
        .singleElement()
        .satisfies(
            input -> {
              assertThat(input.rows).isEqualTo((long) partitions * ROWS_EACH);
              assertThat(input.partial).isTrue();
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Hive's map join",
        "Hive's shuffle",
        "Hive's conditional",
        "our map join",
        "our conditional"
      })
  void onlyThePartitionsThatTheOtherSideHasAreRead(String strategy) {
    Pilot pilot = pilot(strategy);
    assertThat(pilot.stock(SUNDAYS).text()).doesNotContain("Partition Filter");
    Told explained = pilot.explain(SUNDAYS);
    assertThat(explained.hivePlan().text()).as(explained.console()).contains("Partition Filter");

    Told ran = pilot.run(SUNDAYS);

    Lab.assertRowsOf(SUNDAYS, ran.rows());
    assertThat(ran.outcomes()).contains("days filter s applied");
    assertThat(ran.console()).contains("read 4 of the 24 partitions of s");
    reads(4, ran);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2  | JOIN almanac c ON s.d = c.d AND s.region = c.region WHERE c.weekday = 0",
        "4  | JOIN almanac c ON s.d = c.serial WHERE c.weekday = 0",
        "12 | JOIN almanac c ON CAST(s.region AS int) = c.d WHERE c.weekday = 0",
        "2  | RIGHT JOIN almanac c ON s.d + 1 = c.d WHERE c.weekday = 0",
        "4  | WHERE s.d IN (SELECT d FROM almanac c WHERE weekday = 0)",
        "14 | JOIN (SELECT min(d) d FROM almanac GROUP BY weekday) c ON s.d = c.d",
        "4  | LEFT JOIN receipts t ON s.id = t.id AND t.till = 1 JOIN almanac c ON s.d + 1 = c.d + 1 WHERE c.weekday = 0",
        "1  | JOIN almanac c ON s.d = c.d WHERE c.weekday * c.d = 41"
      })
  void keysMayBeSeveralCastOrComputed(int partitions, String join) {
    for (String strategy : List.of("Hive's shuffle", "our map join")) {
      Told ran = pilot(strategy).run(SELECT + join);

      Lab.assertRowsOf(SELECT + join, ran.rows());
      assertThat(ran.console())
          .as(strategy)
          .contains("read " + partitions + " of the 24 partitions");
    }
  }

  @Test
  void aTableThatAnEarlierJobReadsIsFilteredToo() {
    String sql =
        "SELECT count(*), sum(t.till) FROM daily s LEFT JOIN receipts t ON s.id = t.id JOIN almanac c ON s.d = c.d WHERE c.weekday = 0";

    Told ran = Lab.on("mr").withNoSmallTables().rules(RULE).run(sql);

    Lab.assertRowsOf(sql, ran.rows());
    reads(4, ran);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTableThatIsHashedIsFilteredByTheRowsOfAnEarlierJob(boolean withBackup) {
    String sql = SELECT + "JOIN (SELECT min(d) d FROM almanac GROUP BY weekday) c ON s.d = c.d";
    Pilot pilot =
        Lab.on("mr")
            .set("joinpilot.memory.budget", withBackup ? "2MB" : "1GB")
            .rules(RULE, "name: hashed, when: { table: daily }, then: broadcast");

    Told ran = pilot.run(sql);

    Lab.assertRowsOf(sql, ran.rows());
    assertThat(ran.input("s").broadcast).isTrue();
    assertThat(ran.console()).contains("read 14 of the 24 partitions");
  }

  @Test
  void hivesSkewOptimizerDoesNotRunTheJoinBeforeTheFilter() {
    String sql =
        "SELECT count(*), sum(s.total) FROM (SELECT d, sum(id) total FROM daily GROUP BY d) s JOIN (SELECT c.d FROM almanac c JOIN receipts t ON c.serial = t.id WHERE c.weekday = 0) c ON s.d = c.d";
    Pilot pilot =
        Lab.on("mr")
            .set("hive.auto.convert.join", false)
            .set("hive.optimize.skewjoin", true)
            .set("hive.cbo.enable", false)
            .rules(RULE);

    Told ran = pilot.run(sql);

    Lab.assertRowsOf(sql, ran.rows());
    assertThat(ran.console()).contains("read 4 of the 24 partitions");
  }

  @Test
  void aKeyThatIsCastFromACharIsLeftToTheJoin() {
    Lab.once(
        "region_codes",
        "CREATE TABLE region_codes (k int, code char(5)) STORED AS ORC",
        "INSERT INTO region_codes VALUES (1, '日本'), (2, '00'), (3, '01')");
    Pilot pilot =
        Lab.on("mr").set("hive.cbo.enable", false).set("hive.auto.convert.join", false).rules(RULE);

    Told ran =
        pilot.run(
            "SELECT count(*) FROM daily s JOIN (SELECT code FROM region_codes WHERE k > 0) c ON s.region = CAST(c.code AS string)");

    assertThat(ran.rows()).containsExactly(List.of("2400"));
    assertThat(ran.console()).contains("another value in the server");
  }

  @Test
  void aKeyThatDependsOnATasksTimeZoneIsLeftToTheJoin() {
    assumeTrue(HiveVersion.underTest() != HiveVersion.V3_1, "there the function always uses UTC");

    Told told =
        pilot("Hive's shuffle").explain(SELECT + "JOIN almanac c ON from_unixtime(s.d) = c.region");

    assertThat(told.join().requests.get(0).reason).contains("another value in the server");
    assertThat(told.hivePlan().text()).doesNotContain("Partition Filter");
  }

  @Test
  void twoFiltersOfOneScanTellWhatItReadAfterBoth() {
    String sql =
        SELECT
            + "JOIN almanac c ON s.d = c.d JOIN almanac r ON s.region = r.region WHERE c.weekday = 0 AND r.d = 1";

    Told ran = pilot("Hive's shuffle").run(sql);

    Lab.assertRowsOf(sql, ran.rows());
    assertThat(ran.run().joins.stream().flatMap(join -> join.inputs.stream()))
        .filteredOn(input -> input.partitions != null)
        .extracting(input -> input.partitionsRead + " of " + input.partitions)
        .containsExactly("2 of 24", "2 of 24");
  }

  @Test
  void autoFiltersOnlyWhereManyPartitionsGo() {
    Lab.once(
        "many_days",
        "CREATE TABLE many_days (id int) PARTITIONED BY (d int)",
        IntStream.range(0, 40)
            .mapToObj(" PARTITION (d = %d)"::formatted)
            .collect(joining("", "ALTER TABLE many_days ADD", "")),
        "INSERT INTO many_days PARTITION (d = 7) SELECT id FROM receipts",
        "ANALYZE TABLE almanac COMPUTE STATISTICS FOR COLUMNS");
    Pilot pilot = Lab.on("mr").set("joinpilot.auto", true);
    String all = "SELECT count(*) FROM many_days s JOIN almanac c ON s.d = c.d";

    Told ran = pilot.run(all + " WHERE c.weekday = 0");

    assertThat(ran.rows()).containsExactly(List.of("2400"));
    assertThat(ran.console()).contains("read 6 of the 40 partitions of s");
    assertThat(pilot.explain(all).hivePlan().text()).doesNotContain("Partition Filter");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "daily s LEFT JOIN almanac c ON s.d = c.d | preserved side",
        "daily s JOIN almanac c ON s.id = c.d | not worked out from partition columns",
        "daily s JOIN almanac c ON s.d <=> c.d | null-safe",
        "(SELECT * FROM daily ORDER BY id LIMIT 9) s JOIN almanac c ON s.d = c.d | LIMIT"
      })
  void aRefusalNamesItsCause(String from, String cause) {
    Told told = pilot("Hive's shuffle").explain("SELECT count(*) FROM " + from);

    assertThat(told.join().requests.get(0).reason).contains(cause);
    assertThat(told.hivePlan().text()).doesNotContain("Partition Filter");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Hive's map join", "Hive's shuffle"})
  void theKeysAreThoseThatTheOtherSideHasWhenTheStatementRuns(String strategy) throws IOException {
    Lab.once("chosen_days", "CREATE TABLE chosen_days (d int)");
    Path days = Lab.server().root().resolve("warehouse/chosen_days/days");
    Pilot pilot =
        pilot(strategy)
            .set("test.write.path", days)
            .set("test.write.lines", "3 4 5")
            .set("hive.exec.pre.hooks", "io.joinpilot.it.extras.WritesAFile");
    Files.writeString(days, "1\n");

    Told ran =
        pilot.run("SELECT s.d, count(*) FROM daily s JOIN chosen_days c ON s.d = c.d GROUP BY s.d");

    assertThat(Lab.sorted(ran.rows())).containsExactly("[3, 200]", "[4, 200]", "[5, 200]");
    reads(6, ran);
  }
}
