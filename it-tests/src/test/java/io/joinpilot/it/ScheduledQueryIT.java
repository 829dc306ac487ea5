package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.Project;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.LogTail;
import io.joinpilot.log.LogRecord;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's way to install the jar also serves the sessions that the server opens by itself. */
@Order(Lab.OWN_SERVER)
@Tag("slow")
class ScheduledQueryIT {
  @Test
  void aScheduledQueryRunsAndIsLogged(@TempDir Path log) {
    Lab.stop();
    HiveOptions options =
        HiveOptions.defaults()
            .withPluginInAuxlib()
            .withSiteFile(Project.projectRoot().resolve("hive-site-sample.xml"))
            .with("joinpilot.log.dir", log.toString())
            .with("joinpilot.shuffle", "t")
            .with("hive.execution.engine", "mr")
            .with("hive.scheduled.queries.executor.enabled", "true")
            .with("hive.scheduled.queries.executor.idle.sleep.time", "1s");
    try (HiveServer server = HiveServer.start(options);
        HiveSession hive = server.connect()) {
      hive.run("CREATE TABLE t AS SELECT 1 k");
      hive.run(
          "CREATE SCHEDULED QUERY nightly CRON '* * * * * ? *' ENABLED AS SELECT count(*) FROM t a JOIN t b ON a.k = b.k");

      List<LogRecord> records =
          new LogTail(log).await(all -> all.stream().anyMatch(RunRecord.class::isInstance));

      assertThat(records)
          .anyMatch(
              record ->
                  record instanceof PlanRecord plan && "joinpilot.shuffle".equals(plan.steeredBy));
      assertThat(records)
          .anyMatch(record -> record instanceof RunRecord run && run.status.equals("succeeded"));
    }
  }
}
