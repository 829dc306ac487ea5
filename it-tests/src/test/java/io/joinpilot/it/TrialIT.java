package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.ProcessResult;
import io.joinpilot.it.fixture.Project;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.ServerLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The trial command, in a JVM of 128 MB, against real HiveServer2. */
class TrialIT {
  private static final String LOAD =
      "ADD JAR " + Project.pluginJar() + "; SET " + Pilot.ANALYZER_HOOKS + "=" + Pilot.HOOK + ";";
  private static final String JOIN = " FROM f JOIN d1 ON f.k = d1.k";

  private static ProcessResult trial(boolean loaded, String script, String... options)
      throws IOException {
    Path file =
        Files.writeString(
            Lab.server().root().resolve("nightly.sql"),
            (loaded ? LOAD : "") + script.replace("\n", "\r\n"));
    List<String> arguments =
        new ArrayList<>(List.of("trial", "--url", Lab.server().url(), file.toString()));
    arguments.addAll(List.of(options));
    return Lab.server().joinPilot("128m", arguments);
  }

  private static List<String> results(ProcessResult trial) {
    return Pattern.compile(
            "(?m)nightly.sql:(\\d+: (?:same \\w+|different rows|not repeatable|failed[^;]*|skipped))")
        .matcher(trial.output())
        .results()
        .map(line -> line.group(1))
        .toList();
  }

  @Test
  void givesEachResultAndChangesNoTable() throws IOException {
    Lab.once("tried", "CREATE TABLE tried (id int)", "INSERT INTO tried VALUES (7)");
    String insert = "INSERT INTO tried SELECT f.id FROM f JOIN d3 ON f.id = d3.id";
    Path rules =
        Lab.on("tez")
            .file(
                """
                version: 1
                rules:
                - {name: never, when: {table: d2}, then: reject}
                - {name: apart, when: {table: d1}, then: shuffle}
                - {name: whole, when: {fingerprint: '%s'}, then: shuffle}
                """
                    .formatted(Lab.on("tez").explain(insert).plan().fingerprint));

    ProcessResult trial =
        trial(
            true,
            """
        SET hivevar:least=3; -- the first line
        INSERT OVERWRITE TABLE tried SELECT f.id%1$s WHERE f.id > ${least};
        SELECT d1.s, sum(f.id / 7.0D), collect_list(f.id)%1$s GROUP BY d1.s;
        SELECT *%1$s LIMIT 5;
        SELECT count(*) FROM f;
        SELECT f.id, current_timestamp%1$s;
        SELECT f.id%1$s JOIN d2 ON f.k2 = d2.k2;
        SELECT no_such_column%1$s;
        DROP TABLE tried;
        %2$s;
        SELECT f.k, d1.k, collect_list(f.id)%1$s -- AND f.id > ${no_longer_set}
        GROUP BY f.k, d1.k;
        """
                .formatted(JOIN, insert),
            "--rules",
            rules.toString(),
            "--runs",
            "2");

    assertThat(results(trial))
        .as(trial.output())
        .containsExactly(
            "2: same rows",
            "3: same rows",
            "4: same rows",
            "5: same plan",
            "6: not repeatable",
            "7: failed when steered",
            "8: failed on both sides",
            "9: skipped",
            "10: skipped",
            "11: same rows");
    assertThat(trial.output()).contains("by apart", "not tried with whole");
    assertThat(trial.exitCode()).isEqualTo(1);
    assertThat(Lab.on("tez").run("SELECT * FROM tried").rows()).containsExactly(List.of("7"));
  }

  @Test
  void tellsDifferentRows() throws IOException {
    // The steered side's setting changes what the query means.
    ProcessResult trial =
        trial(
            true,
            "SELECT f.id, from_unixtime(0)" + JOIN,
            "--set",
            "joinpilot.shuffle=d1",
            "--set",
            "hive.local.time.zone=Asia/Tokyo",
            "--runs",
            "1",
            "--json");

    assertThat(trial.output()).contains("\"result\": \"different rows\"").doesNotContain("1970");
    assertThat(trial.exitCode()).isEqualTo(1);
  }

  @Test
  void aQueryIsSteeredAsItIsWithoutTheSumOfItsRows() throws IOException {
    Lab.once(
        "typed",
        "CREATE TABLE typed (k int, d double, f float, b boolean, bytes binary) STORED AS ORC",
        "INSERT INTO typed SELECT 1, 1.5, 2.5, true, CAST('x' AS binary)");
    String join = " FROM typed JOIN d1 ON typed.k = d1.k;";
    ServerLog log = new ServerLog(Lab.server());

    ProcessResult trial =
        trial(
            true,
            "SELECT d, f, b, d1.s" + join + "\nSELECT d, bytes" + join,
            "--set",
            "joinpilot.shuffle=d1",
            "--runs",
            "1");

    assertThat(results(trial)).as(trial.output()).containsExactly("1: same rows", "2: same rows");
    // The server sums the first, and the client the second.
    assertThat(String.join("\n", log.lines()))
        .containsPattern("Executing command.*: SELECT count.*joinpilot_hash")
        .doesNotContainPattern("Executing command.*: SELECT (d, f, b|count.*`bytes`)");
  }

