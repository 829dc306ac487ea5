package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import io.joinpilot.log.PlanRecord;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Tables whose statistics or size on disk mislead. */
class SizesIT {
  private static final long GB = 1_000_000_000;

  @BeforeAll
  static void createTables() {
    Path warehouse = Lab.server().root().resolve("warehouse");
    String many = "(SELECT 1 FROM f a, f b UNION ALL SELECT 1 FROM f a, f b LIMIT 500000) many";
    Lab.once(
        "misleading",
        hive -> {
          List.of(
                  "SET hive.stats.column.autogather=false",
                  "CREATE TABLE wide STORED AS ORC AS SELECT 9 k, repeat('x', 2000) pad FROM "
                      + many,
                  "CREATE EXTERNAL TABLE wide_external (k int, pad string) STORED AS ORC LOCATION '"
                      + warehouse.resolve("wide")
                      + "'",
                  "CREATE TABLE wide_parquet STORED AS PARQUET AS SELECT k, pad FROM wide LIMIT 100000",
                  "CREATE TABLE arrays STORED AS PARQUET AS SELECT id k, split(repeat('abcdefghij,', 2000), ',') pad FROM f",
                  "CREATE TABLE grown (k int, pad string) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','",
                  "INSERT INTO grown VALUES (9, 'one')",
                  "ANALYZE TABLE grown COMPUTE STATISTICS FOR COLUMNS",
                  "CREATE TABLE zipped (k int, pad string) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','",
                  "CREATE TABLE nothing (k int, pad string) STORED AS ORC",
                  "CREATE TABLE parts (k int, pad string) PARTITIONED BY (p int) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','",
                  "INSERT INTO parts PARTITION (p = 1) VALUES (9, 'a'), (10, 'b')",
                  "INSERT INTO parts PARTITION (p = 2) VALUES (11, 'c')")
              .forEach(hive::run);
          write(warehouse.resolve("grown/copied_in"), 1_350_000);
          write(warehouse.resolve("zipped/rows.gz"), 1_000_000);
          write(warehouse.resolve("parts/p=3/unanalyzed"), 4);
          hive.run("ALTER TABLE parts ADD PARTITION (p = 3)");
        });
  }

