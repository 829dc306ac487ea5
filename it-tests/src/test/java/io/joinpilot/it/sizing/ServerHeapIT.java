package io.joinpilot.it.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hash tables that MapReduce builds or loads in the server share half of its heap. */
@Order(Lab.OWN_SERVER)
@Tag("slow")
class ServerHeapIT {
  private static final int CONNECTIONS = 10;
  private static final String SQL =
      "SELECT /*+ BROADCAST(w) */ sum(length(concat(w.pad, f.k))) FROM few f LEFT JOIN wide w ON f.k = w.k";

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void broadcastsThatEachFitTheBudgetDoNotExhaustTheServerTogether(boolean inAuxlib)
      throws Exception {
    Lab.stop();
    HiveOptions options = HiveOptions.defaults().withHeap("1g");
    try (HiveServer server =
        HiveServer.start(inAuxlib ? options.withPluginInAuxlib().withChildLocalTask() : options)) {
      try (HiveSession hive = server.connect()) {
        hive.set("hive.stats.column.autogather", "false");
        hive.run("CREATE TABLE few STORED AS ORC AS SELECT k" + Numbers.upTo(3));
        hive.run(
            "CREATE TABLE wide STORED AS ORC AS SELECT k, repeat('x', 4000) pad"
                + Numbers.upTo(85_000));
      }
      // Unless it is in auxlib, each has its own copy of JoinPilot's classes.
      List<Pilot> pilots =
          Stream.generate(() -> Pilot.withAddJar(server, "mr").withNoSmallTables())
              .limit(CONNECTIONS)
              .toList();
      pilots.forEach(
          pilot ->
              assertThat(pilot.explain(SQL).outcomes())
                  .containsExactly("hint broadcast w applied"));
      ExecutorService threads = Executors.newFixedThreadPool(CONNECTIONS);
      List<Told> runs = new ArrayList<>();
      for (Future<Told> run :
          threads.invokeAll(
              pilots.stream().<Callable<Told>>map(pilot -> () -> pilot.run(SQL)).toList())) {
        runs.add(run.get());
      }
      threads.shutdown();

      assertThat(runs).allSatisfy(ran -> assertThat(ran.rows()).containsExactly(List.of("12003")));
      assertThat(runs).anyMatch(ran -> ran.run().joins.get(0).strategy.equals("map"));
      assertThat(runs).anyMatch(ran -> ran.console().contains("of the server's heap"));
      assertThat(pilots.get(0).run(SQL).run().joins.get(0).strategy)
          .as("once the others are over")
          .isEqualTo("map");
      pilots.forEach(Pilot::close);
    }
  }
}
