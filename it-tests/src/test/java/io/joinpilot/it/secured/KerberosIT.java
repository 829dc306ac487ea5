package io.joinpilot.it.secured;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.ProcessResult;
import io.joinpilot.it.fixture.Realm;
import io.joinpilot.it.support.LogTail;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import io.joinpilot.log.RunRecord;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** HiveServer2, the metastore and HDFS under Kerberos, with impersonation. */
@Tag("kerberos")
class KerberosIT {
  private static final String LOG = "/joinpilot/log";
  private static final String JOIN =
      "SELECT /*+ SKEW(v), BROADCAST(v) */ count(*) FROM visits v LEFT JOIN people p ON v.k = p.k";

  @TempDir private static Path work;
  private static HiveServer server;
  private static Instant ticketsExpire;

  @BeforeAll
  static void start() {
    server =
        HiveServer.start(
            HiveOptions.defaults()
                .withKerberos()
                .withPluginOnClassPath()
                .with("hive.execution.engine", "mr")
                .with("hive.auto.convert.join", "false")
                .with("hive.stats.autogather", "false")
                .with(Pilot.ANALYZER_HOOKS, Pilot.HOOK)
                .with(Pilot.LIFETIME_HOOKS, Pilot.HOOK)
                .with("joinpilot.console", "full")
                .with("joinpilot.log.dir", "hdfs://" + LOG));
    ticketsExpire = Instant.now().plus(Realm.TICKET_LIFETIME);
    try (HiveSession ann = server.connect("ann")) {
      ann.run("CREATE EXTERNAL TABLE visits (k int)");
      ann.run("CREATE EXTERNAL TABLE people (k int)");
    }
    write("visits", "7\n".repeat(776) + "8\n", "600");
    write("people", "7\n9\n", "644");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static void write(String table, String rows, String mode) {
    org.apache.hadoop.fs.Path file =
        new org.apache.hadoop.fs.Path(server.root() + "/warehouse/" + table + "/rows");
    onHdfs(
        "ann",
        hdfs -> {
          try (OutputStream out = FileSystem.create(hdfs, file, new FsPermission(mode))) {
            out.write(rows.getBytes(StandardCharsets.UTF_8));
          }
          return true;
        });
  }

  private static <T> T onHdfs(String user, OnHdfs<T> work) {
    return server
        .realm()
        .as(
            user,
            () -> {
              try (FileSystem hdfs = FileSystem.newInstance(server.realm().conf())) {
                return work.apply(hdfs);
              }
            });
  }

  private static String console(String user, String sql) {
    try (HiveSession hive = server.connect(user)) {
      return String.join("\n", Told.lines(hive.run(sql).console()));
    }
  }

  @Test
  void whatWasReadForOneUserIsNotShownToAnotherWhoMayNotReadIt() {
    assertThat(console("ann", "EXPLAIN " + JOIN))
        .contains("777 rows", "1 hot key, 100% of its rows");
    assertThat(console("bea", "EXPLAIN " + JOIN))
        .contains("v  default.visits")
        .doesNotContain("777 rows", "hot key", "key skew", "internal fault");
  }

  @Test
  void onTezAMapJoinBecomesAShuffle() {
    String sql = "SELECT /*+ SHUFFLE(p) */ count(*) FROM visits v JOIN people p ON v.k = p.k";
    try (HiveSession ann = server.connect("ann")) {
      ann.set("hive.execution.engine", "tez");
      ann.set("hive.auto.convert.join", "true");
      ann.set("hive.explain.user", "false");
      assertThat(ann.run("EXPLAIN " + sql.replace("/*+ SHUFFLE(p) */", "")).text())
          .contains("Map Join Operator");
      assertThat(ann.run("EXPLAIN " + sql).text()).contains("Merge Join Operator");
      assertThat(ann.run(sql).rows()).containsExactly(List.of("776"));
    }
  }

  @Test
  void trialLogsInAsItsUser() throws IOException {
    Path script =
        Files.writeString(
            work.resolve("nightly.sql"),
            "SET hive.execution.engine=tez; SET hive.auto.convert.join=true;\nSELECT v.k FROM visits v JOIN people p ON v.k = p.k;");

    ProcessResult trial =
        server.joinPilot(
            "128m",
            List.of(
                "trial",
                "--url",
                server.url(),
                "--set",
                "joinpilot.shuffle=people",
                "--runs",
                "1",
                script.toString()));

    assertThat(trial.output()).contains("nightly.sql:2: same rows");
    assertThat(trial.exitCode()).isZero();
  }

  @Test
  void theLogAndTheRunTimesAreTheServersAndGoOnAfterItsTicketExpires() throws Exception {
    Thread.sleep(Math.max(0, Duration.between(Instant.now(), ticketsExpire).toMillis()));
    try (HiveSession ann = server.connect("ann")) {
      // A job with no reducer: under Kerberos, MapReduce's shuffle needs Hadoop's native library.
      assertThat(
              ann.run(
                      "SELECT /*+ BROADCAST(p) */ v.k, p.k FROM visits v JOIN people p ON v.k + 1 = p.k")
                  .rows())
          .containsExactly(List.of("8", "9"));
    }
    List<String> files = List.of();
    for (int tries = 0;
        tries < 60 && files.stream().noneMatch(file -> file.contains("_effects.begun"));
        tries++) {
      Thread.sleep(500);
      files = onHdfs("hdfs/localhost", KerberosIT::logFiles);
    }
    assertThat(files)
        .allMatch(file -> file.endsWith(" hive rw-r-----"))
        .anyMatch(file -> file.contains("_effects/"));

    org.apache.hadoop.fs.Path copy = new org.apache.hadoop.fs.Path(work.resolve("log").toUri());
    onHdfs(
        "hdfs/localhost",
        hdfs ->
            FileUtil.copy(
                hdfs,
                new org.apache.hadoop.fs.Path(LOG),
                FileSystem.getLocal(hdfs.getConf()).getRaw(),
                copy,
                false,
                hdfs.getConf()));
    assertThat(new LogTail(work.resolve("log")).await(all -> true))
        .anyMatch(
            record ->
                record instanceof RunRecord run
                    && run.user.equals("ann")
                    && run.status.equals("succeeded"));
  }

  private static List<String> logFiles(FileSystem hdfs) throws IOException {
    List<String> files = new ArrayList<>();
    RemoteIterator<LocatedFileStatus> all =
        hdfs.listFiles(new org.apache.hadoop.fs.Path("/joinpilot"), true);
    while (all.hasNext()) {
      LocatedFileStatus file = all.next();
      files.add(file.getPath() + " " + file.getOwner() + " " + file.getPermission());
    }
    return files;
  }

  @Test
  void noFileSystemOrThreadIsLeftBehindForASession() throws Exception {
    long before = fileSystemsWhenIdle();
    for (int session = 0; session < 8; session++) {
      console(session % 2 == 0 ? "ann" : "bea", "EXPLAIN " + JOIN);
    }
    assertThat(fileSystemsWhenIdle()).isLessThan(before + 4);
  }

  private static long fileSystemsWhenIdle() throws Exception {
    console("ann", "EXPLAIN " + JOIN);
    for (int tries = 0; tries < 40 && jcmd("Thread.print").contains("\"joinpilot-"); tries++) {
      Thread.sleep(500);
    }
    assertThat(jcmd("Thread.print")).contains("HiveServer2").doesNotContain("\"joinpilot-");
    return jcmd("GC.class_histogram")
        .lines()
        .filter(line -> line.endsWith(" org.apache.hadoop.hdfs.DistributedFileSystem"))
        .mapToLong(line -> Long.parseLong(line.strip().split(" +", -1)[1]))
        .findFirst()
        .orElseThrow();
  }

  private static String jcmd(String command) throws IOException {
    String tool = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process process =
        new ProcessBuilder(tool, String.valueOf(server.pid()), command)
            .redirectErrorStream(true)
            .start();
    return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
  }

  private interface OnHdfs<T> {
    T apply(FileSystem hdfs) throws IOException;
  }
}
