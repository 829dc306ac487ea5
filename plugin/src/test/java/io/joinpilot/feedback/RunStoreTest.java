package io.joinpilot.feedback;

import static io.joinpilot.feedback.ComparisonTest.run;
import static io.joinpilot.log.LogFixtures.awaitNoThread;
import static io.joinpilot.log.LogFixtures.folder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.joinpilot.log.LogFolder;
import io.joinpilot.log.RemoteFileSystem;
import io.joinpilot.lookup.TimeLimit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunStoreTest {
  private static final String FINGERPRINT = run(0, 0, 0).fingerprint;

  @TempDir Path dir;

  /** Two servers, of which one has only seen Hive's plan, and the other only auto's. */
  private void teach(Optional<LogFolder> log) throws Exception {
    RunStore one = new RunStore(true);
    RunStore other = new RunStore(true);
    for (int run = 0; run < 4; run++) {
      one.learn(log, FINGERPRINT, List.of(run(run, 1_000, 5).toLine()));
      other.learn(log, FINGERPRINT, List.of(run(10 + run, 3_000, 5, "auto").toLine()));
    }
    awaitNoThread("joinpilot-log");
  }

  private static History restarted(Optional<LogFolder> log) {
    History history = new History(log, new TimeLimit(Duration.ofMinutes(1)), new RunStore(true));
    history.effects(FINGERPRINT, "tez");
    return history;
  }

  private Path onlyFile() throws IOException {
    try (Stream<Path> files = Files.list(dir.resolve("_effects"))) {
      return files.reduce((one, other) -> fail("The shard has two files")).orElseThrow();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void serversShareTheirRunsAcrossARestart(boolean local) throws Exception {
    Optional<LogFolder> log =
        Optional.of(local ? folder(dir) : folder(new RemoteFileSystem.Server().uri(dir)));
    assertThat(restarted(log).takeProblem()).isEmpty();
    teach(log);
    assertThat(restarted(log).autosLoss(FINGERPRINT, "tez")).isPresent();
    assertThat(restarted(log).autosLoss(FINGERPRINT, "mr")).isEmpty();
    assertThat(restarted(log).largestEffects(runs -> true, 9))
        .extracting(Effect::decidedBy)
        .containsExactly("auto", "hive");
    assertThat(restarted(log).largestEffects(runs -> true, 1))
        .extracting(Effect::decidedBy)
        .containsExactly("auto");
    assertThat(restarted(log).largestEffects(runs -> runs.wasRunBy("guest"), 9)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"damaged", "missing"})
  void aBrokenStoreCostsItsLessonsAndOneWarning(String fault) throws Exception {
    Optional<LogFolder> log = Optional.of(folder(dir));
    teach(log);
    Files.write(onlyFile(), new byte[] {(byte) 0xff, 0, 1});
    if (fault.equals("missing")) {
      Files.delete(onlyFile());
    }
    History store = restarted(log);
    assertThat(store.autosLoss(FINGERPRINT, "tez")).isEmpty();
    assertThat(store.takeProblem())
        .hasValueSatisfying(problem -> assertThat(problem).contains(fault));
    assertThat(store.takeProblem()).isEmpty();
    teach(log);
    assertThat(restarted(log).autosLoss(FINGERPRINT, "tez")).isPresent();
  }

  @Test
  void aFloodOfStatementsThatRunOnceDoesNotPushOutANightlyJob() {
    RunShard shard = new RunShard();
    shard.merge(List.of(run(0, 1_000, 5).toLine(), run(1, 1_000, 5).toLine()));
    shard.merge(
        IntStream.range(0, 5 * RunShard.MOST_RUNS)
            .mapToObj(
                n -> run(2 + n, 1, 1).toLine().replace(FINGERPRINT, "%016x".formatted(0x1000 + n)))
            .toList());
    assertThat(shard.lines())
        .hasSizeLessThanOrEqualTo(RunShard.MOST_RUNS)
        .filteredOn(line -> line.startsWith(FINGERPRINT))
        .hasSize(2);
  }

  @Test
  void aFileThatCannotBeReadIsNotTriedAgainAtOnce() throws Exception {
    Optional<LogFolder> log = Optional.of(folder(dir));
    teach(log);
    Path file = onlyFile();
    Path aside = Files.move(file, dir.resolve("aside"));
    Files.createDirectory(file);
    History store = restarted(log);
    Files.move(aside, file, StandardCopyOption.REPLACE_EXISTING);

    assertThat(store.autosLoss(FINGERPRINT, "tez")).isEmpty();
    assertThat(store.mayHoldOut(FINGERPRINT, "tez")).isFalse();
    assertThat(restarted(log).autosLoss(FINGERPRINT, "tez")).isPresent();
    assertThat(restarted(log).mayHoldOut(FINGERPRINT, "tez")).isTrue();
  }
}