  @Test
  void tellsOneInfinityFromTheOther() throws IOException {
    ProcessResult trial =
        steeredInTokyo(
            "SELECT f.id, (f.id + 1) * if(hour(from_unixtime(0)) = 9, 1, -1) * exp(1000)" + JOIN);

    assertThat(results(trial)).as(trial.output()).containsExactly("1: different rows");
  }

  @Test
  void rowsThatDifferUnderALimitAreComparedWithoutIt() throws IOException {
    // The steered side's time zone turns the order around, as another plan may do with a tie.
    String ordered = JOIN + " ORDER BY f.id * if(hour(from_unixtime(0)) = 9, 1, -1) LIMIT 1;\n";
    ProcessResult trial =
        steeredInTokyo("SELECT f.id" + ordered + "SELECT f.id, from_unixtime(0)" + ordered);

    assertThat(results(trial))
        .as(trial.output())
        .containsExactly("1: same rows", "2: different rows");
    assertThat(trial.output()).containsOnlyOnce("they agree only without its LIMIT");
  }

  @Test
  @Tag("slow")
  void aSampleThatIsLateDoesNotPassForTheSamePlan() throws IOException {
    String table = "slow_for_joinpilot_tried";
    Lab.once(
        table,
        "CREATE TABLE "
            + table
            + " STORED AS ORC AS SELECT k, if(k % 5 < 3, 7, k) id"
            + Numbers.upTo(120_000));

    ProcessResult trial =
        trial(
            true,
            """
            SET hive.auto.convert.join=false; SET mapreduce.job.reduces=8; SET joinpilot.lookup.timeout=200ms;
            SELECT count(t.k), count(f.k) FROM %s t LEFT JOIN f ON t.id = f.id
            """
                .formatted(table),
            "--set",
            "joinpilot.spread=" + table,
            "--runs",
            "1");

    assertThat(results(trial)).as(trial.output()).containsExactly("2: same rows");
    assertThat(trial.output()).contains("by joinpilot.spread");
  }

  @Test
  void comparesNothingIfAutoIsOnlyObserved() throws IOException {
    ProcessResult trial =
        trial(
            true,
            "SET hive.auto.convert.join.noconditionaltask.size=1; SELECT f.id" + JOIN,
            "--auto",
            "--set",
            "joinpilot.mode=observe");

    assertThat(trial.output()).contains("keeps joinpilot.mode at observe");
    assertThat(trial.exitCode()).isEqualTo(1);
  }

  @Test
  void namesAUrlThatTheDriverCannotRead() throws IOException {
    Path script = Files.writeString(Lab.server().root().resolve("nightly.sql"), "SELECT 1");

    ProcessResult trial =
        Lab.server()
            .joinPilot(
                "128m", List.of("trial", "--url", Lab.server().url() + "my db", script.toString()));

    assertThat(trial.output()).contains("--url is no JDBC URL").doesNotContain("--timeout:");
  }

  @Test
  @Tag("slow")
  void comparesTenMillionRows() throws IOException {
    Lab.once(
        "thousands",
        "CREATE TABLE thousands STORED AS ORC AS SELECT k, 1 one" + Numbers.upTo(3_200));

    ProcessResult trial =
        trial(
            true,
            "SELECT a.k, b.k other FROM thousands a JOIN thousands b ON a.one = b.one",
            "--set",
            "joinpilot.broadcast=thousands",
            "--runs",
            "1");

    assertThat(results(trial)).as(trial.output()).containsExactly("1: same rows");
    assertThat(trial.exitCode()).isZero();
  }

  @Test
  void startsAsHivesJarServiceStartsIt() throws IOException {
    Path script =
        Files.writeString(
            Lab.server().root().resolve("nightly.sql"), LOAD + "SELECT count(*) FROM f");

    ProcessResult trial =
        Lab.server()
            .serviceJar(
                List.of(
                    "io.joinpilot.cli.Main",
                    "trial",
                    "--url",
                    Lab.server().url(),
                    "--auto",
                    script.toString()));

    assertThat(results(trial)).as(trial.output()).containsExactly("1: same plan");
  }

  @Test
  void comparesNothingWhereItCannotSwitchPlans() throws IOException {
    ProcessResult trial = trial(false, "SELECT f.id" + JOIN, "--auto");

    assertThat(trial.output()).contains("Nothing is compared: JoinPilot is not loaded");
    assertThat(trial.exitCode()).isEqualTo(1);
  }

  /** One run each, and only the steered side has that time zone. */
  private static ProcessResult steeredInTokyo(String queries) throws IOException {
    return trial(
        true,
        queries,
        "--set",
        "joinpilot.shuffle=d1",
        "--set",
        "hive.local.time.zone=Asia/Tokyo",
        "--runs",
        "1");
  }
}
