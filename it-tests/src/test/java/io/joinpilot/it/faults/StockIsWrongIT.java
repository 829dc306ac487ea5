package io.joinpilot.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveVersion;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Steered;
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
    bucketed("misfiled");
    bucketed("misfiled_too");
    Steered join =
        new Steered("SELECT count(*) FROM misfiled a JOIN misfiled_too b ON a.k = b.k", "8");
    Pilot pilot = Lab.on("tez");
    if (HiveVersion.underTest() == HiveVersion.V3_1) {
      assertThat(Steered.lines(pilot.withoutHook(join.sql()).rows()))
          .singleElement()
          .matches(count -> Integer.parseInt(count) < 8);
    }
    join.hasTheRows(pilot.set("joinpilot.broadcast", "misfiled_too"), "map");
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
                + " JOIN seated s ON i.k = s.k WHERE d.k IS NULL SORT BY i.k",
            "3");
    if (HiveVersion.underTest() == HiveVersion.V3_1) {
      assertThat(pilot.withoutHook(join.sql()).rows()).isEmpty();
    }
    join.hasTheRows(pilot.set("joinpilot.shuffle", "invited,declined,seated"), "shuffle");
  }

  private static void bucketed(String table) throws IOException {
    Lab.on("tez").sql("CREATE TABLE " + table + " (k int) CLUSTERED BY (k)  INTO 2 BUCKETS");
    Path folder = Lab.server().root().resolve("warehouse").resolve(table);
    Files.writeString(folder.resolve("000000_0"), "1\n2\n3\n4\n");
    Files.writeString(folder.resolve("000001_0"), "5\n6\n7\n8\n");
    Lab.on("tez").sql("ANALYZE TABLE " + table + " COMPUTE STATISTICS");
  }
}
