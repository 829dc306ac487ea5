package io.joinpilot.it.differential;

import static java.util.Objects.requireNonNull;

import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.StatementFailed;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Takes .q files through one server, each in a connection of its own, and clears up after each. */
final class FileRun {
  private static final String ENGINE = "hive.execution.engine";

  /** What would hide the plan from us, or needs Hive's own test classes. */
  private static final String IGNORED =
      "(?is)set\\s+hive\\.(explain\\.user|execution\\.(engine|mode)|exec\\.(pre|post|failure)\\.hooks)\\b.*"
          + "|(desc|show|add|reset|dfs|!).*";

  private static final String OF_ONE_CONNECTION = "(?is)(set|use|create\\s+temporary)\\b.*";
  private static final int FAULT_LINES_SHOWN = 5;

  private final HiveServer server;
  private final Path dataFiles;
  private final Map<String, Tally> byEngine;
  private final boolean alone;
  private final Comparison comparison;
  private final Set<String> datasets = new HashSet<>();
  private long logBytesRead;

  FileRun(HiveServer server, Path dataFiles, Map<String, Tally> byEngine, boolean alone)
      throws IOException {
    this.server = server;
    this.dataFiles = dataFiles;
    this.byEngine = byEngine;
    this.alone = alone;
    this.comparison = new Comparison(server.root());
  }

  void run(QueryFile file) {
    Map<String, HiveSession> sessions = new LinkedHashMap<>();
    try (HiveSession setUp = new Impatient(server.connect(), file.name())) {
      file.datasets().forEach(name -> load(setUp, name));
      for (String engine : byEngine.keySet()) {
        HiveSession hive =
            engine.equals("tez") ? setUp : new Impatient(server.connect(), file.name());
        hive.set(ENGINE, engine);
        sessions.put(engine, hive);
      }
      runStatements(file, setUp, sessions);
      dropTables(setUp, file);
      sessions.values().stream().filter(hive -> !hive.equals(setUp)).forEach(HiveSession::close);
    }
    reportOurFaults(file);
  }

  private void runStatements(QueryFile file, HiveSession setUp, Map<String, HiveSession> sessions) {
    // Each query once, for as long as no setting or table changes.
    Set<String> compared = new HashSet<>();
    for (int index = 0; index < file.statements().size(); index++) {
      String statement = file.statements().get(index);
      if (statement.matches(IGNORED)) {
        continue;
      }
      Optional<JoinStatement> query = JoinStatement.of(statement);
      if (query.isPresent() && compared.add(query.get().sql().replaceAll("\\s+", ""))) {
        compare(sessions, query.get(), file.name() + ", statement " + (index + 1));
      }
      if (!JoinStatement.isExplain(statement) && query.map(JoinStatement::writes).orElse(true)) {
        compared.clear();
        attempt(setUp, statement);
        sessions.values().stream()
            .filter(hive -> !hive.equals(setUp) && statement.matches(OF_ONE_CONNECTION))
            .forEach(hive -> attempt(hive, statement));
      }
    }
  }

  /** They do not fail a statement, and so would not show in its rows. */
  private void reportOurFaults(QueryFile file) {
    try (InputStream log = Files.newInputStream(server.serverLog())) {
      log.skipNBytes(logBytesRead);
      byte[] added = log.readAllBytes();
      logBytesRead += added.length;
      new String(added, StandardCharsets.UTF_8)
          .lines()
          .dropWhile(line -> !line.contains("JoinPilot met a fault"))
          .limit(FAULT_LINES_SHOWN)
          .forEach(line -> System.out.println(file.name() + ": " + line));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * The engines run a query side by side, which halves the time. In one JVM they can disturb each
   * other, so only what goes wrong again alone is reported.
   */
  private void compare(Map<String, HiveSession> sessions, JoinStatement query, String place) {
    Map<String, Tally> together = new ConcurrentHashMap<>();
    if (!alone && !query.writes()) {
      sessions.entrySet().parallelStream()
          .forEach(
              engine ->
                  together.put(engine.getKey(), comparison.run(engine.getValue(), query, place)));
    }
    byEngine.forEach(
        (engine, total) -> {
          Tally tally = together.get(engine);
          if (tally == null || !tally.isClean()) {
            tally =
                comparison.run(requireNonNull(sessions.get(engine)), query, place + ", " + engine);
          }
          tally.differences.forEach(System.out::println);
          total.add(tally);
        });
  }

  private void load(HiveSession hive, String dataset) {
    Path script = dataFiles.resolve("datasets").resolve(dataset).resolve("load.hive.sql");
    if (Files.exists(script) && datasets.add(dataset)) {
      QueryFile.read(script, dataFiles).statements().forEach(sql -> attempt(hive, sql));
    }
  }

  private void dropTables(HiveSession hive, QueryFile file) {
    hive.run("USE default");
    Set<String> kept = new HashSet<>();
    for (List<String> row : hive.run("SHOW TABLES").rows()) {
      String table = row.get(0);
      String changes =
          "(?is)(alter|drop|create|insert|load)\\b.*\\b(table|into)\\s+" + table + "\\b.*";
      if (datasets.contains(table)
          && file.statements().stream().noneMatch(s -> s.matches(changes))) {
        kept.add(table);
      } else if (!attempt(hive, "DROP TABLE `" + table + "`")) {
        attempt(hive, "DROP VIEW `" + table + "`");
      }
    }
    datasets.retainAll(kept);
  }

  /** The files are for one Hive version and its test set-up, so some statements cannot run. */
  private static boolean attempt(HiveSession hive, String sql) {
    try {
      hive.run(sql);
      return true;
    } catch (StatementFailed e) {
      return false;
    }
  }
}
