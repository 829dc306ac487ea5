package io.joinpilot.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveVersion;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.ServerLog;
import io.joinpilot.it.support.Steered;
import io.joinpilot.it.support.Told;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** By default MapReduce builds hash tables in a JVM of their own, which Hive 4 cannot start. */
@Order(Lab.OWN_SERVER)
@Tag("portable")
@Tag("slow")
class ChildLocalTaskIT {
  @Test
  void aBroadcastAndItsGuard() {
    Lab.stop();
    try (HiveServer server = HiveServer.start(HiveOptions.defaults().withChildLocalTask());
        Pilot pilot = Pilot.withAddJar(server, "mr")) {
      pilot.sql("CREATE TABLE t STORED AS ORC AS SELECT k, 50000 n" + Numbers.upTo(100));
      ServerLog log = new ServerLog(server);
      new Steered("SELECT count(b.n) FROM t a LEFT JOIN t b ON a.k = b.k", "100")
          .broadcast(pilot, "t");
      assertThat(log.lines().stream().anyMatch(line -> line.contains(" -localtask ")))
          .as("a JVM for a tiny table")
          .isEqualTo(HiveVersion.underTest() == HiveVersion.V3_1);

      ServerLog larger = new ServerLog(server);
      Told inChild =
          pilot.run(
              "SELECT max(length(concat(b.pad, a.k))) FROM t a LEFT JOIN (SELECT k, repeat('x', n) pad FROM t) b ON a.k = b.k");
      assertThat(larger.lines()).anyMatch(line -> line.contains(" -localtask "));
      assertThat(inChild.run().joins.get(0).strategy).isEqualTo("map");
      assertThat(inChild.rows()).containsExactly(List.of("50002"));

      Told cutOff =
          pilot
              .set("joinpilot.memory.budget", "1MB")
              .run(
                  "SELECT max(length(concat(b.pad, a.k))) FROM t a LEFT JOIN (SELECT k, repeat('x', n) pad FROM t) b ON a.k = b.k");
      assertThat(cutOff.run().joins.get(0).cutOff).isTrue();
      assertThat(cutOff.rows()).containsExactly(List.of("50002"));
    }
  }
}
