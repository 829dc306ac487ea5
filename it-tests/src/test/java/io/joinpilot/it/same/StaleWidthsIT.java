package io.joinpilot.it.same;

import static org.assertj.core.api.Assertions.assertThat;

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
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Statistics that Hive vouches for are no proof that a hash table fits. */
@Tag("portable")
class StaleWidthsIT {
  private static final String SQL =
      "SELECT /*+ BROADCAST(g) */ count(*), sum(length(concat(g.pad, d3.s))) > 0 FROM d3"
          + " LEFT JOIN outgrown g ON d3.id = g.id";

  @BeforeAll
  static void growATableAfterItsColumnsWereAnalyzed() throws IOException {

    Path rows =
        Files.write(
            Lab.server().root().resolve("outgrown.txt"),
            IntStream.range(10, 50_000).mapToObj(id -> id + "\u0001" + "x".repeat(500)).toList());
    Lab.once(
        "outgrown",
        "CREATE TABLE outgrown AS SELECT k id, 'x' pad" + Numbers.upTo(10),
        "ANALYZE TABLE outgrown COMPUTE STATISTICS FOR COLUMNS",
        "dfs -put " + rows + " ${hiveconf:hive.metastore.warehouse.dir}/outgrown/more",
        "ANALYZE TABLE outgrown COMPUTE STATISTICS");
  }

  @OnBothEngines
  void aTableThatOutgrewItsColumnStatisticsIsNotHashedWhole(String engine) {
    Pilot pilot = Lab.on(engine).withNoSmallTables().set("joinpilot.memory.budget", "5MB");
    ServerLog log = new ServerLog(Lab.server());

    Told ran = pilot.run(SQL);

    assertThat(ran.rows()).containsExactly(List.of("20", "true"));
    assertThat(log.hashTables()).as(ran.console()).isEmpty();
    assertThat(ran.run().joins.get(0).strategy).isEqualTo("shuffle");
  }

  @Test
  void onTezEvenATableOfAFewRowsIsGuarded() {
    Told explained =
        Lab.on("tez")
            .withNoSmallTables()
            .explain("SELECT /*+ BROADCAST(d3) */ count(*) FROM f JOIN d3 ON f.k = d3.k");

    assertThat(explained.join().guarded).isTrue();
  }
}
