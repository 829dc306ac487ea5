package io.joinpilot.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveVersion;
import io.joinpilot.it.support.HivePlan;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Steered;
import io.joinpilot.it.support.Told;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * On MapReduce a table is read by the local task, a mapper or a vectorized one, by the strategy.
 */
@Tag("portable")
class ReaderFaultsIT {
  private static final String CSV =
      " (k string, v int) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','";
  private static final String HEADER = "'skip.header.line.count'='1'";

  @BeforeAll
  static void createTables() {
    Lab.once(
        "reader faults",
        "CREATE TABLE partner STORED AS ORC AS SELECT k, cast(n + 11.34 AS decimal(6,2)) p, n,"
            + " repeat(md5(cast(n AS string)), 9) pad"
            + " FROM (SELECT posexplode(array('k', 'a', 'é', 'end')) AS (n, k)) t");
  }

  @Test
  void aDecimalPartitionColumn() {
    Lab.on("tez")
        .sql(
            "CREATE TABLE by_price (v int) PARTITIONED BY (p decimal(6,2)) STORED AS ORC",
            "INSERT INTO by_price PARTITION (p = 12.34) VALUES (1), (2)");
    Steered join =
        new Steered(
            "SELECT t.v, t.p FROM by_price t JOIN partner o ON t.p = o.p", "1 12.34", "2 12.34");
    streams(join);
    join.shuffle(Lab.on("mr"), "partner");
  }

  @Test
  void headersFootersAndRecordDelimiters() throws IOException {
    text("headed", HEADER, "k,v\na,1\n");
    text("barred", "'textinputformat.record.delimiter'='|'", "end,1|a,1");
    for (Steered join :
        List.of(withPartner("headed", "a 1"), withPartner("barred", "a 1", "end 1"))) {
      join.shuffle(Lab.on("mr"), "partner");
      streams(join);
    }
    text("footed", HEADER + ", 'skip.footer.line.count'='1'", "k,v\na,1\nend,2\n");
    if (HiveVersion.underTest() == HiveVersion.V3_1) {
      withPartner("footed", "a 1").shuffle(Lab.on("mr"), "partner");
    } else {
      withPartner("footed", "a 1").isRefused(Lab.on("mr"), "map", "partner", "footer");
    }
  }

  @Test
  void aSampleJoinedToTextWithAHeader() throws IOException {
    text("beside_sample", HEADER, "k,v\na,1\n");
    new Steered(
            "SELECT t.v FROM partner TABLESAMPLE (100 PERCENT) o JOIN beside_sample t ON t.k = o.k",
            "1")
        .isRefused(Lab.on("mr"), "map", "partner", "sample");
  }

  @Test
  void aSampleInAnEarlierJob() throws IOException {
    text("after_sample", "'textinputformat.record.delimiter'='|'", "end,1|a,1");
    new Steered(
            "SELECT t.k, t.v FROM (SELECT k FROM partner TABLESAMPLE (100 PERCENT) s WHERE n IN (1, 3) GROUP BY k) g LEFT JOIN after_sample t ON g.k = t.k",
            "a 1",
            "end 1")
        .hasTheRows(Lab.on("mr").set("joinpilot.shuffle", "after_sample"), "shuffle");
  }

  @Test
  void aSampleOfSoManyRows() throws IOException {
    text("beside_rows", HEADER, "k,v\na,1\n");
    Lab.on("tez")
        .sql(
            "CREATE TABLE two_files (k string)",
            "INSERT INTO two_files VALUES ('a')",
            "INSERT INTO two_files VALUES ('a')");
    new Steered(
            "SELECT count(*), count(t.v) FROM two_files TABLESAMPLE (1 ROWS) s LEFT JOIN beside_rows t ON s.k = t.k",
            "1 1")
        .isRefused(Lab.on("mr"), "map", "beside_rows", "sample");
  }

  @Test
  void anEmptySequenceFile() throws IOException {
    text("beside_empty", HEADER, "k,v\na,1\n");
    for (String format : List.of("sequencefile", "rcfile")) {
      Path folder = Lab.server().root().resolve(format);
      Lab.on("tez")
          .sql(
              "CREATE EXTERNAL TABLE of_%1$s (k string, v int) STORED AS %1$s LOCATION '%2$s'"
                  .formatted(format, folder),
              "INSERT INTO of_" + format + " VALUES ('a', 1)");
      Steered join =
          new Steered(
              "SELECT t.v, o.n FROM partner o LEFT JOIN of_%s t ON t.k = o.k WHERE o.n = 1"
                  .formatted(format),
              "1 1");
      Files.createFile(folder.resolve("empty"));
      // The local task fails, and the backup stage runs.
      join.broadcast(Lab.on("mr"), "of_" + format);
      new Steered(
              "SELECT t.v FROM of_%s s LEFT JOIN beside_empty t ON s.k = t.k".formatted(format),
              "1")
          .isRefused(Lab.on("mr"), "map", "beside_empty", "empty file");
    }
  }

