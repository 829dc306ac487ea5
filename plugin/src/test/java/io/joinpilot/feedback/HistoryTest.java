package io.joinpilot.feedback;

import static io.joinpilot.log.LogFixtures.awaitNoThread;
import static io.joinpilot.log.LogFixtures.folder;
import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.log.LogFolder;
import io.joinpilot.log.RemoteFileSystem.Server;
import io.joinpilot.lookup.TimeLimit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
  private static final String FINGERPRINT = "00a1b2c3d4e5f607";

  @TempDir Path dir;
  private final Instant now = Instant.now();

  /** As a server that has just started has it. */
  private static History server(LogFolder folder) {
    return new History(
        Optional.of(folder), new TimeLimit(Duration.ofMinutes(1)), new RunStore(true));
  }

  @Test
  void lessonsOutlastARestartWhateverTheLogHolds() throws Exception {
    Run run = new Run(FINGERPRINT, now.minusSeconds(6 * 86_400)).broadcastFails().rows(42);
    server(folder(dir)).learn(run.plan, run.run);
    awaitNoThread("joinpilot-log");

    History restarted = server(folder(dir));

    assertThat(restarted.whyNotBroadcast(Run.input(FINGERPRINT), 0)).isPresent();
    assertThat(restarted.countedRows(Run.input(FINGERPRINT))).hasValue(42);
    assertThat(restarted.takeProblem()).isEmpty();
    assertThat(server(folder(dir.resolve("other"))).whyNotBroadcast(Run.input(FINGERPRINT), 0))
        .isEmpty();
  }

  @Test
  void aRunTeachesAtOnceEvenWhileTheFolderHangsButNoneIsHeldOut() throws Exception {
    Server server = new Server();
    server.answering = new CompletableFuture<>();
    Run run = new Run(FINGERPRINT, now).broadcastFails();
    try {
      History history =
          new History(Optional.of(folder(server.uri(dir))), new TimeLimit(Duration.ofMillis(50)));
      history.learn(run.plan, run.run);

      assertThat(history.whyNotBroadcast(Run.input(FINGERPRINT), 0)).isPresent();
      assertThat(history.mayHoldOut(FINGERPRINT, "tez")).isFalse();
    } finally {
      server.answering.complete(null);
    }
    awaitNoThread("joinpilot-effects");
    awaitNoThread("joinpilot-log");
  }

  @Test
  void serversThatWriteAtOnceLoseNothing() throws Exception {
    // Each spelling of the folder has a writer thread of its own.
    List<History> servers =
        Stream.of("", "/.", "/./.", "/././.")
            .map(spelling -> server(folder(dir + spelling)))
            .toList();
    List<String> statements = IntStream.range(0, 200).mapToObj("%016x"::formatted).toList();
    for (int index = 0; index < statements.size(); index++) {
      Run run = new Run(statements.get(index), now).rows(index);
      servers.get(index % servers.size()).learn(run.plan, run.run);
    }
    awaitNoThread("joinpilot-log");

    History restarted = server(folder(dir));

    assertThat(statements)
        .allMatch(
            statement ->
                restarted
                    .countedRows(Run.input(statement))
                    .equals(OptionalLong.of(Long.parseLong(statement, 16))));
    assertThat(restarted.largestEffects(runs -> true, 1_000)).hasSize(statements.size());
    assertThat(dir.resolve("_effects").toFile().list()).hasSizeLessThanOrEqualTo(servers.size());
  }

  @Test
  void runTimesOfFormat1AreKeptWhole() throws Exception {
    List<String> lines = new ArrayList<>();
    for (int run = 0; run < 4; run++) {
      lines.add(FINGERPRINT + "\ttez\town\tetl\t179000000000" + run + "\t1000\t5");
      lines.add(FINGERPRINT + "\ttez\tsteered\tetl\t179000000001" + run + "\t3000\t5\tauto");
    }
    Path old = Files.write(Files.createDirectories(dir.resolve("_effects")).resolve("00"), lines);
    assertThat(server(folder(dir)).autosLoss(FINGERPRINT, "tez")).isPresent();

    Run other = new Run("00ffffffffffffff", now).rows(1);
    server(folder(dir)).learn(other.plan, other.run);
    awaitNoThread("joinpilot-log");

    assertThat(old).doesNotExist();
    assertThat(server(folder(dir)).effects(FINGERPRINT, "tez"))
        .extracting(effect -> effect.decidedBy() + " " + effect.runs + " " + effect.medianMillis)
        .containsExactly("hive 4 1000", "auto 4 3000");
  }
}
