package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.joinpilot.it.fixture.HiveCli;
import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.HiveVersion;
import io.joinpilot.it.fixture.ProcessResult;
import io.joinpilot.it.fixture.Project;
import io.joinpilot.it.fixture.StatementFailed;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.LogTail;
import io.joinpilot.it.support.Pilot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** ADD JAR in the real Beeline and the real Hive CLI. */
@Tag("portable")
@Order(Lab.OWN_SERVER - 1)
@TestMethodOrder(MethodOrderer.MethodName.class)
@Tag("slow")
class LoadingIT {
  private static final String SCRIPT =
      """
      CREATE TABLE loading (k int);
      INSERT INTO loading VALUES (1), (2), (2);
      ADD JAR %s;
      SET hive.semantic.analyzer.hook=io.joinpilot.JoinPilotHook;
      SET hive.query.lifetime.hooks=io.joinpilot.JoinPilotHook;
      SET hive.explain.user=false;
      SET joinpilot.log.dir=%s;
      EXPLAIN SELECT count(*) FROM loading a JOIN loading b ON a.k = b.k;
      SET joinpilot.shuffle=loading;
      EXPLAIN SELECT count(*) FROM loading a JOIN loading b ON a.k = b.k;
      SELECT joinpilot_stats('loading');
      SELECT concat('pairs:', count(*)) FROM loading a JOIN loading b ON a.k = b.k;
      """;

  @TempDir private Path folder;

  @BeforeAll
  static void needsTheClients() {
    Assumptions.assumeTrue(
        HiveVersion.underTest().hasHiveServer2(), "this version's clients are not published");
  }

  @Test
  void beeline() throws IOException {
    try (HiveSession hive = Lab.server().connect()) {
      hive.set(Pilot.ANALYZER_HOOKS, Pilot.HOOK);
      assertThatThrownBy(() -> hive.run("SELECT 1")).isInstanceOf(StatementFailed.class);
      assertThat(Files.readString(Lab.server().serverLog()))
          .as("without ADD JAR")
          .contains("ClassNotFoundException: " + Pilot.HOOK);
    }
    assertSteeredAndLogged(Lab.server().beeline(script()));
  }

  @Test
  void cli() throws IOException {
    Lab.stop();
    assertSteeredAndLogged(HiveCli.run(HiveOptions.defaults(), script()));
  }

  private Path script() throws IOException {
    return Files.writeString(
        folder.resolve("script.sql"), SCRIPT.formatted(Project.pluginJar(), folder.resolve("log")));
  }

  private void assertSteeredAndLogged(ProcessResult result) {
    assertThat(result.exitCode()).as(result.output()).isZero();
    assertThat(result.output())
        .containsSubsequence("Map Join Operator", "Merge Join Operator", "pairs:5")
        .contains("JoinPilot: join 1", "shuffle join by joinpilot.shuffle")
        .containsPattern("default.loading\\W+text");
    assertThat(new LogTail(folder.resolve("log")).await(records -> records.size() >= 4))
        .extracting(record -> record.event)
        .containsExactly("plan", "plan", "plan", "run");
  }
}
