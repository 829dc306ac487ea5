package io.joinpilot.it.secured;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.Project;
import io.joinpilot.it.fixture.Result;
import io.joinpilot.it.fixture.S3Server;
import io.joinpilot.it.support.HivePlan;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables, the rule file and the log on S3. */
@Tag("s3")
class S3IT {
  private static final int PARTITIONS = 60;
  private static final String RULES =
      "version: 1\nrules:\n  - { name: small, when: { table: sales, rows: '< 1K' }, then: broadcast }\n";
  private static final String JOIN =
      "SELECT count(*), count(s.k) FROM items i LEFT JOIN sales s ON i.k = s.k";

  @TempDir private static Path work;
  private static S3Server s3;
  private static HiveServer server;

  @BeforeAll
  static void start() throws IOException {
    s3 = new S3Server();
    s3.put("rules.yaml", RULES.getBytes(StandardCharsets.UTF_8));
    s3.put("items/rows", "1\n2\n5\n".getBytes(StandardCharsets.UTF_8));
    IntStream.range(0, PARTITIONS)
        .forEach(
            p -> s3.put("sales/p=" + p + "/rows", "1\n2\n3\n".getBytes(StandardCharsets.UTF_8)));
    server =
        HiveServer.start(
            s3.reachedBy(HiveOptions.defaults())
                .withPluginOnClassPath()
                .with("hive.explain.user", "false")
                .with(Pilot.ANALYZER_HOOKS, Pilot.HOOK)
                .with(Pilot.LIFETIME_HOOKS, Pilot.HOOK)
                .with("joinpilot.rules", S3Server.BUCKET + "/rules.yaml")
                .with("joinpilot.log.dir", S3Server.BUCKET + "/log"));
    try (HiveSession hive = server.connect()) {
      hive.run("CREATE EXTERNAL TABLE items (k int) LOCATION '" + S3Server.BUCKET + "/items'");
      hive.run(
          "CREATE EXTERNAL TABLE sales (k int) PARTITIONED BY (p int) LOCATION '"
              + S3Server.BUCKET
              + "/sales'");
      hive.run("MSCK REPAIR TABLE sales");
      hive.run("ANALYZE TABLE items COMPUTE STATISTICS");
      hive.run("ANALYZE TABLE sales PARTITION (p) COMPUTE STATISTICS");
    }
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
    s3.close();
  }

  private static HiveSession connect(String engine) {
    HiveSession hive = server.connect();
    hive.set("hive.execution.engine", engine);
    hive.set("hive.auto.convert.join.noconditionaltask.size", "1");
    hive.set("hive.mapjoin.smalltable.filesize", "1");
    return hive;
  }

  private static HivePlan stock(HiveSession hive) {
    hive.set(Pilot.ANALYZER_HOOKS, "");
    HivePlan plan = new HivePlan(hive.run("EXPLAIN " + JOIN).text());
    hive.set(Pilot.ANALYZER_HOOKS, Pilot.HOOK);
    return plan;
  }

  @OnBothEngines
  void aRuleOnS3BroadcastsATableOnS3(String engine) {
    try (HiveSession hive = connect(engine)) {
      assertThat(stock(hive).strategies()).containsExactly("shuffle");
      assertThat(new HivePlan(hive.run("EXPLAIN " + JOIN).text()).hashed()).containsExactly("s");
      assertThat(hive.run(JOIN).rows()).containsExactly(List.of("121", "120"));
    }
  }

  @Test
  void aDeadStoreLeavesTheMetastoresFigures() {
    try (HiveSession hive = connect("tez")) {
      hive.run("EXPLAIN " + JOIN);
      s3.link().delay(Duration.ofHours(1));
      try {
        Result explained = hive.run("EXPLAIN " + JOIN);
        assertThat(String.join("\n", Told.lines(explained.console())))
            .contains("were not checked within joinpilot.lookup.timeout");
        assertThat(new HivePlan(explained.text()).hashed()).containsExactly("s");
      } finally {
        s3.link().delay(Duration.ZERO);
      }
    }
  }

  @Test
  void theLogHasFewFilesWhichTheCommandsReadWhereTheyLie() throws Exception {
    try (HiveSession hive = connect("tez")) {
      for (int statement = 0; statement < 8; statement++) {
        hive.run("EXPLAIN " + JOIN);
        Thread.sleep(1_100);
      }
    }
    assertThat(s3.keys("log/day")).hasSizeBetween(1, 5);
    assertThat(hadoopJar("check", S3Server.BUCKET + "/rules.yaml")).contains("1 rule, no faults");
    String page = work.resolve("report.html").toString();
    assertThat(hadoopJar("report", S3Server.BUCKET + "/log", "--from", "2020-01-01", "-o", page))
        .contains("Wrote");
    assertThat(Path.of(page)).content().contains("default.sales");
  }

  private static String hadoopJar(String... arguments) {
    return server.hadoopJar(Project.pluginJar(), List.of(arguments)).output();
  }
}
