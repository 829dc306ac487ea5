package io.joinpilot.feedback;

import static io.joinpilot.log.LogFixtures.await;
import static io.joinpilot.log.LogFixtures.awaitNoThread;
import static io.joinpilot.log.LogFixtures.awaitRecords;
import static io.joinpilot.log.LogFixtures.folder;
import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.log.DecisionLog;
import io.joinpilot.log.RecordJson;
import io.joinpilot.log.RemoteFileSystem.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
  private static final OptionalLong SAME = OptionalLong.of(1000);

  @TempDir Path dir;
  private final Instant now = Instant.now();
  private final LocalDate today = LocalDate.ofInstant(now, ZoneOffset.UTC);

  @Test
  void afterARestartTheLessonsComeFromTheLog() throws Exception {
    Run run = new Run("f", now.minusSeconds(6 * 86_400)).broadcastFails().rows(42);
    DecisionLog.append(folder(dir), run.plan);
    DecisionLog.append(folder(dir), run.run);
    awaitRecords(dir, 2);

    History history = History.of(folder(dir));
    await("the lesson", () -> history.whyNotBroadcast(Run.input("f"), 0).isPresent());

    assertThat(history.whyNotBroadcast(Run.input("f"), 0).isPresent()).isTrue();
    assertThat(history.countedRows(Run.input("f"))).hasValue(42);
    assertThat(History.inMemory().whyNotBroadcast(Run.input("f"), 0).isPresent()).isFalse();
    awaitNoThread("joinpilot-history");
  }

  @Test
  void aRunTeachesAtOnceEvenWhileTheFolderHangs() {
    Server server = new Server();
    server.answering = new CompletableFuture<>();
    Run run = new Run("f", now).broadcastFails();
    try {
      History.of(folder(server.uri(dir))).learn(run.plan, run.run);

      assertThat(History.of(folder(server.uri(dir))).whyNotBroadcast(Run.input("f"), 0).isPresent())
          .isTrue();
    } finally {
      server.answering.complete(null);
    }
  }

  @Test
  void aRunFindsThePlanOfItsOwnAttemptInAnyFileAmongForeignLines() throws Exception {
    Run first = new Run("f", now).broadcastFails().status("failed");
    Run second = new Run("f", now).decidedBy("hive").rows(42);
    second.plan.attempt = 2;
    second.run.attempt = 2;
    Run timeless = new Run("timeless", now).rows(1);
    timeless.run.time = "noon";
    write(today, 1, lines(timeless) + "{\"v\":1,\"ev\n" + RecordJson.write(second.run));
    write(today.minusDays(1), 2, RecordJson.write(first.plan) + "\nnotes\n");
    write(today, 3, RecordJson.write(second.plan) + "\n" + RecordJson.write(first.run));

    Lessons lessons = load(RecentLog.MAX_BYTES);

    assertThat(lessons.whyNotBroadcast(Run.input("f"), 0).isPresent()).isTrue();
    assertThat(lessons.countedRows(Run.input("f"))).hasValue(42);
    assertThat(lessons.countedRows(Run.input("timeless"))).isEmpty();
  }

  @Test
  void onlyTheNewestBytesAreRead() throws Exception {
    write(today.minusDays(1), 1, counted("a"));
    write(today, 2, counted("b") + counted("c"));
    write(today, 3, counted("d"));

    Lessons lessons = load(2L * counted("a").length() + 10);

    assertThat(List.of("a", "b", "c", "d"))
        .filteredOn(fingerprint -> lessons.countedRows(Run.input(fingerprint)).isPresent())
        .containsExactly("c", "d");
  }

  private Lessons load(long maxBytes) throws Exception {
    Lessons lessons = new Lessons(Clock.systemUTC());
    new RecentLog(folder(dir), maxBytes).read(today, new RunPairs(lessons));
    return lessons;
  }

  private String counted(String fingerprint) {
    return lines(new Run(fingerprint, now).rows(1));
  }

  private static String lines(Run run) {
    return RecordJson.write(run.plan) + "\n" + RecordJson.write(run.run) + "\n";
  }

  private void write(LocalDate day, int order, String text) throws IOException {
    Path file = Files.createDirectories(dir.resolve("day=" + day)).resolve(order + ".jsonl");
    Files.setLastModifiedTime(
        Files.writeString(file, text), FileTime.from(now.plusSeconds(order - 10)));
  }
}