  /** Lines of 100 bytes. */
  private static void write(Path file, int rows) {
    byte[] line = ("9," + "y".repeat(97) + "\n").getBytes(StandardCharsets.UTF_8);
    try {
      Files.createDirectories(file.getParent());
      OutputStream plain = Files.newOutputStream(file);
      try (OutputStream out =
          new BufferedOutputStream(
              file.toString().endsWith(".gz") ? new GZIPOutputStream(plain) : plain)) {
        for (int row = 0; row < rows; row++) {
          out.write(line);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String join(String table, String column) {
    return "SELECT f.id, t.%s FROM f LEFT JOIN %s t ON f.k = t.k".formatted(column, table);
  }

  private static Told broadcast(String engine, String table, String column) {
    return Lab.on(engine)
        .set("joinpilot.memory.budget", "150MB")
        .set("joinpilot.broadcast", table)
        .explain(join(table, column));
  }

  private static void assertRefused(Told told) {
    assertThat(told.outcomes())
        .as(told.console())
        .containsExactly("joinpilot.broadcast broadcast t refused");
    assertThat(told.hivePlan().hashed()).isEmpty();
  }

  @OnBothEngines
  void aRepeatedWideColumnIsSizedAsItIsInMemory(String engine) {
    assertThat(Lab.on("mr").stock(join("wide", "pad")).hashed()).containsExactly("t");

    Told withColumn = broadcast(engine, "wide", "pad");

    assertRefused(withColumn);
    assertThat(withColumn.input("t").memory).isBetween(GB, 2 * GB);
    assertThat(withColumn.join().requests.get(0).reason)
        .containsPattern("1\\.\\d GB hashed \\([\\d.]+ KB on disk\\).*150 MB");
    assertThat(broadcast(engine, "wide", "k").hivePlan().hashed()).containsExactly("t");
  }

  @OnBothEngines
  void withoutStatisticsTheFootersAreRead(String engine) {
    assertThat(Lab.on("tez").stock(join("wide_external", "pad")).hashed()).containsExactly("t");

    Told told = broadcast(engine, "wide_external", "pad");

    assertRefused(told);
    assertThat(told.input("t").stats).isEqualTo("missing");
    assertThat(told.input("t").rows).isEqualTo(500_000);
    assertThat(told.input("t").memory).isBetween(GB, 2 * GB);
  }

  @OnBothEngines
  void filesCopiedInMakeStatisticsStale(String engine) {
    assertThat(Lab.on("tez").stock(join("grown", "pad")).hashed()).containsExactly("t");

    Told told = broadcast(engine, "grown", "pad");

    assertRefused(told);
    assertThat(told.input("t").stats).isEqualTo("stale");
    assertThat(told.input("t").size).isBetween(135_000_000L, 135_000_100L);
    assertThat(told.input("t").rows).isBetween(1_300_000L, 1_400_000L);
    assertThat(told.input("t").unanalyzed).containsExactly("default.grown");
  }

  @Test
  void theDaysThatAFilterLeavesOfALongCalendarMayBeTheDaysWithSales() {
    Lab.once(
        "calendar",
        "CREATE TABLE calendar AS SELECT n, n DIV 10 tenth FROM (SELECT posexplode(split(space(999), ' ')) AS (n, s)) t",
        "CREATE TABLE sold AS SELECT id, id % 20 n FROM f",
        "ANALYZE TABLE calendar COMPUTE STATISTICS FOR COLUMNS",
        "ANALYZE TABLE sold COMPUTE STATISTICS FOR COLUMNS");
    String sales = "sold JOIN calendar ON sold.n = calendar.n AND calendar.tenth = 1";
    Pilot pilot = Lab.on("tez");
    assertThat(pilot.withoutHook("SELECT count(*) FROM " + sales).rows())
        .containsExactly(List.of("300"));

    Told told = pilot.explain("SELECT d1.s FROM " + sales + " LEFT JOIN d1 ON sold.id = d1.id");

    assertThat(told.input("(calendar, sold)").rows).isBetween(250L, 350L);
  }

  @OnBothEngines
  void oneStatementBroadcastsALargeTableAndShufflesATinyOne(String engine) {
    String sql = join("grown", "pad") + " LEFT JOIN d3 ON f.k2 = d3.k2 WHERE d3.s IS NULL";
    Pilot pilot = Lab.on(engine).set("joinpilot.broadcast", "grown").set("joinpilot.shuffle", "d3");
    assertThat(pilot.stock(sql).hashed()).contains("d3");
    assertThat(pilot.explain(sql).hivePlan().hashed()).containsExactly("t");
  }

  @Test
  void compressedTextAndParquetDictionariesAreLookedInto() {
    assertThat(broadcast("tez", "zipped", "pad").input("t").rows).isBetween(700_000L, 1_300_000L);
    assertThat(broadcast("tez", "wide_parquet", "pad").input("t").memory)
        .isBetween(200_000_000L, 400_000_000L);
  }

  @Test
  void parquetArraysCountByTheirElementsAndNotByRawDataSize() {
    assertThat(Lab.on("tez").run("SHOW TBLPROPERTIES arrays('rawDataSize')").rows().get(0).get(1))
        .satisfies(raw -> assertThat(Long.parseLong(raw.trim())).isLessThan(1_000_000));
    assertThat(broadcast("tez", "arrays", "pad").input("t").memory).isGreaterThan(600 * 2000 * 10);
  }

  @OnBothEngines
  void onlyThePartitionsReadCount(String engine) {
    Pilot pilot =
        Lab.on(engine).rules("name: doubt, when: { stats: [stale, missing] }, then: shuffle");

    PlanRecord.Input analyzed = pilot.explain(join("parts", "pad") + " AND t.p < 3").input("t");
    PlanRecord.Input all = pilot.explain(join("parts", "pad")).input("t");
    Told empty = pilot.explain(join("nothing", "pad"));

    assertThat(List.of(analyzed.stats, analyzed.rows)).containsExactly("fresh", 3L);
    assertThat(List.of(all.stats, all.rows)).containsExactly("missing", 7L);
    assertThat(empty.console()).contains("t  default.nothing  empty");
    assertThat(empty.outcomes()).isEmpty();
  }

  @Test
  void estimatesAreNotFarBelowTheRows() {
    Pilot pilot = Lab.on("tez").set("hive.cbo.enable", false).set("joinpilot.broadcast", "*");
    for (String input :
        List.of(
            "SELECT f.k2 FROM f LEFT JOIN d3 ON f.k = d3.id WHERE d3.id IS NULL",
            "SELECT f.k2 FROM f JOIN d1 ON f.k = d1.id WHERE f.k BETWEEN 10 AND 13",
            "SELECT k2 FROM f WHERE cast(s AS int) IS NULL")) {
      long actual = Lab.duckDb().rows(input.replace("cast(", "try_cast(")).size();
      List<PlanRecord.Join> joins =
          pilot
              .explain("SELECT d2.id FROM (" + input + ") x FULL OUTER JOIN d2 ON x.k2 = d2.k2")
              .plan()
              .joins;
      assertThat(joins.get(joins.size() - 1).inputs.get(0).rows)
          .as(input)
          .isBetween(actual / 2, actual * 3);
    }
  }

  @Test
  void onMapReduceADoubtfulSizeKeepsTheShuffleAsBackupAndAFailureIsNotRepeated() {
    Pilot pilot = Lab.on("mr").withNoSmallTables().set("joinpilot.broadcast", "parts");
    String sql = "SELECT count(t.pad) FROM f LEFT JOIN parts t ON f.k = t.k";
    String rows =
        "SELECT count(*) FROM f JOIN (VALUES (9), (10), (11), (9), (9), (9), (9)) t(k) USING (k)";
    assertThat(pilot.explain(sql).hivePlan().text()).contains("has a backup stage");
    Told fine = pilot.run(sql);
    assertThat(fine.branches().get(0).reason).isEqualTo("t is broadcast by joinpilot.broadcast");
    assertThat(fine.run().joins.get(0).strategy).isEqualTo("map");

    pilot
        .set("hive.mapjoin.followby.gby.localtask.max.memory.usage", "0.00001")
        .set("hive.mapjoin.check.memory.rows", 1);
    Told failedOver = pilot.run(sql);
    Told next = pilot.run(sql);

    assertThat(failedOver.run().backupsRun).hasSize(1);
    assertThat(next.join().strategy).isEqualTo("shuffle");
    assertThat(next.join().decidedBy).isEqualTo("history");
    List.of(fine, failedOver, next).forEach(ran -> Lab.assertRowsOf(rows, ran.rows()));
  }
}
