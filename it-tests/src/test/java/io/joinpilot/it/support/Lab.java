package io.joinpilot.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.DuckDb;
import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The server that most tests share, which has JoinPilot only through ADD JAR, and DuckDB with the
 * same rows. A test that needs other site settings takes its place, and is ordered last.
 */
public final class Lab {
  /** The order of a test class that starts a server of its own. */
  public static final int OWN_SERVER = Integer.MAX_VALUE;

  private static @Nullable Lab running;

  private final HiveServer server;
  private final DuckDb duckDb = new DuckDb();
  private final Map<String, Pilot> pilots = new HashMap<>();
  private final Set<String> loaded = new HashSet<>();

  private Lab(HiveOptions options) {
    // This server lives long enough for the optimizing compiler to pay.
    server = HiveServer.start(options.withJvmArg("-XX:TieredStopAtLevel=4"));
    try (HiveSession hive = server.connect()) {
      SampleTables.load(hive, duckDb, server.root());
    }
  }

  private static Lab get() {
    if (running == null) {
      HiveOptions options = HiveOptions.defaults();
      options =
          Boolean.getBoolean("lab.yarn")
              ? options.withYarn().with("tez.counters.max", "1200")
              : options;
      running = new Lab(Boolean.getBoolean("lab.llap") ? options.withLlap() : options);
    }
    return running;
  }

  /** Until {@link #stop}, the shared server is one with these options. */
  public static void restart(HiveOptions options) {
    stop();
    running = new Lab(options);
  }

  /** One Hive at a time. */
  public static void stop() {
    if (running != null) {
      running.server.close();
      running.duckDb.close();
      running = null;
    }
  }

  public static HiveServer server() {
    return get().server;
  }

  public static DuckDb duckDb() {
    return get().duckDb;
  }

  /** A connection on this engine, with three reducers and otherwise Hive's defaults. */
  public static Pilot on(String engine) {
    return get()
        .pilots
        .computeIfAbsent(
            engine, key -> Pilot.withAddJar(server(), engine).sql("SET mapreduce.job.reduces=3"))
        .reset();
  }

  /** Loads more tables, the first time that this name is asked for. */
  public static void once(String name, Consumer<HiveSession> load) {
    if (get().loaded.add(name)) {
      try (HiveSession hive = server().connect()) {
        load.accept(hive);
      }
    }
  }

  public static void once(String name, String... statements) {
    once(name, hive -> List.of(statements).forEach(hive::run));
  }

  public static void assertRowsOf(String duckDbSql, List<List<String>> rows) {
    List<String> expected = sorted(duckDb().rows(duckDbSql));
    assertThat(expected).as("rows of " + duckDbSql).isNotEmpty();
    assertThat(sorted(rows)).as(duckDbSql).isEqualTo(expected);
  }

  public static List<String> sorted(List<List<String>> rows) {
    return rows.stream().map(List::toString).sorted().toList();
  }
}