  @Test
  void anAvroPartitionWithAnOlderSchemaThanItsFiles() {
    String schema =
        "SERDEPROPERTIES ('avro.schema.literal'='{\"type\":\"record\",\"name\":\"r\",\"fields\":[{\"name\":\"k\",\"type\":\"string\"}%s]}')";
    Lab.on("tez")
        .sql(
            "CREATE TABLE evolved PARTITIONED BY (p int) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.avro.AvroSerDe' WITH "
                + schema.formatted(",{\"name\":\"v\",\"type\":[\"null\",\"int\"],\"default\":null}")
                + " STORED AS AVRO",
            "INSERT INTO evolved PARTITION (p = 1) VALUES ('a', 7)",
            "ALTER TABLE evolved PARTITION (p = 1) SET " + schema.formatted(""));
    new Steered("SELECT t.v FROM partner o LEFT JOIN evolved t ON t.k = o.k WHERE o.n = 1", "7")
        .shuffle(Lab.on("mr"), "evolved");
  }

  @Test
  void aPartitionWithItsOwnFormatOfTimestamps() throws IOException {
    Path folder = text("day_first", "'comment'=''", "a,02.01.2020 03:04\n");
    Lab.on("tez")
        .sql(
            "CREATE EXTERNAL TABLE own_format (k string, v timestamp) PARTITIONED BY (p int) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','",
            "ALTER TABLE own_format ADD PARTITION (p = 1) LOCATION '" + folder + "'",
            "ALTER TABLE own_format PARTITION (p = 1) SET SERDEPROPERTIES ('timestamp.formats'='dd.MM.yyyy HH:mm')");
    new Steered("SELECT count(t.v) FROM partner o LEFT JOIN own_format t ON t.k = o.k", "1")
        .isRefused(Lab.on("mr").withNoSmallTables(), "shuffle", "own_format", "timestamp.formats");
  }

  @Test
  void aHeaderInAFileOfSeveralBlocks() throws IOException {
    text("long_file", HEADER, "k,v\n" + ("a,1," + "x".repeat(995) + "\n").repeat(40_000));
    new Steered("SELECT count(t.v) FROM partner o LEFT JOIN long_file t ON t.k = o.k", "40000")
        .broadcast(Lab.on("mr"), "long_file");
  }

  @Test
  void textInAnotherEncodingOrWithAnOlderDelimiter() throws IOException {
    text("latin", "'serialization.encoding'='ISO-8859-1'", "é,1\n");
    streams(withPartner("latin", "é 1"));

    Lab.on("tez")
        .sql(
            "CREATE TABLE redelimited" + CSV.replace(")", ") PARTITIONED BY (day int)"),
            "INSERT INTO redelimited PARTITION (day = 1) VALUES ('a', 1)",
            "ALTER TABLE redelimited SET SERDEPROPERTIES ('field.delim'='|')");
    streams(withPartner("redelimited", "a 1"));
  }

  @Test
  void textWithItsOwnFormatOfTimestampsOrALongWordForNull() throws IOException {
    text("unavailable", "'serialization.null.format'='NOT_AVAILABLE'", "a,NOT_AVAILABLE\n");
    text("iso", "'timestamp.formats'=\"dd.MM.yyyy'T'HH:mm\"", "a,02.01.2020T03:04\n");
    Lab.on("tez")
        .sql(
            "ALTER TABLE unavailable CHANGE v v string",
            "ALTER TABLE iso REPLACE COLUMNS (k string)",
            "ALTER TABLE iso ADD COLUMNS (v timestamp)");
    streams(withPartner("unavailable", "a null"));
    streams(
        new Steered(
            "SELECT CAST(t.v AS date), t.v IS NULL FROM iso t JOIN partner o ON t.k = o.k",
            "2020-01-02 false"));
  }

