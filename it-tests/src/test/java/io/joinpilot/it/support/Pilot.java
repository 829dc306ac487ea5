package io.joinpilot.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.Project;
import io.joinpilot.it.fixture.Result;
import io.joinpilot.log.LogRecord;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** A connection with JoinPilot on. Any fault of JoinPilot's fails the test. */
public final class Pilot implements AutoCloseable {
  public static final String HOOK = "io.joinpilot.JoinPilotHook";
  public static final String ANALYZER_HOOKS = "hive.semantic.analyzer.hook";
  public static final String LIFETIME_HOOKS = "hive.query.lifetime.hooks";
  private static final Pattern QUERY_ID = Pattern.compile("queryId=([^)\\s]+)");

  private final HiveSession hive;
  private final Path folder;
  private final LogTail log;
  private final Map<String, Optional<String>> originals = new LinkedHashMap<>();

  /** For a session whose hooks and log folder are set already. */
  public Pilot(HiveSession hive, Path folder, Path logFolder) {
    this.hive = hive;
    this.folder = folder;
    this.log = new LogTail(logFolder);
  }

  public static Pilot withAddJar(HiveServer server, String engine) {
    return withAddJar(server, server.connect(), engine, Project.pluginJar());
  }

  public static Pilot withAddJar(HiveServer server, HiveSession hive, String engine, Path jar) {
    Path logFolder = server.root().resolve("log-" + UUID.randomUUID());
    hive.run("ADD JAR " + jar);
    hive.set(ANALYZER_HOOKS, HOOK);
    hive.set(LIFETIME_HOOKS, HOOK);
    hive.set("joinpilot.log.dir", onLocalDisk(logFolder));
    hive.set("joinpilot.console", "full");
    hive.set("hive.execution.engine", engine);
    hive.set("hive.explain.user", "false");
    return new Pilot(hive, server.root(), logFolder);
  }

  /** On YARN, a bare path would be one of HDFS. */
  private static String onLocalDisk(Path path) {
    return (Boolean.getBoolean("lab.yarn") ? "file://" : "") + path;
  }

  public HiveSession hive() {
    return hive;
  }

  public LogTail log() {
    return log;
  }

  /** Until {@link #reset}. */
  public Pilot set(String key, Object value) {
    originals.computeIfAbsent(key, k -> Optional.ofNullable(hive.get(k)));
    hive.set(key, value.toString());
    return this;
  }

  public Pilot reset() {
    originals.forEach((key, value) -> hive.set(key, value.orElse("")));
    originals.clear();
    return this;
  }

  /** Makes every table too large for Hive to broadcast by itself. */
  public Pilot withNoSmallTables() {
    return set("hive.auto.convert.join.noconditionaltask.size", 1)
        .set("hive.mapjoin.smalltable.filesize", 1);
  }

  /** Each rule as the inside of a YAML flow mapping. */
  public Pilot rules(String... rules) {
    StringBuilder text = new StringBuilder("version: 1\nrules:\n");
    for (String rule : rules) {
      text.append("  - { ").append(rule).append(" }\n");
    }
    return set("joinpilot.rules", onLocalDisk(file(text.toString())));
  }

  public Path file(String text) {
    try {
      return Files.writeString(folder.resolve(UUID.randomUUID() + ".yaml"), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Pilot sql(String... statements) {
    for (String statement : statements) {
      hive.run(statement);
    }
    return this;
  }

  /** The plan with no hook. */
  public HivePlan stock(String sql) {
    return new HivePlan(withoutHook("EXPLAIN " + sql).text());
  }

  public Result withoutHook(String sql) {
    String hooks = hive.get(ANALYZER_HOOKS);
    hive.set(ANALYZER_HOOKS, "");
    try {
      return hive.run(sql);
    } finally {
      hive.set(ANALYZER_HOOKS, hooks);
    }
  }

  /** Also checks that the log agrees with Hive's plan. */
  public Told explain(String sql) {
    Told explained = run("EXPLAIN " + sql);
    Agreement.check(explained);
    return explained;
  }

  public Told run(String sql) {
    Result result = hive.run(sql);
    List<String> lines = Told.lines(result.console());
    assertThat(lines).as(sql).noneMatch(line -> line.contains("internal fault"));
    if (lines.stream().noneMatch(line -> line.startsWith("JoinPilot: statement "))) {
      return new Told(result, List.of());
    }
    String id =
        QUERY_ID
            .matcher(String.join("\n", result.console()))
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    return new Told(result, of(id, log.await(all -> isComplete(of(id, all)))));
  }

  private static List<LogRecord> of(String queryId, List<LogRecord> records) {
    return records.stream().filter(record -> record.queryId.equals(queryId)).toList();
  }

  private static boolean isComplete(List<LogRecord> records) {
    return records.stream()
        .anyMatch(
            record ->
                (record instanceof PlanRecord plan && plan.explain)
                    || (record instanceof RunRecord run && run.status.equals("succeeded")));
  }

  @Override
  public void close() {
    hive.close();
  }
}
