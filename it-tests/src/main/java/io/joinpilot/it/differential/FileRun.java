package io.joinpilot.it.differential;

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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Takes .q files through one server, each in a connection of its own, and clears up after each. */
final class FileRun {
  private static final String ENGINE = "hive.execution.engine";

  /** What would hide the plan from us, or needs Hive's own test classes. */
  private static final String IGNORED =
      "(?is)set\\s+hive\\.(explain\\.user|execution\\.(engine|mode)|exec\\.(pre|post|failure)\\.hooks)\\b.*"
          + "|(desc|show|add|dfs|!).*";

  private static final int FAULT_LINES_SHOWN = 5;

  private final HiveServer server;
  private final Path dataFiles;
  private final Map<String, Tally> byEngine;
  private final Comparison comparison;
  private final Set<String> datasets = new HashSet<>();
  private long logBytesRead;

  FileRun(HiveServer server, Path dataFiles, Map<String, Tally> byEngine) throws IOException {
    this.server = server;
    this.dataFiles = dataFiles;
    this.byEngine = byEngine;
    this.comparison = new Comparison(server.root());
  }

  void run(QueryFile file) {
    try (HiveSession hive = new Impatient(server.connect(), file.name())) {
      file.datasets().forEach(name -> load(hive, name));
      // Each query once, for as long as no setting or table changes.
      Set<String> compared = new HashSet<>();
      for (int index = 0; index < file.statements().size(); index++) {
        String statement = file.statements().get(index);
        if (statement.matches(IGNORED)) {
          continue;
        }
        Optional<JoinStatement> query = JoinStatement.of(statement);
        if (query.isPresent() && compared.add(query.get().sql().replaceAll("\\s+", ""))) {
          compare(hive, query.get(), file.name() + ", statement " + (index + 1));
        }
        if (!JoinStatement.isExplain(statement) && query.map(JoinStatement::writes).orElse(true)) {
          compared.clear();
          attempt(hive, statement);
        }
      }
      dropTables(hive, file);
    }
    reportOurFaults(file);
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

  private void compare(HiveSession hive, JoinStatement query, String place) {
    byEngine.forEach(
        (engine, tally) -> {
          hive.set(ENGINE, engine);
          comparison.run(hive, query, place + ", " + engine, tally);
        });
    hive.set(ENGINE, "tez");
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
