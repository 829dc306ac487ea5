package io.joinpilot.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Steered;
import io.joinpilot.it.support.Told;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A join's strategy decides which tasks run the steps after it, and how many there are. */
@Tag("portable")
class TaskFaultsIT {
  @BeforeAll
  static void createTables() {
    Lab.once(
        "task faults", "CREATE TABLE day_numbers STORED AS ORC AS SELECT k" + Numbers.upTo(150));
  }

  @Test
  void aTableWithNoPartitionToRead() {
    Lab.on("tez")
        .sql(
            "CREATE TABLE one_day (k int) PARTITIONED BY (p int) STORED AS ORC",
            "INSERT INTO one_day PARTITION (p = 1) VALUES (1)");
    new Steered(
            "SELECT d.k, count(*) FROM one_day f JOIN day_numbers d ON f.k = d.k WHERE f.p = 2 GROUP BY ROLLUP(d.k)",
            "null 0")
        .isRefused(Lab.on("tez").withNoSmallTables(), "shuffle", "day_numbers", "no partition");
  }

  @OnBothEngines
  void moreDynamicPartitionsThanOneTaskMayWrite(String engine) {
    String table = "by_day_" + engine;
    String insert =
        "INSERT INTO "
            + table
            + " PARTITION (p) SELECT a.k, b.k FROM day_numbers a JOIN day_numbers b ON a.k = b.k WHERE a.k < 12";
    // Hive 3.1 never sorts the rows first. The limit stands for the default of 100, as partitions
    // are slow to make.
    Pilot pilot =
        Lab.on(engine)
            .withNoSmallTables()
            .set("hive.exec.dynamic.partition.mode", "nonstrict")
            .set("hive.exec.max.dynamic.partitions.pernode", 10)
            .sql("CREATE TABLE " + table + " (v int) PARTITIONED BY (p int)");
    assertThat(pilot.stock(insert).strategies()).containsExactly("shuffle");
    pilot.withoutHook(insert);

    Told ran = pilot.set("joinpilot.broadcast", "day_numbers").run(insert);

    assertThat(ran.run().joins.get(0).strategy).isEqualTo("map");
    assertThat(pilot.run("SELECT count(v), sum(p) FROM " + table).rows())
        .containsExactly(List.of("24", "132"));
  }

  @Test
  void aJoinInTheSecondBranchOfAMultiInsert() {
    String insert =
        "FROM f INSERT OVERWRITE DIRECTORY '%s' SELECT id INSERT INTO second_branch SELECT id WHERE id IN (SELECT k FROM day_numbers)"
            .formatted(Lab.server().root().resolve("first_branch"));
    Pilot pilot = Lab.on("mr").withNoSmallTables().sql("CREATE TABLE second_branch (id int)");
    assertThat(pilot.stock(insert).strategies()).containsExactly("shuffle");

    Told ran = pilot.set("joinpilot.broadcast", "day_numbers").run(insert);

    assertThat(ran.join().requests.get(0).reason).contains("first branch");
    assertThat(pilot.run("SELECT count(id) FROM second_branch").rows())
        .containsExactly(List.of("150"));
  }

  @Test
  void groupsOfABinaryKeyOverAUnion() {
    Lab.on("tez")
        .sql(
            "CREATE TABLE blobs STORED AS ORC AS SELECT k, CAST(repeat('z', 8 + k) AS binary) b"
                + Numbers.upTo(9));
    new Steered(
            "SELECT count(*), min(n) FROM (SELECT count(*) n FROM (SELECT f.b FROM blobs f JOIN day_numbers d ON f.k = d.k UNION ALL SELECT b FROM blobs) u GROUP BY b) g",
            "9 2")
        .shuffle(Lab.on("tez"), "day_numbers");
  }
}
