package io.joinpilot.feedback;

import static io.joinpilot.log.LogFixtures.awaitNoThread;
import static io.joinpilot.log.LogFixtures.folder;
import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.log.LogFolder;
import io.joinpilot.log.RemoteFileSystem.Server;
import io.joinpilot.lookup.TimeLimit;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The store of past runs on a full server, and on a file system that is slow or full. */
class BusyStoreTest {
  private static final String FAILED = "00a1b2c3d4e5f607";
  private static final String OTHER = "ffa1b2c3d4e5f607";
  private static final Duration PATIENT = Duration.ofMinutes(1);

  @TempDir Path dir;
  private final Server server = new Server();

  private Optional<LogFolder> log() throws Exception {
    return Optional.of(folder(server.uri(dir)));
  }

  private History statement(RunStore store, Duration wait) throws Exception {
    return new History(log(), new TimeLimit(wait), store);
  }

  private void failsOn(RunStore store, String fingerprint) throws Exception {
    Run run = new Run(fingerprint, Instant.now()).broadcastFails();
    statement(store, PATIENT).learn(run.plan, run.run);
    awaitNoThread("joinpilot-log");
  }

  private boolean knowsTheFailure(RunStore store) throws Exception {
    return statement(store, PATIENT).whyNotBroadcast(Run.input(FAILED), 0).isPresent();
  }

  /** Fills these shards with statements that ran once. */
  private static void flood(RunStore store, IntStream shards) {
    String line = ComparisonTest.run(0, 1, 1).toLine().substring(FAILED.length());
    shards.forEach(
        shard ->
            store.learn(
                Optional.empty(),
                "%02x".formatted(shard),
                IntStream.range(0, RunShard.MOST_RUNS)
                    .mapToObj(n -> "%02x%014x".formatted(shard, n) + line)
                    .toList()));
  }

  private static int linesInMemory(RunStore store) {
    List<Integer> sizes = new ArrayList<>();
    store.forEachShard(
        Optional.empty(), new TimeLimit(PATIENT), shard -> sizes.add(shard.lines().size()));
    return sizes.stream().mapToInt(size -> size).sum();
  }

  @Test
  void memoryIsBoundedWithAFolderAndWithout() {
    for (boolean hasFolder : List.of(true, false)) {
      RunStore store = new RunStore(hasFolder);

      flood(store, IntStream.range(0, 40).map(shard -> 6 * shard));

      assertThat(linesInMemory(store))
          .isBetween(RunStore.MOST_LINES_KEPT / 4, RunStore.MOST_LINES_KEPT);
    }
  }

  @Test
  void aLessonThatCannotBeWrittenOutlastsAFloodAndIsWrittenWithTheNextRun() throws Exception {
    RunStore store = new RunStore(true);
    server.freeBytes = 0;
    failsOn(store, FAILED);
    assertThat(store.takeProblem()).get().asString().contains("cannot be written");
    assertThat(dir.resolve("_effects")).as("no draft is left").isEmptyDirectory();

    flood(store, IntStream.range(1, 40));
    assertThat(knowsTheFailure(store)).isTrue();

    server.freeBytes = Long.MAX_VALUE;
    failsOn(store, OTHER);
    assertThat(knowsTheFailure(new RunStore(true))).isTrue();
  }

  @Test
  void anotherServerCannotSeeAFileThatIsBeingWritten() throws Exception {
    List<String> seen = new CopyOnWriteArrayList<>();
    server.beforeWrite =
        () -> {
          seen.addAll(List.of(dir.resolve("_effects").toFile().list()));
          server.beforeWrite = () -> {};
        };
    failsOn(new RunStore(true), FAILED);

    assertThat(seen).singleElement().asString().startsWith("_");
    assertThat(knowsTheFailure(new RunStore(true))).isTrue();
  }

  @Test
  void aStatementWithNoTimeLeftCostsAnotherNoLesson() throws Exception {
    failsOn(new RunStore(true), FAILED);
    RunStore store = new RunStore(true, PATIENT);

    whileOneReadIsStuck(store, () -> assertThat(knowsTheFailure(store)).isTrue());

    assertThat(store.takeProblem()).isEmpty();
  }

  @Test
  void whileAReadHangsNoStatementWaitsAndOneIsToldSo() throws Exception {
    failsOn(new RunStore(true), FAILED);
    RunStore store = new RunStore(true, Duration.ZERO);

    whileOneReadIsStuck(store, () -> assertThat(knowsTheFailure(store)).isFalse());

    assertThat(store.takeProblem()).get().asString().contains("does not answer");
    assertThat(knowsTheFailure(store)).isTrue();
  }

  @Test
  void aRunThatTeachesNothingWritesNothing() throws Exception {
    Run run = new Run(FAILED, Instant.now()).isCancelled();

    statement(new RunStore(true), PATIENT).learn(run.plan, run.run);
    awaitNoThread("joinpilot-log");

    assertThat(dir).isEmptyDirectory();
  }

  private void whileOneReadIsStuck(RunStore store, Check check) throws Exception {
    Server stuck = new Server();
    stuck.answering = new CompletableFuture<>();
    try {
      store.refreshed(Optional.of(folder(stuck.uri(dir))), OTHER, new TimeLimit(Duration.ZERO));
      check.run();
    } finally {
      stuck.answering.complete(null);
    }
    awaitNoThread("joinpilot-effects");
  }

  private interface Check {
    void run() throws Exception;
  }
}
