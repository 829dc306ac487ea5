package io.joinpilot.it.skew;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Sizes and samples go by a table as Hive reads it, and say when they cannot. */
class SampledAsHiveReadsIT {
  private static void load(String table, String definition, String text) throws IOException {
    Path file = Files.writeString(Lab.server().root().resolve(table + ".txt"), text);
    Lab.once(
        table,
        "CREATE TABLE " + table + " " + definition,
        "LOAD DATA LOCAL INPATH '" + file + "' INTO TABLE " + table);
  }

  /** Three keys in five are 7. */
  private static String keys(String end) {
    return IntStream.range(0, 20_000)
        .mapToObj(row -> (row % 5 < 3 ? 7 : row) + end)
        .collect(joining());
  }

  private static Told spread(String table, String key) {
    return Lab.on("tez")
        .withNoSmallTables()
        .set("joinpilot.spread", table)
        .set("joinpilot.console", "summary")
        .explain("SELECT count(d1.id) FROM %s t LEFT JOIN d1 ON %s = d1.s".formatted(table, key));
  }

  @Test
  void aTextFileJustOverTheSampledMegabyte() throws IOException {
    load("just_over", "(s string)", ("x".repeat(35) + "\n").repeat(29_200));

    assertThat(
            Lab.on("tez")
                .run("SELECT row_count FROM (SELECT joinpilot_stats('just_over')) s")
                .rows())
        .containsExactly(List.of("29200"));
  }

  @Test
  void aSerDeThatGivesEveryColumnAsAString() throws IOException {
    load(
        "csv_keys",
        "(k bigint) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'",
        keys("\n"));
    Pilot pilot =
        Lab.on("tez")
            .withNoSmallTables()
            .set("mapreduce.job.reduces", 8)
            .set("joinpilot.spread", "csv_keys");

    pilot.run(
        "CREATE TABLE csv_joined AS SELECT t.k, d1.id FROM csv_keys t LEFT JOIN d1 ON t.k = d1.s");

    String most =
        "SELECT max(n) < 5000 FROM (SELECT count(*) n FROM csv_joined GROUP BY INPUT__FILE__NAME) files";
    assertThat(pilot.run(most).rows()).containsExactly(List.of("true"));
  }

  @Test
  void recordsWithADelimiterOfTheirOwn() throws IOException {
    load("by_bars", "(k string) TBLPROPERTIES ('textinputformat.record.delimiter'='|')", keys("|"));

    assertThat(spread("by_bars", "t.k").input("t").keySkew).isBetween(0.55, 0.65);
  }

  @Test
  void aKeyThatCannotBeSampledIsSaidToBeSo() {
    Lab.on("tez").sql("CREATE TEMPORARY FUNCTION own_key AS 'io.joinpilot.it.extras.Unchanged'");

    assertThat(spread("f", "own_key(t.s)").console()).contains("cannot be sampled");
  }

  @Test
  void aSymlinkTableIsSaidNotToBeSampled() throws IOException {
    Path target = Files.writeString(Lab.server().root().resolve("linked-rows"), keys("\n"));
    Lab.once(
        "linked",
        "CREATE TABLE linked (k string) STORED AS INPUTFORMAT 'org.apache.hadoop.hive.ql.io.SymlinkTextInputFormat'"
            + " OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat'");
    Files.writeString(Lab.server().root().resolve("warehouse/linked/links"), target.toUri() + "\n");

    assertThat(spread("linked", "t.k").console()).contains("cannot be sampled");
  }

  @Test
  void staleStatisticsDoNotLimitTheSalts() throws IOException {
    Lab.once(
        "stale_key", "CREATE TABLE stale_key (k string)", "INSERT INTO stale_key VALUES ('7')");
    Files.writeString(
        Lab.server().root().resolve("warehouse/stale_key/more"), "7\n".repeat(100_000));
    Pilot pilot =
        Lab.on("mr")
            .withNoSmallTables()
            .set("mapreduce.job.reduces", -1)
            .set("hive.exec.reducers.bytes.per.reducer", 10_000)
            .set("joinpilot.spread", "stale_key");

    Told ran =
        pilot.run(
            "CREATE TABLE stale_key_joined AS SELECT t.k, d1.id FROM stale_key t LEFT JOIN d1 ON t.k = d1.s");

    // One reducer's worth of salts could fill no more than 16 of the 21 files.
    String filled =
        "SELECT count(*) FROM (SELECT INPUT__FILE__NAME FROM stale_key_joined GROUP BY INPUT__FILE__NAME) files";
    assertThat(Integer.parseInt(pilot.withoutHook(filled).text()))
        .as(ran.console())
        .isGreaterThan(16);
  }
}
