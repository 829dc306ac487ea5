package io.joinpilot.log;

import static io.joinpilot.log.LogFixtures.awaitNoThread;
import static io.joinpilot.log.LogFixtures.awaitProblem;
import static io.joinpilot.log.LogFixtures.awaitRecords;
import static io.joinpilot.log.LogFixtures.files;
import static io.joinpilot.log.LogFixtures.folder;
import static io.joinpilot.log.LogFixtures.hurryToItsEnd;
import static io.joinpilot.log.LogFixtures.queryIds;
import static io.joinpilot.log.LogFixtures.record;
import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.log.RemoteFileSystem.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedAction;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecisionLogTest {
  @TempDir Path dir;
  private final Server server = new Server();

  @AfterAll
  static void noThreadLingers() throws Exception {
    awaitNoThread("joinpilot-log");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void laysRecordsOutByTheirDayWithPrivateModes(boolean remote) throws Exception {
    Path root = dir.resolve("new/log 100%");
    LogFolder folder = folder(remote ? server.uri(root) : root);

    DecisionLog.append(folder, record("late", "2026-03-01T23:59:59.999Z"));
    DecisionLog.append(folder, record("early", "2026-03-02T00:00:00Z"));
    awaitRecords(root, 2);
    DecisionLog.append(folder, record("straggler", "2026-03-01T23:59:59.999Z"));
    awaitRecords(root, 3);

    assertThat(queryIds(root.resolve("day=2026-03-01"))).containsExactly("late", "straggler");
    assertThat(queryIds(root.resolve("day=2026-03-02"))).containsExactly("early");
    assertThat(files(root)).hasSize(2).allMatch(file -> file.toString().endsWith(".jsonl"));
    assertThat(mode(files(root).get(0))).isEqualTo("640");
    assertThat(mode(root)).isEqualTo("750");
    assertThat(mode(root.resolve("day=2026-03-01"))).isEqualTo("750");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDayIsAsOpenAsItsLogFolder(boolean remote) throws Exception {
    Files.setAttribute(dir, "unix:mode", 01777);

    DecisionLog.append(folder(remote ? server.uri(dir) : dir), record("q"));
    awaitRecords(dir, 1);

    assertThat(mode(dir.resolve("day=2026-03-01"))).isEqualTo("1777");
  }

  @Test
  void aPathWithoutSchemeIsLocalWhateverTheDefaultFileSystem() throws Exception {
    Configuration conf = LogFixtures.conf();
    conf.set("fs.defaultFS", server.uri(Path.of("/")));
    String relative = " " + Path.of("").toAbsolutePath().relativize(dir) + "/ ";

    DecisionLog.append(
        new LogFolder(relative, conf, UserGroupInformation.createRemoteUser("hive")), record("q"));
    awaitRecords(dir, 1);

    assertThat(server.users).isEmpty();
  }

  @Test
  void sixteenThreadsAndTwoWritersLeaveEveryRecordOnceAndWhole() throws Exception {
    List<LogFolder> writers = List.of(folder(dir, "one"), folder(dir.toUri(), "two"));
    List<String> expected = new ArrayList<>();
    List<Thread> threads = new ArrayList<>();
    for (int t = 0; t < 16; t++) {
      LogFolder folder = writers.get(t % 2);
      List<String> ids = IntStream.range(t * 3000, (t + 1) * 3000).mapToObj(i -> "表" + i).toList();
      expected.addAll(ids);
      threads.add(new Thread(() -> ids.forEach(id -> DecisionLog.append(folder, record(id)))));
    }

    threads.forEach(Thread::start);
    awaitRecords(dir, expected.size());

    assertThat(queryIds(dir).stream().sorted().toList())
        .isEqualTo(expected.stream().sorted().toList());
    assertThat(files(dir)).hasSize(2);
    assertThat(writers).allMatch(folder -> DecisionLog.takeProblem(folder).isEmpty());
  }

  @Test
  void writesAsTheServerWhileSessionsCloseTheirFileSystems() throws Exception {
    UserGroupInformation hive = UserGroupInformation.createRemoteUser("hive");
    LogFolder folder = new LogFolder(server.uri(dir), LogFixtures.conf(), hive);
    int written = 0;
    for (String name : List.of("etl", "bi")) {
      UserGroupInformation user = UserGroupInformation.createProxyUser(name, hive);
      user.doAs(
          (PrivilegedAction<Void>)
              () -> {
                DecisionLog.append(folder, record(name));
                return null;
              });
      awaitRecords(dir, ++written);
      FileSystem.closeAllForUGI(user);
      FileSystem.closeAllForUGI(hive);
    }

    assertThat(queryIds(dir)).containsExactly("etl", "bi");
    assertThat(server.users).containsExactly("hive");
  }

  @Test
  void aStoreWithoutAppendGetsAFileForEachWrite() throws Exception {
    server.appends = false;
    LogFolder folder = folder(server.uri(dir));

    DecisionLog.append(folder, record("first"));
    awaitRecords(dir, 1);
    DecisionLog.append(folder, record("second"));
    awaitRecords(dir, 2);

    assertThat(files(dir)).hasSize(2);
    assertThat(DecisionLog.takeProblem(folder)).isEmpty();
    // This writer now pauses for a minute, which a later test would have to wait out.
    hurryToItsEnd("joinpilot-log");
  }

  @Test
  void anErasureCodedFolderIsWrittenAsSeldomAsOneWithoutAppend() throws Exception {
    server.isErasureCoded = true;
    LogFiles writer = new LogFiles();
    List<byte[]> line = List.of(new byte[] {'\n'});
    LocalDate day = LocalDate.parse("2026-03-01");

    writer.write(folder(server.uri(dir)), day, line);

    assertThat(writer.write(folder(server.uri(dir)), day, line)).hasMinutes(1);
    assertThat(files(dir)).hasSize(2);
  }

  @Test
  void recordsDoNotWaitForAllChores() throws Exception {
    LogFolder folder = folder(dir);
    List<List<String>> logged = new CopyOnWriteArrayList<>();
    DecisionLog.later(
        folder,
        "both",
        unused -> {
          DecisionLog.later(folder, "first", store -> DecisionLog.append(folder, record("urgent")));
          DecisionLog.later(folder, "second", store -> logged.add(queryIds(dir)));
        });
    awaitNoThread("joinpilot-log");

    assertThat(logged).containsExactly(List.of("urgent"));
  }

  @Test
  void goesOnWhenItsFileIsRemoved() throws Exception {
    DecisionLog.append(folder(dir), record("first"));
    awaitRecords(dir, 1);
    Files.delete(files(dir).get(0));
    Files.delete(dir.resolve("day=2026-03-01"));

    DecisionLog.append(folder(dir), record("second"));
    awaitRecords(dir, 1);

    assertThat(queryIds(dir)).containsExactly("second");
  }

  @Test
  void aFullDiskIsReportedOnceAndItsTornLineHarmsNoLaterRecord() throws Exception {
    server.freeBytes = 20;
    LogFolder folder = folder(server.uri(dir));

    DecisionLog.append(folder, record("torn"));
    assertThat(awaitProblem(folder)).contains("dropped 1 record:", "No space left on device");
    assertThat(DecisionLog.takeProblem(folder)).isEmpty();

    server.freeBytes = Long.MAX_VALUE;
    DecisionLog.append(folder, record("whole"));
    awaitRecords(dir, 1);
    assertThat(queryIds(dir)).containsExactly("whole");
    assertThat(files(dir)).hasSize(1);
  }

  @Test
  void aHangingFileSystemFillsOnlyItsOwnQueueAndEveryDropIsCounted() throws Exception {
    server.answering = new CompletableFuture<>();
    LogFolder dead = folder(server.uri(dir.resolve("dead")));
    BranchRecord large = record("large");
    large.reason = "x".repeat(FolderWriter.MAX_QUEUED_BYTES / 10);
    try {
      for (int i = 0; i < 25; i++) {
        DecisionLog.append(dead, large);
      }
      DecisionLog.append(folder(dir.resolve("alive")), record("q"));
      awaitRecords(dir.resolve("alive"), 1);

      assertThat(awaitProblem(dead)).contains("dropped 16 records:", "does not answer");
    } finally {
      server.answering.complete(null);
    }
    awaitRecords(dir.resolve("dead"), 9);
    assertThat(queryIds(dir.resolve("dead"))).hasSize(9);
  }

  @Test
  void foldersPastTheLimitAreRefusedUntilOneIsIdle() throws Exception {
    awaitNoThread("joinpilot-log");
    server.answering = new CompletableFuture<>();
    LogFolder extra = folder(dir.resolve("extra"));
    try {
      for (int i = 0; i < DecisionLog.MAX_FOLDERS; i++) {
        DecisionLog.append(folder(server.uri(dir.resolve("log" + i))), record("q"));
      }
      DecisionLog.append(extra, record("refused"));

      assertThat(awaitProblem(extra)).contains("dropped 1 record:", "16 other log folders");
    } finally {
      server.answering.complete(null);
    }
    awaitNoThread("joinpilot-log");
    DecisionLog.append(extra, record("taken"));
    awaitRecords(dir.resolve("extra"), 1);
    assertThat(queryIds(dir.resolve("extra"))).containsExactly("taken");
  }

  @Test
  void aFolderThatCannotBeIsReportedWithItsCause() throws Exception {
    assertThat(problemOf(Files.createFile(dir.resolve("file")))).contains("file is not a folder");
    assertThat(problemOf("nosuch://store/log")).contains("No FileSystem for scheme");
    assertThat(problemOf("")).contains("empty string");
  }

  private static String problemOf(Object dirOrUri) throws Exception {
    DecisionLog.append(folder(dirOrUri), record("q"));
    return awaitProblem(folder(dirOrUri));
  }

  private static String mode(Path path) throws IOException {
    return Integer.toOctalString((Integer) Files.getAttribute(path, "unix:mode") & 07777);
  }
}
