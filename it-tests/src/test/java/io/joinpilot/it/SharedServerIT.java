package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.Result;
import io.joinpilot.it.fixture.StatementFailed;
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
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A server with an authorizer, other hooks, and a log and budget that its administrator set. */
@Order(Lab.OWN_SERVER)
@Tag("slow")
class SharedServerIT {
  private static final String NEIGHBOUR = "io.joinpilot.it.extras.NeighbourHook";
  private static final String SECRET_JOIN =
      "SELECT a.k, s.v FROM public a JOIN secret s ON a.k = s.k";

  @TempDir private static Path log;
  @TempDir private static Path metrics;
  private static HiveServer server;

  @BeforeAll
  static void start() {
    Lab.stop();
    server =
        HiveServer.start(
            HiveOptions.defaults()
                .withPluginOnClassPath()
                .with(Pilot.ANALYZER_HOOKS, NEIGHBOUR + "," + Pilot.HOOK + "," + NEIGHBOUR)
                .with(Pilot.LIFETIME_HOOKS, Pilot.HOOK)
                .with("joinpilot.log.dir", log.toString())
                .with("joinpilot.memory.budget", "10MB")
                .with("joinpilot.console", "full")
                .with("hive.server2.metrics.enabled", "true")
                .with(
                    "hive.service.metrics.file.location",
                    metrics.resolve("metrics.json").toString())
                .with("hive.service.metrics.file.frequency", "200ms")
                .with("hive.explain.user", "false")
                .with("hive.security.authorization.enabled", "true")
                .with(
                    "hive.security.authorization.manager",
                    "io.joinpilot.it.extras.PolicyAuthorizer")
                .with(
                    "hive.security.authenticator.manager",
                    "org.apache.hadoop.hive.ql.security.SessionStateUserAuthenticator"));
    try (HiveSession owner = server.connect("owner")) {
      List.of(
              "CREATE TABLE public STORED AS ORC AS SELECT explode(array(1, 2, 3)) k",
              "CREATE TABLE masked STORED AS ORC AS SELECT k, 'plain' v FROM public",
              "CREATE TABLE secret STORED AS ORC AS SELECT k, 'x' v FROM (SELECT posexplode(split(space(776), ' ')) AS (k, x)) t",
              "CREATE VIEW over_secret AS " + SECRET_JOIN)
          .forEach(owner::run);
    }
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static Pilot connect(String user, String engine) {
    return new Pilot(server.connect(user), server.root(), log)
        .sql("SET hive.execution.engine=" + engine);
  }

  @ParameterizedTest
  @CsvSource({
    "tez, enforce, true, shuffle", "tez, enforce, false, map", "tez, observe, true, map",
    "tez, off, true, map", "mr, enforce, true, shuffle", "mr, off, true, map"
  })
  void hintedSqlRunsUnderARowFilterAMaskAndOtherHooks(
      String engine, String mode, boolean hints, String strategy) {
    String sql =
        "SELECT /*+ SHUFFLE(m), BROADCAST(a) */ a.k, m.v FROM public a JOIN masked m ON a.k = m.k";
    try (Pilot guest =
        connect("guest", engine).set("joinpilot.mode", mode).set("joinpilot.hints", hints)) {
      Told ran = guest.run(sql);

      assertThat(Lab.sorted(ran.rows())).containsExactly("[1, ***]", "[2, ***]");
      assertThat(guest.run("EXPLAIN " + sql).hivePlan().strategies()).containsExactly(strategy);
      assertThat(ran.result().console())
          .filteredOn(line -> line.contains("Neighbour: before"))
          .hasSize(2);
      assertThat(ran.result().console())
          .filteredOn(line -> line.contains("Neighbour: after"))
          .hasSize(2);
    }
  }

  @OnBothEngines
  void aDeniedTablesFiguresAreNotShown(String engine) throws IOException {
    try (Pilot owner = connect("owner", engine).set("joinpilot.broadcast", "secret");
        Pilot guest = connect("guest", engine).set("joinpilot.broadcast", "secret")) {
      assertThat(owner.explain("SELECT * FROM over_secret").console()).contains("777 rows");

      Told throughView = guest.run("SELECT * FROM over_secret");
      assertThat(throughView.rows()).hasSize(3);
      assertThat(throughView.console())
          .contains("s  not shown", "3 rows")
          .doesNotContain("777", "secret", "hashed (");
      assertThat(throughView.input("s").rows).as("in the administrator's log").isEqualTo(777);

      long logged = Files.size(server.serverLog());
      assertThat(catchThrowableOfType(StatementFailed.class, () -> guest.run(SECRET_JOIN)))
          .hasMessageContaining("Permission denied");
      assertThat(
              String.join(
                  "\n",
                  Told.lines(
                      Files.readString(server.serverLog())
                          .substring((int) logged)
                          .lines()
                          .toList())))
          .contains("JoinPilot: join 1")
          .doesNotContain("777 rows");
    }
  }

  @ParameterizedTest
  @CsvSource({"tez, more", "mr, none"})
  void theFunctionsShowOnlyWhatTheCallerMaySee(String engine, String fetch) {
    try (Pilot guest = connect("guest", engine).set("hive.fetch.task.conversion", fetch)) {
      guest
          .rules("name: probe, when: { table: secret, rows: '> 500' }, then: reject")
          .run("SELECT * FROM over_secret");

      assertThat(guest.run("SELECT joinpilot_stats('*')").result().text())
          .contains("default.public")
          .doesNotContain("secret");
      assertThatThrownBy(() -> guest.run("SELECT joinpilot_explain('" + SECRET_JOIN + "')"))
          .hasMessageContaining("Permission denied");
      assertThat(guest.run("SELECT joinpilot_explain('SELECT * FROM over_secret')").result().text())
          .contains("may not read")
          .doesNotContain("777", "KB");
      assertThat(
              TableFunctionsIT.column(
                  guest.run("SELECT joinpilot_rules()").result(), "times_matched"))
          .containsExactly("0");
      Result history = guest.run("SELECT joinpilot_history()").result();
      assertThat(history.text()).contains("over_secret").doesNotContain("s.k");
      // An id or a time may hold these digits by chance.
      assertThat(history.columns().stream().map(name -> name.replaceAll(".*\\.", "")).toList())
          .filteredOn(name -> !name.matches("query_id|compiled_at|millis"))
          .allSatisfy(
              name ->
                  assertThat(TableFunctionsIT.column(history, name).toString())
                      .doesNotContain("777"));
    }
  }

  @OnBothEngines
  void keysThatARowFilterOrAMaskHidesAreNeitherCountedNorShown(String engine) {
    String sql =
        "SELECT /*+ SKEW(m) */ count(*) FROM hot.masked m JOIN public a ON m.%s = CAST(a.k AS %s)";
    try (HiveSession owner = server.connect("owner")) {
      owner.run("CREATE DATABASE IF NOT EXISTS hot");
      owner.run(
          "CREATE TABLE IF NOT EXISTS hot.masked AS SELECT if(k < 50, 1, 987654) k, 'hush' v"
              + Numbers.upTo(500));
    }
    try (Pilot guest = connect("guest", engine).withNoSmallTables()) {
      Told filtered = guest.explain(sql.formatted("k", "int"));
      assertThat(filtered.console()).contains("1 hot key, 100% of its rows");
      Told masked = guest.run("EXPLAIN EXTENDED " + sql.formatted("v", "string"));
      assertThat(
              filtered.result().text()
                  + filtered.console()
                  + masked.result().text()
                  + masked.console())
          .doesNotContain("987654", "hush");
    }
  }

  @Test
  void countersAppearAmongTheServersMetrics() throws Exception {
    try (Pilot owner = connect("owner", "tez")) {
      owner.set("joinpilot.shuffle", "secret").run(SECRET_JOIN);
      owner
          .reset()
          .set("joinpilot.broadcast", "public")
          .run(SECRET_JOIN.replace("JOIN", "LEFT JOIN"));
    }
    Pattern counter = Pattern.compile("\"joinpilot_(\\w+)\"\\W+count\\W+([1-9])?");
    List<String> expected =
        List.of(
            "dropped_records",
            "faults",
            "hook_micros+",
            "joins_cut_off",
            "joins_refused+",
            "joins_steered+");
    List<String> found = List.of();
    for (int tries = 0; tries < 100 && !found.equals(expected); tries++) {
      Thread.sleep(200);
      found =
          counter
              .matcher(Files.readString(metrics.resolve("metrics.json")))
              .results()
              .map(match -> match.group(1) + (match.group(2) == null ? "" : "+"))
              .sorted()
              .toList();
    }
    assertThat(found).isEqualTo(expected);
  }

  @Test
  void aDeniedTableIsNeitherSampledNorSizedThroughAMaterializedCte() {
    String sampled = "SELECT a.k FROM public a LEFT JOIN secret s ON a.k = s.k AND s.k % 500 = 1";
    String cte = "WITH c AS (SELECT k FROM secret) SELECT x.k FROM c x JOIN c y ON x.k = y.k + 1";
    for (String user : List.of("owner", "guest")) {
      try (Pilot pilot =
          connect(user, "tez")
              .set("joinpilot.broadcast", "secret, c")
              .set("joinpilot.memory.budget", "1KB")
              .set("hive.optimize.cte.materialize.threshold", 1)
              .set("hive.optimize.cte.materialize.full.aggregate.only", false)) {
        ServerLog console = new ServerLog(server);
        Stream.of(sampled, cte)
            .forEach(sql -> catchThrowable(() -> pilot.hive().run("EXPLAIN " + sql)));
        String told = String.join("\n", Told.lines(console.lines()));

        assertThat(told).contains("JoinPilot: join 1");
        assertThat(told.contains("map join (s broadcast)"))
            .as(told)
            .isEqualTo(user.equals("owner"));
        assertThat(told.contains("777 rows")).as(told).isEqualTo(user.equals("owner"));
      }
    }
  }

  @Test
  void aConnectionCannotMoveTheLogOrRaiseTheBudget() {
    Path elsewhere = server.root().resolve("elsewhere");
    try (Pilot guest =
        connect("guest", "tez")
            .set("joinpilot.log.dir", elsewhere)
            .set("joinpilot.memory.budget", "5GB")) {
      Told told = guest.explain("SELECT * FROM over_secret");
      assertThat(told.plan().budget).isEqualTo(10_000_000);
      assertThat(told.console())
          .contains("joinpilot.log.dir is the server's", "stays at the server's 10 MB");
      assertThat(elsewhere).doesNotExist();
      assertThat(
              guest
                  .set("joinpilot.memory.budget", "1MB")
                  .explain("SELECT * FROM over_secret")
                  .plan()
                  .budget)
          .isEqualTo(1_000_000);
    }
  }
}
