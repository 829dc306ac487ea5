package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Hive's serializers remember the classes of the first session that added the jar. */
@Order(Lab.OWN_SERVER)
@Tag("slow")
class SuccessiveSessionsIT {
  @Test
  void aPlanRunsCodeThatAnEndedSessionNeverLoaded() {
    Lab.stop();
    try (HiveServer server = HiveServer.start(HiveOptions.defaults())) {
      try (HiveSession hive = server.connect()) {
        hive.run("CREATE TABLE big AS SELECT explode(array(1, 2, 2)) k");
        hive.run("CREATE TABLE small AS SELECT explode(array(2, 3)) k");
      }
      // Only the second key has a match, and so copies.
      for (int hotKey = 1; hotKey <= 2; hotKey++) {
        try (Pilot pilot = Pilot.withAddJar(server, "mr")) {
          Told ran =
              pilot
                  .withNoSmallTables()
                  .set("mapreduce.job.reduces", 3)
                  .rules("name: hot, when: { table: big }, then: spread, values: [" + hotKey + "]")
                  .run("SELECT count(*) FROM big b JOIN small s ON b.k = s.k");

          assertThat(ran.outcomes()).contains("hot spread b applied");
          assertThat(ran.rows()).containsExactly(List.of("2"));
        }
      }
    }
  }
}
