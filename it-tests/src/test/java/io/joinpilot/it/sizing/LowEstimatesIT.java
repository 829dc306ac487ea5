package io.joinpilot.it.sizing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.ServerLog;
import io.joinpilot.it.support.Told;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Inputs that are far larger than their statistics say. No hash table of one is ever completed. */
class LowEstimatesIT {
  private static final String CSV = " ROW FORMAT DELIMITED FIELDS TERMINATED BY ','";

  @BeforeAll
  static void createTables() throws IOException {
    Lab.once(
        "low estimates",
        "CREATE TABLE noscan (k int, pad string)" + CSV,
        "INSERT INTO noscan SELECT k + 1000, 'x'" + Numbers.upTo(10),
        "CREATE TABLE as_orc STORED AS ORC AS SELECT k, repeat('x', 1000) pad"
            + Numbers.upTo(50_000),
        "CREATE EXTERNAL TABLE other_format (k int, pad string) PARTITIONED BY (p int)",
        "ALTER TABLE other_format ADD PARTITION (p = 1) LOCATION '" + folder("as_orc") + "'",
        "ALTER TABLE other_format PARTITION (p = 1) SET FILEFORMAT ORC",
        "ALTER TABLE other_format PARTITION (p = 1) SET SERDE 'org.apache.hadoop.hive.ql.io.orc.OrcSerde'",
        "CREATE TABLE mostly_null (k int, pad string) STORED AS ORC",
        "INSERT INTO mostly_null SELECT k, if(k % 20 = 0, repeat('x', 5000), NULL)"
            + Numbers.upTo(100_000),
        "CREATE TABLE three_bytes (k int, pad string) STORED AS ORC",
        "INSERT INTO three_bytes SELECT k, repeat('語', 300)" + Numbers.upTo(10_000),
        "CREATE TABLE hot (k int, hot int) STORED AS ORC",
        "INSERT INTO hot SELECT k, if(k < 600, -1, k)" + Numbers.upTo(3_000));
    Files.write(
        folder("noscan").resolve("added"),
        IntStream.range(0, 50_000).mapToObj(k -> k + "," + "y".repeat(500)).toList());
    Lab.on("tez").sql("ANALYZE TABLE noscan COMPUTE STATISTICS NOSCAN");
  }

  private static Path folder(String table) {
    return Lab.server().root().resolve("warehouse").resolve(table);
  }

  @ParameterizedTest
  @CsvSource({
    "noscan, 300000, 50010, stale",
    "other_format, 600000, 50000, missing",
    "mostly_null, 150000, 5000, fresh",
    "three_bytes, 180000, 10000, fresh"
  })
  void theFilesShowIt(String table, String characters, long rows, String stats) {
    String sql =
        "SELECT sum(length(concat(t.pad, substr(f.id, 1, 0)))) FROM f LEFT JOIN %s t ON f.id = t.k AND t.pad IS NOT NULL"
            .formatted(table);
    for (String engine : List.of("tez", "mr")) {
      ServerLog log = new ServerLog(Lab.server());
      Told ran =
          Lab.on(engine)
              .set("joinpilot.memory.budget", "5MB")
              .set("joinpilot.broadcast", table)
              .run(sql);

      assertThat(ran.outcomes()).containsExactly("joinpilot.broadcast broadcast t refused");
      assertThat(ran.input("t").rows).isCloseTo(rows, withinPercentage(5));
      assertThat(ran.input("t").stats).isEqualTo(stats);
      assertThat(log.hashTables()).isEmpty();
      assertThat(ran.rows()).containsExactly(List.of(characters));
    }
  }

  @OnBothEngines
  void aJoinOnAKeyThatIsHotOnBothSides(String engine) {
    String sql =
        "SELECT /*+ BROADCAST(pairs) */ count(pairs.k) FROM f LEFT JOIN"
            + " (SELECT a.k * 3000 + b.k k FROM hot a JOIN hot b ON a.hot = b.hot) pairs ON f.id = pairs.k";
    ServerLog log = new ServerLog(Lab.server());
    Pilot pilot = Lab.on(engine).withNoSmallTables().set("joinpilot.memory.budget", "5MB");
    Told ran = pilot.run(sql);

    assertThat(ran.plans().get(0).joins.get(1).guarded).as(ran.console()).isTrue();
    assertThat(log.hashTables()).isEmpty();
    assertThat(ran.rows()).containsExactly(List.of("600"));
    if (engine.equals("mr")) {
      // The first join's rows were measured before any were hashed.
      assertThat(ran.branches())
          .singleElement()
          .matches(branch -> branch.reason.matches(".*measures about .* over its limit.*"));
      assertThat(ran.run().backupsRun).isEmpty();
    }
  }

  @Test
  void aTransactionalTableThatWasFilledBehindHivesBack() throws IOException {
    try (Pilot pilot = Pilot.withAddJar(Lab.server(), "tez")) {
      pilot
          .set("hive.support.concurrency", true)
          .set("hive.txn.manager", "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager");
      for (String table : List.of("streamed", "inserted")) {
        pilot.sql(
            "CREATE TABLE "
                + table
                + " (k int) STORED AS ORC TBLPROPERTIES ('transactional'='true')");
      }
      pilot.sql(
          "INSERT INTO inserted SELECT id FROM f",
          "INSERT OVERWRITE TABLE inserted SELECT id FROM d1");
      try (Stream<Path> folders = Files.list(folder("inserted"))) {
        Path delta =
            folders.filter(path -> path.toString().contains("delta_")).findFirst().orElseThrow();
        Path copy = Files.createDirectory(folder("streamed").resolve(delta.getFileName()));
        Files.copy(delta.resolve("bucket_00000_0"), copy.resolve("bucket_00000_0"));
      }
      pilot.set("joinpilot.broadcast", "streamed, inserted");
      Told told =
          pilot.explain(
              "SELECT 1 FROM f LEFT JOIN streamed s ON f.k = s.k LEFT JOIN inserted i ON f.id = i.k");

      assertThat(List.of(told.input("s").rows, told.input("s").stats))
          .containsExactly(600L, "missing");
      assertThat(List.of(told.input("i").rows, told.input("i").stats))
          .containsExactly(50L, "fresh");
    }
  }

  @OnBothEngines
  void aSampleDecidesWhatStatisticsCannotJudge(String engine) {
    String sql = "SELECT t.pad FROM f LEFT JOIN as_orc t ON f.id = t.k AND t.k %% 100 %s 0";
    Pilot pilot =
        Lab.on(engine).set("joinpilot.memory.budget", "5MB").set("joinpilot.broadcast", "as_orc");
    Told few = pilot.explain(sql.formatted("="));
    Told most = pilot.explain(sql.formatted(">"));

    assertThat(List.of(few.input("t").sizedBy, few.input("t").rows))
        .containsExactly("sample", 500L);
    assertThat(few.hivePlan().hashed()).containsExactly("t");
    assertThat(List.of(most.input("t").sizedBy, most.input("t").rows))
        .containsExactly("sample", 49_500L);
    assertThat(most.hivePlan().hashed()).isEmpty();
  }

  @Test
  void keysThatAreNotNullHaveNoNulls() {
    Pilot pilot = Lab.on("tez").rules("name: nulls, when: { key_nulls: '> 90%' }, then: stream");
    String sql = "SELECT f.id FROM mostly_null t LEFT JOIN f ON t.pad = f.s";

    assertThat(pilot.explain(sql).outcomes()).containsExactly("nulls stream t applied");
    assertThat(pilot.explain(sql + " WHERE t.pad IS NOT NULL").outcomes()).isEmpty();
  }
}
