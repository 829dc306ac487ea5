package io.joinpilot.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.ServerLog;
import io.joinpilot.it.support.Steered;
import io.joinpilot.it.support.Told;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A hash table that is far from the size that Hive planned for. */
@Tag("portable")
class HashTableFaultsIT {
  private static final String DECIMALS =
      "SELECT sum(d.a + d.b), count(d.pad), sum(s.n) FROM some_decimals s LEFT JOIN many_decimals d ON s.k = d.k";

  @BeforeAll
  static void createTables() {
    Lab.once(
        "hash table faults",
        "CREATE TABLE many_decimals STORED AS ORC AS SELECT k, cast(k AS decimal(12,2)) a,"
            + " cast(1.5 AS decimal(7,2)) b, lpad(k, 100, 'x') pad"
            + Numbers.upTo(300_000),
        "CREATE TABLE some_decimals STORED AS ORC AS SELECT k * 100 k, cast(0.25 AS decimal(5,2)) n"
            + Numbers.upTo(3_000),
        "CREATE TABLE overstated STORED AS ORC AS SELECT k" + Numbers.upTo(1_000),
        "ALTER TABLE overstated UPDATE STATISTICS SET ('numRows'='400000000', 'rawDataSize'='1600000000')",
        "ALTER TABLE overstated UPDATE STATISTICS FOR COLUMN k SET ('numDVs'='400000000', 'numNulls'='0', 'lowValue'='0', 'highValue'='400000000')");
  }

  @Test
  void aLargeBroadcastOfDecimals() {
    new Steered(DECIMALS, "449854500.00 3000 750.00").broadcast(Lab.on("tez"), "many_decimals");
  }

  @Test
  void tezLeavesItsBuffersOnlyTheHeapThatTheHashTableDoesNotNeed() {
    Pilot pilot =
        Lab.on("tez")
            .set("hive.tez.container.size", 1024)
            .set("hive.tez.java.opts", "-Xmx160m")
            .set("joinpilot.broadcast", "many_decimals");
    ServerLog log = new ServerLog(Lab.server());
    double hashed = (double) pilot.run(DECIMALS).input("d").memory / (160 << 20);
    assertThat(
            log.lines().stream()
                .filter(line -> line.contains("Setting tez.task.scale.memory.reserve-fraction"))
                .map(line -> Double.valueOf(line.substring(line.lastIndexOf(' ')))))
        .singleElement()
        .satisfies(reserved -> assertThat(reserved).isGreaterThan(Math.max(0.35, hashed)));
  }

  @Test
  void aLocalTaskThatHiveStopsForAFullHeap() {
    Pilot pilot =
        Lab.on("mr").set("hive.mapjoin.followby.gby.localtask.max.memory.usage", "0.00001");
    Told ran = new Steered(DECIMALS, "449854500.00 3000 750.00").broadcast(pilot, "many_decimals");
    assertThat(ran.run().backupsRun).hasSize(1);
  }

  @Test
  void statisticsThatAreFarTooHigh() {
    Told ran =
        new Steered(
                "SELECT count(o.k) FROM some_decimals s LEFT JOIN overstated o ON s.k = o.k", "10")
            .broadcast(Lab.on("tez"), "overstated");
    assertThat(ran.runs()).singleElement().matches(run -> run.status.equals("succeeded"));
  }
}
