package io.joinpilot.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.HiveVersion;
import io.joinpilot.it.fixture.Project;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Steered;
import io.joinpilot.it.support.Told;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A server with what the other tests trade for speed put back: full-size buffers, and the local
 * task in a JVM of its own. It impersonates, and has the sample's settings and a tez-site.xml.
 */
@Order(Lab.OWN_SERVER)
@Tag("portable")
@Tag("slow")
class DefaultsIT {
  private static final String JOIN =
      "SELECT t.v, n.name FROM towns t JOIN names n ON t.town = n.name";

  @TempDir private static Path work;
  private static HiveServer server;

  @BeforeAll
  static void start() throws IOException {
    Assumptions.assumeTrue(
        HiveVersion.underTest().hasHiveServer2(), "only HiveServer2 impersonates");
    Lab.stop();
    Path rules =
        Files.writeString(
            work.resolve("rules.yaml"),
            """
            version: 1
            rules:
              - { name: in-queue, when: { queue: nightly, table: names }, then: shuffle }
              - { name: names, when: { table: names }, then: broadcast }
            """);
    Path conf = Files.createDirectory(work.resolve("conf"));
    Files.writeString(
        conf.resolve("tez-site.xml"),
        siteFile(
            property("tez.queue.name", "nightly")
                + property("tez.task.launch.cmd-opts", "-Xmx600m")));
    Files.writeString(conf.resolve("more.xml"), siteFile(property("joinpilot.rules", rules)));
    server =
        HiveServer.start(
            HiveOptions.defaults()
                .withFullSizeTasks()
                .withChildLocalTask()
                .withPluginOnClassPath()
                .withExtraClassPath(conf)
                .withSiteFile(Project.projectRoot().resolve("hive-site-sample.xml"))
                .withIncludedSiteFile(conf.resolve("more.xml"))
                .withJvmArg("-Dfile.encoding=US-ASCII")
                .with("hive.explain.user", "false"));
    try (HiveSession hive = server.connect()) {
      List.of(
              "CREATE TABLE towns (v int) PARTITIONED BY (town string)",
              "ALTER TABLE towns ADD PARTITION (town = 'Köln') LOCATION '"
                  + work.resolve("towns")
                  + "'",
              "CREATE TABLE names (name string, pad string) STORED AS ORC",
              "INSERT INTO names VALUES ('Köln', 'x'), ('Bonn', 'y')")
          .forEach(hive::run);
      Files.writeString(work.resolve("towns/rows"), "1\n");
    }
  }

  @AfterAll
  static void stop() {
    if (server != null) {
      server.close();
    }
  }

  private static Pilot connect(String engine) {
    Path log = server.root().resolve("home/joinpilot-log");
    return new Pilot(server.connect("guest"), work, log).set("hive.execution.engine", engine);
  }

  @Test
  void anImpersonatedUserGetsTheServersRulesAndLogAndTezsOwnSettings() {
    try (Pilot pilot = connect("tez")) {
      assertThat(pilot.hive().get("hive.server2.enable.doAs")).isEqualTo("true");
      assertThat(pilot.hive().run("EXPLAIN " + JOIN).console().toString())
          .doesNotContain("JoinPilot: warning");
      Told ran =
          new Steered("SELECT n.pad FROM towns t JOIN names n ON t.v = length(n.pad)", "x", "y")
              .hasTheRows(pilot, "shuffle");
      assertThat(ran.join().decidedBy).isEqualTo("in-queue");
      assertThat(ran.plan().budget).isEqualTo(300 << 20);
    }
  }

  @Test
  void aPartitionValueThatIsNotAscii() {
    try (Pilot pilot = connect("mr")) {
      Told ran = new Steered(JOIN, "1 Köln").hasTheRows(pilot, "map");
      assertThat(ran.decisions()).singleElement().asString().endsWith("names[n]");
    }
  }

  @Test
  void varcharValuesAndLiteralsThatAreNotAscii() {
    try (Pilot pilot = connect("mr").withNoSmallTables()) {
      pilot.sql("CREATE TABLE villages (pad string, name varchar(9))");
      pilot
          .set("hive.vectorized.execution.enabled", false)
          .sql("INSERT INTO villages VALUES ('x', 'Köln')");
      pilot.set("hive.vectorized.execution.enabled", true);
      for (String value :
          List.of("v.name", "'Köln'", "CAST(reverse(reverse(n.name)) AS varchar(9))")) {
        String sql = "SELECT " + value + " FROM villages v JOIN names n ON v.pad = n.pad";
        new Steered(sql, "Köln").hasTheRows(pilot, "map");
      }
    }
  }

  private static String siteFile(String properties) {
    return "<configuration>" + properties + "</configuration>";
  }

  private static String property(String name, Object value) {
    return "<property><name>%s</name><value>%s</value></property>".formatted(name, value);
  }
}