  @Test
  void aParquetPartitionWithOlderColumnsThanItsTable() {
    Lab.on("tez")
        .sql(
            "CREATE TABLE regrown (k string, v int) PARTITIONED BY (p int) STORED AS PARQUET",
            "INSERT INTO regrown PARTITION (p = 1) VALUES ('a', 1)",
            "INSERT INTO regrown PARTITION (p = 2) VALUES ('k', 2)",
            "ALTER TABLE regrown ADD COLUMNS (w int)",
            "INSERT OVERWRITE TABLE regrown PARTITION (p = 1) VALUES ('a', 1, 7)",
            "ALTER TABLE regrown CHANGE v v bigint");
    String[] rows = {"1 7 1", "2 null 0"};
    String sql = "SELECT t.v, t.w, o.n FROM regrown t LEFT JOIN partner o ON t.k = o.k";
    new Steered(sql, rows).shuffle(Lab.on("mr"), "partner");
    new Steered(sql.replace("LEFT ", ""), rows)
        .hasTheRows(Lab.on("mr").set("joinpilot.broadcast", "regrown"), "map");
  }

  @Test
  void anOrcTableWithTheSubfoldersOfAUnion() throws IOException {
    text("beside_orc", "'comment'=''", "a,1\nk,2\nend,3\n");
    Lab.on("tez")
        .sql(
            "CREATE TABLE unioned STORED AS ORC AS SELECT k, n v FROM partner WHERE n < 2"
                + " UNION ALL SELECT k, n + 10 v FROM partner WHERE n >= 2",
            "INSERT INTO unioned VALUES ('a', 9)");
    String sql = "SELECT count(t.v) FROM %s o LEFT JOIN unioned t ON t.k = o.k";

    // Hive 4 passes over them on MapReduce, in every plan.
    boolean areRead = HiveVersion.underTest() == HiveVersion.V3_1;
    new Steered(sql.formatted("partner"), areRead ? "5" : "1").shuffle(Lab.on("mr"), "unioned");
    new Steered(sql.formatted("beside_orc"), areRead ? "4" : "1").shuffle(Lab.on("mr"), "unioned");
  }

  @Test
  void anArrayThatAParquetFileLacks() {
    Lab.on("tez")
        .sql(
            "CREATE TABLE tagged_later (k string) STORED AS PARQUET",
            "INSERT INTO tagged_later VALUES ('a')",
            "ALTER TABLE tagged_later ADD COLUMNS (v array<string>)");
    withPartner("tagged_later", "a null").broadcast(Lab.on("mr"), "partner");
  }

  @Test
  void aRenamedColumnThatIsReadByPosition() {
    Lab.on("tez")
        .sql(
            "CREATE TABLE renamed (k string, old int) STORED AS PARQUET TBLPROPERTIES ('parquet.column.index.access'='true')",
            "INSERT INTO renamed VALUES ('a', 1)",
            "ALTER TABLE renamed CHANGE old v int");
    withPartner("renamed", "a 1").broadcast(Lab.on("mr"), "partner");

    Lab.on("tez")
        .sql(
            "CREATE TABLE renamed_orc (k string, old int) STORED AS ORC TBLPROPERTIES ('orc.force.positional.evolution'='true')",
            "INSERT INTO renamed_orc VALUES ('a', 1)",
            "ALTER TABLE renamed_orc CHANGE old v int");
    streams(withPartner("renamed_orc", "a 1"));
  }

  @Test
  void aTableWithSubfolders() throws IOException {
    Path folder = text("nested", "'comment'=''", "a,1\n");
    Files.writeString(Files.createDirectory(folder.resolve("old")).resolve("rows"), "a,2\n");
    withPartner("nested", "a 1").broadcast(Lab.on("mr"), "nested");
  }

  @Test
  void anOrcPartitionInATextTable() {
    Lab.on("tez")
        .sql(
            "CREATE TABLE back_to_text (k string, v int) PARTITIONED BY (p int) STORED AS ORC",
            "INSERT INTO back_to_text PARTITION (p = 1) VALUES ('a', 1)",
            "SET hive.exec.schema.evolution=false",
            "ALTER TABLE back_to_text SET FILEFORMAT TEXTFILE",
            "INSERT INTO back_to_text PARTITION (p = 2) VALUES ('k', 2)");
    String sql =
        "SELECT t.v, o.n FROM back_to_text t LEFT JOIN partner o ON t.k = o.k WHERE t.p = 1";
    new Steered(sql, "1 1").shuffle(Lab.on("mr"), "partner");
    Steered join = withPartner("back_to_text", "a 1", "k 2");
    for (String engine : List.of("tez", "mr")) {
      for (boolean vectorized : List.of(true, false)) {
        Pilot pilot = Lab.on(engine).set("hive.vectorized.execution.enabled", vectorized);
        join.hasTheRows(pilot.set("joinpilot.shuffle", "back_to_text"), "shuffle");
        pilot.set("joinpilot.shuffle", "");
        for (String hashed : List.of("partner", "back_to_text")) {
          join.hasTheRows(pilot.set("joinpilot.broadcast", hashed), "map");
        }
      }
    }
  }

