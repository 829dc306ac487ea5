package io.joinpilot.log;

import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;

/** The vocabulary of tests that write a log. */
public final class LogFixtures {
  private LogFixtures() {}

  public static LogFolder folder(Object dirOrUri) {
    return folder(dirOrUri, "hive");
  }

  static LogFolder folder(Object dirOrUri, String writer) {
    return new LogFolder(
        dirOrUri.toString(), conf(), UserGroupInformation.createRemoteUser(writer));
  }

  static Configuration conf() {
    Configuration conf = new Configuration();
    conf.set("fs.remote.impl", RemoteFileSystem.class.getName());
    return conf;
  }

  static BranchRecord record(String queryId) {
    return record(queryId, "2026-03-01T09:30:00Z");
  }

  static BranchRecord record(String queryId, String time) {
    BranchRecord record = new BranchRecord();
    record.queryId = queryId;
    record.time = time;
    return record;
  }

  static List<Path> files(Path dir) throws IOException {
    if (!Files.exists(dir)) {
      return List.of();
    }
    try (Stream<Path> all = Files.walk(dir)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }

  static List<String> queryIds(Path dir) {
    List<String> ids = new ArrayList<>();
    try {
      for (Path file : files(dir)) {
        try (InputStream in = Files.newInputStream(file)) {
          new RecordReader(record -> ids.add(record.queryId)).read(in);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return ids;
  }

  public static void awaitRecords(Path dir, int count) throws Exception {
    await(count + " records", () -> queryIds(dir).size() >= count);
  }

  static String awaitProblem(LogFolder folder) throws Exception {
    List<String> problems = new ArrayList<>();
    await("a problem", () -> DecisionLog.takeProblem(folder).map(problems::add).isPresent());
    return problems.get(0);
  }

  public static void awaitNoThread(String name) throws Exception {
    await("the end of " + name, () -> threads(name).isEmpty());
  }

  /** An interrupt only ends a writer's current wait. */
  static void hurryToItsEnd(String name) throws Exception {
    await(
        "the end of " + name,
        () -> {
          threads(name).forEach(Thread::interrupt);
          return threads(name).isEmpty();
        });
  }

  private static List<Thread> threads(String name) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals(name))
        .toList();
  }

  /** The limit only keeps a broken build from hanging. */
  public static void await(String what, Callable<Boolean> condition) throws Exception {
    Instant limit = Instant.now().plusSeconds(60);
    while (!condition.call()) {
      if (Instant.now().isAfter(limit)) {
        fail("waited in vain for " + what);
      }
      Thread.sleep(50);
    }
  }
}
