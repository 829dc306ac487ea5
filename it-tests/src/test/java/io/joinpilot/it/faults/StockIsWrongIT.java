package io.joinpilot.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveVersion;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Pilot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Steering changes these statements' rows, because stock Hive's are wrong. */
@Tag("portable")
class StockIsWrongIT {
  @Test
  void filesThatAreNotTheBucketsThatTheTableDeclares() throws IOException {
    bucketed("evens_first", "2\n4\n", "1\n3\n");
    bucketed("odds_first", "1\n3\n", "2\n4\n");
    Steered join =
        new Steered("SELECT count(*) FROM evens_first e JOIN odds_first o ON e.k = o.k", "4");
    Pilot pilot = Lab.on("tez");
    assertThat(Steered.lines(pilot.withoutHook(join.sql()).rows())).containsExactly("0");
    join.hasTheRows(pilot.set("joinpilot.broadcast", "odds_first"), "map");
  }

  @Test
  void aTestForNoMatchInAJoinOfThreeInputs() {
    Pilot pilot =
        Lab.on("tez")
            .sql(
                "CREATE TABLE invited AS SELECT explode(array(1, 2, 3)) k",
                "CREATE TABLE declined AS SELECT 2 k",
                "CREATE TABLE seated AS SELECT explode(array(2, 3)) k");
    Steered join =
        new Steered(
            "SELECT i.k FROM invited i LEFT JOIN declined d ON i.k = d.k"
                + " JOIN seated s ON i.k = s.k WHERE d.k IS NULL",
            "3");
    if (HiveVersion.underTest() == HiveVersion.V3_1) {
      assertThat(pilot.withoutHook(join.sql()).rows()).isEmpty();
    }
    join.hasTheRows(pilot.set("joinpilot.shuffle", "invited,declined,seated"), "shuffle");
  }

  private static void bucketed(String table, String first, String second) throws IOException {
    Lab.on("tez").sql("CREATE TABLE " + table + " (k int) CLUSTERED BY (k) SORTED BY (k) INTO 2 BUCKETS");
Path folder = Lab.server().root().resolve("warehouse").resolve(table);
    Files.writeString(folder.resolve("000000_0"), first);
    Files.writeString(folder.resolve("000001_0"), second);
Lab.on("tez").sql("ANALYZE TABLE " + table + " COMPUTE STATISTICS");
}
}