  @Test
  void aTableInsideAnothersFolder() throws IOException {
    Path folder = text("whole_line", "'comment'=''", "a,1\n");
    String sql =
        "SELECT t.v, u.line FROM whole_line t JOIN same_files u ON t.k = substr(u.line, 1, 1)";
    Pilot pilot =
        Lab.on("mr")
            .sql("CREATE EXTERNAL TABLE same_files (line string) LOCATION '" + folder + "'");
    HivePlan stock = pilot.stock(sql);
    Told told = pilot.set("joinpilot.shuffle", "same_files").explain(sql);
    assertThat(told.join().requests.get(0).reason).contains("share a folder");
    assertThat(told.hivePlan().stableText()).isEqualTo(stock.stableText());
  }

  @Test
  void aTableJoinedToItself() {
    Lab.on("tez")
        .sql(
            "CREATE TABLE twice (k int, v int) STORED AS PARQUET",
            "INSERT INTO twice VALUES (1, 1)",
            "INSERT INTO twice VALUES (2, 2)");
    for (String from : List.of("twice a LEFT JOIN twice b", "twice b RIGHT JOIN twice a")) {
      new Steered("SELECT a.k, b.k FROM " + from + " ON a.k = b.k AND b.v = 1", "1 1", "2 null")
          .shuffle(Lab.on("mr"), "twice");
    }
  }

  @Test
  void aFunctionThatNeedsItsTask() {
    Pilot pilot =
        Lab.on("mr")
            .withNoSmallTables()
            .sql("CREATE TEMPORARY FUNCTION in_task AS 'io.joinpilot.it.extras.ConfiguredInTask'");
    new Steered(
            "SELECT count(*) FROM d3 JOIN (SELECT n FROM partner WHERE in_task(n)) o ON d3.id = o.n",
            "4")
        .isRefused(pilot, "shuffle", "partner", "task's settings");
  }

  @Test
  void streamTableStillTellsTheReducerWhichInputNotToBuffer() {
    String sql = "SELECT /*+ STREAMTABLE(a) */ a.id, b.id FROM d1 a JOIN d2 b ON a.k = b.k";
    Pilot pilot = Lab.on("mr").withNoSmallTables().set("hive.cbo.enable", false);
    String lastTag = "(?s)alias: a\\s.*?tag: (\\d).*";
    for (String plan :
        List.of(
            pilot.withoutHook("EXPLAIN EXTENDED " + sql).text(),
            pilot.run("EXPLAIN EXTENDED " + sql).result().text())) {
      assertThat(plan.substring(plan.indexOf("alias: a")).replaceAll(lastTag, "$1")).isEqualTo("1");
    }
    Lab.assertRowsOf(sql, pilot.run(sql).rows());
  }

  private static Steered withPartner(String table, String... rows) {
    return new Steered("SELECT t.k, t.v FROM " + table + " t JOIN partner o ON t.k = o.k", rows);
  }

  /** Stock Hive hashes t, which is the smaller, and we stream it. */
  private static void streams(Steered join) {
    Pilot pilot = Lab.on("mr");
    assertThat(pilot.stock(join.sql()).hashed()).containsExactly("t");
    join.stockHivePlans(pilot, "map");
    pilot.set("joinpilot.broadcast", "partner");
    assertThat(pilot.explain(join.sql()).hivePlan().hashed()).containsExactly("o");
    join.hasTheRows(pilot, "map");
  }

  private static Path text(String table, String properties, String content) throws IOException {
    Path folder = Files.createDirectory(Lab.server().root().resolve(table));
    Files.writeString(folder.resolve("rows"), content, StandardCharsets.ISO_8859_1);
    Lab.on("tez")
        .sql(
            "CREATE EXTERNAL TABLE %s%s LOCATION '%s' TBLPROPERTIES (%s)"
                .formatted(table, CSV, folder, properties));
    return folder;
  }
}
