package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.Project;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A HiveServer2 configured from hive-site-sample.xml itself, under SQL-standard authorization. */
@Order(Lab.OWN_SERVER)
@Tag("slow")
class SampleSiteIT {
  private static final String JOIN = "SELECT count(*) FROM shared a JOIN shared b ON a.k = b.k";
  private static final String PACKAGE = "org.apache.hadoop.hive.ql.security.";

  @Test
  void steersAndLetsUsersSetOnlyTheirFourSettings(@TempDir Path log) {
    Lab.stop();
    HiveOptions options =
        HiveOptions.defaults()
            .withPluginOnClassPath()
            .withSiteFile(Project.projectRoot().resolve("hive-site-sample.xml"))
            .with("joinpilot.log.dir", log.toString())
            .with("hive.explain.user", "false")
            .with("hive.security.authorization.enabled", "true")
            .with(
                "hive.security.authorization.manager",
                PACKAGE + "authorization.plugin.sqlstd.SQLStdHiveAuthorizerFactory")
            .with("hive.security.authenticator.manager", PACKAGE + "SessionStateUserAuthenticator")
            .with("hive.users.in.admin.role", "owner");
    try (HiveServer server = HiveServer.start(options);
        HiveSession owner = server.connect("owner");
        Pilot guest = new Pilot(server.connect("guest"), server.root(), log)) {
      List.of(
              "SET ROLE admin",
              "CREATE TABLE shared (k int)",
              "INSERT INTO shared VALUES (1), (2), (2)",
              "CREATE TABLE withheld (k int)",
              "GRANT SELECT ON shared TO USER guest")
          .forEach(owner::run);

      assertThat(guest.explain(JOIN).hivePlan().strategies()).containsExactly("map");
      guest.sql(
          "SET joinpilot.shuffle=shared",
          "SET joinpilot.broadcast=",
          "SET joinpilot.hints=true",
          "SET joinpilot.auto=false");
      assertThat(guest.explain(JOIN).hivePlan().strategies()).containsExactly("shuffle");
      Told ran = guest.run(JOIN);
      assertThat(ran.rows()).containsExactly(List.of("5"));
      assertThat(ran.run().user).isEqualTo("guest");
      assertThat(guest.run("SELECT joinpilot_stats('*')").result().text())
          .contains("shared")
          .doesNotContain("withheld");

      for (String key :
          List.of(
              "joinpilot.mode",
              "joinpilot.rules",
              "joinpilot.log.dir",
              "joinpilot.memory.budget",
              Pilot.ANALYZER_HOOKS,
              Pilot.LIFETIME_HOOKS)) {
        assertThatThrownBy(() -> guest.hive().set(key, "x"))
            .hasMessageContaining("Cannot modify " + key);
      }
    }
  }
}
