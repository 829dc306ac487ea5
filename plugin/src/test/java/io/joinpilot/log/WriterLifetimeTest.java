package io.joinpilot.log;

import static io.joinpilot.log.LogFixtures.await;
import static io.joinpilot.log.LogFixtures.awaitRecords;
import static io.joinpilot.log.LogFixtures.queryIds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import io.joinpilot.feedback.History;
import io.joinpilot.log.RemoteFileSystem.Server;
import io.joinpilot.lookup.TimeLimit;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Records outlive the session and the JVM; the session's class loader outlives nothing. */
class WriterLifetimeTest {
  @TempDir Path dir;

  /** As Hive has, long before any ADD JAR: Hadoop's lasting threads pin whoever starts them. */
  @BeforeAll
  static void startHadoop() throws Exception {
    FileSystem.getLocal(new Configuration());
    new FileSystem.Statistics("warm").incrementBytesRead(1);
  }

  @Test
  void recordsArriveAfterTheirClassLoaderIsClosedAndTheLoaderIsCollected() throws Exception {
    Server slow = new Server();
    slow.answering = new CompletableFuture<>();
    Server full = new Server();
    full.freeBytes = 0;
    List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      loaders.add(session(slow.uri(dir), "remote" + i));
      loaders.add(session(dir.toString(), "local" + i));
    }
    loaders.add(session(full.uri(dir), "dropped"));

    slow.answering.complete(null);
    awaitRecords(dir, 6);

    assertThat(queryIds(dir))
        .containsExactlyInAnyOrder("remote0", "remote1", "remote2", "local0", "local1", "local2");
    awaitCollected(loaders);
  }

  @Test
  void aServersWriterDoesNotPinTheSessionThatStartedIt() throws Exception {
    Server dead = new Server();
    dead.answering = new CompletableFuture<>();
    try {
      awaitCollected(List.of(appendFromSession(dead.uri(dir))));
    } finally {
      dead.answering.complete(null);
    }
    awaitRecords(dir, 1);
  }

  @Test
  void recordsQueuedAtExitArrive() throws Exception {
    Path output = dir.resolve("output");
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                ExitsAtOnce.class.getName(),
                dir.resolve("log").toString())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(child.waitFor(2, TimeUnit.MINUTES)).isTrue();
    } finally {
      child.destroyForcibly();
    }

    assertThat(queryIds(dir.resolve("log"))).as(Files.readString(output)).hasSize(100);
  }

  /** Its file system first answers when the JVM is already exiting. */
  static final class ExitsAtOnce {
    public static void main(String[] args) {
      Server server = new Server();
      server.answering = new CompletableFuture<>();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> server.answering.complete(null)));
      LogFolder folder = LogFixtures.folder(server.uri(Path.of(args[0])));
      for (int i = 0; i < 100; i++) {
        DecisionLog.append(folder, LogFixtures.record("q" + i));
      }
      System.exit(0);
    }
  }

  private static WeakReference<ClassLoader> appendFromSession(String uri) {
    ClassLoader session = new URLClassLoader(new URL[0]);
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(session);
    try {
      DecisionLog.append(LogFixtures.folder(uri), LogFixtures.record("q"));
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
    return new WeakReference<>(session);
  }

  /** ADD JAR, one statement, and the end of the session. */
  private static WeakReference<ClassLoader> session(String uri, String queryId) throws Exception {
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader jar =
        new URLClassLoader(
            new URL[] {origin(DecisionLog.class), origin(Gson.class)}, new WithoutJar())) {
      Thread.currentThread().setContextClassLoader(jar);
      Class<?> folderType = jar.loadClass(LogFolder.class.getName());
      Class<?> recordType = jar.loadClass(LogRecord.class.getName());
      assertThat(folderType).isNotSameAs(LogFolder.class);
      Object folder =
          folderType.getConstructors()[0].newInstance(
              uri, LogFixtures.conf(), UserGroupInformation.createRemoteUser("hive"));
      Object record = jar.loadClass(BranchRecord.class.getName()).getConstructor().newInstance();
      recordType.getField("queryId").set(record, queryId);
      recordType.getField("time").set(record, "2026-03-01T09:30:00Z");
      readPastRuns(jar, folder);
      jar.loadClass(DecisionLog.class.getName())
          .getMethod("append", folderType, recordType)
          .invoke(null, folder, record);
      return new WeakReference<>(jar);
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  private static void readPastRuns(ClassLoader jar, Object folder) throws Exception {
    Class<?> limitType = jar.loadClass(TimeLimit.class.getName());
    Class<?> historyType = jar.loadClass(History.class.getName());
    Object noTime = limitType.getConstructor(Duration.class).newInstance(Duration.ZERO);
    historyType
        .getMethod("effects", String.class, String.class)
        .invoke(
            historyType
                .getConstructor(Optional.class, limitType)
                .newInstance(Optional.of(folder), noTime),
            "00a1b2c3d4e5f607",
            "tez");
  }

  private static void awaitCollected(List<WeakReference<ClassLoader>> loaders) throws Exception {
    await(
        "the class loaders to be collected",
        () -> {
          System.gc();
          return loaders.stream().allMatch(loader -> loader.refersTo(null));
        });
  }

  private static URL origin(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }

  /** The server's class path, which lacks what our jar holds. */
  private static final class WithoutJar extends ClassLoader {
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (name.startsWith("io.joinpilot.") || name.startsWith("com.google.gson.")) {
        throw new ClassNotFoundException(name);
      }
      return super.loadClass(name, resolve);
    }
  }
}
