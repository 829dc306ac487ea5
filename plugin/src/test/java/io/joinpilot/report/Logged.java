package io.joinpilot.report;

import io.joinpilot.log.BranchRecord;
import io.joinpilot.log.LogRecord;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RecordJson;
import io.joinpilot.log.RunRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Makes up the records of a statement that joins a large table, f, with a small one, d. */
public final class Logged {
  public static final Instant START = Instant.parse("2026-03-02T00:00:00Z");
  private static final AtomicLong ARRIVALS = new AtomicLong();

  public final PlanRecord plan = new PlanRecord();
  public final PlanRecord.Join join = new PlanRecord.Join();
  public final PlanRecord.Input large;
  public final PlanRecord.Input small;
  public final RunRecord run = new RunRecord();
  private final RunRecord.Join ran = new RunRecord.Join();
  private final List<LogRecord> records = new ArrayList<>(List.of(plan, run));

  /** A shuffle join of Hive's choice, on MapReduce. */
  public Logged(String queryId, String largeTable, String smallTable) {
    large = input("f", largeTable, 47_200_000);
    small = input("d", smallTable, 1_300_000);
    plan.queryId = queryId;
    plan.time = START.toString();
    plan.user = "etl";
    plan.engine = "mr";
    plan.budget = 256_000_000;
    plan.sql =
        "SELECT d.name, sum(f.amount) FROM %s f JOIN %s d ON f.d_id = d.id WHERE f.day >= ? GROUP BY d.name"
            .formatted(largeTable, smallTable);
    plan.fingerprint = "%016x".formatted(plan.sql.hashCode() * 0x9E3779B97F4A7C15L);
    plan.joins.add(join);
    plan.stages = List.of(stage("Stage-1", "map_reduce"), stage("Stage-0", "fetch", "Stage-1"));
    join.id = 1;
    join.type = "inner";
    join.keys.add("f.d_id = d.id");
    join.inputs.addAll(List.of(large, small));
    join.stage = "Stage-1";
    join.strategy = "shuffle";
    run.status = "succeeded";
    run.millis = 1_000;
    run.joins.add(ran);
    ran.id = 1;
    ranAs("shuffle", "Stage-1", "Stage-1");
  }

  public Logged(String queryId) {
    this(queryId, "sales.orders", "dim.customer");
  }

  /** Stage-4 chooses the map join, and keeps the shuffle as its backup. */
  public Logged conditional() {
    PlanRecord.Stage choice = stage("Stage-4", "conditional");
    choice.branches = List.of("Stage-5", "Stage-1");
    PlanRecord.Stage hashTable = stage("Stage-5", "hash_table");
    hashTable.backup = "Stage-1";
    plan.stages =
        List.of(
            choice,
            hashTable,
            stage("Stage-3", "map_only", "Stage-5"),
            stage("Stage-1", "map_reduce"),
            stage("Stage-0", "fetch", "Stage-3", "Stage-1"));
    join.stage = "Stage-4";
    join.strategy = "conditional";
    BranchRecord branch = new BranchRecord();
    branch.stage = "Stage-4";
    branch.chosen.add("Stage-5");
    branch.skipped.add("Stage-1");
    branch.reason = "d is under hive.mapjoin.smalltable.filesize (25 MB)";
    records.add(1, branch);
    return ranAs("map", "Stage-3", "Stage-4", "Stage-5", "Stage-3");
  }

  public Logged failedOver() {
    conditional().ranAs("shuffle", "Stage-1", "Stage-4", "Stage-5", "Stage-1");
    run.backupsRun.add("Stage-1");
    ran.broadcastFailed = true;
    ran.inputs.get(1).broadcast = true;
    return this;
  }

  /** A map join on Tez, at a rule's request. */
  public Logged broadcastBy(String rule) {
    PlanRecord.Stage map = stage("Map 1", "map_vertex", "Map 3");
    map.broadcastFrom.add("Map 3");
    plan.engine = "tez";
    plan.stages =
        List.of(
            stage("Stage-1", "tez"),
            stage("Map 3", "map_vertex"),
            map,
            stage("Reducer 2", "reduce_vertex", "Map 1"),
            stage("Stage-0", "fetch", "Stage-1"));
    join.stage = "Map 1";
    join.strategy = "map";
    join.decidedBy = rule;
    small.broadcast = true;
    request(rule, "applied", "d fits the budget");
    ranAs("map", "Map 1", "Stage-1", "Map 3", "Map 1", "Reducer 2");
    ran.inputs.get(0).rows = large.rows;
    ran.inputs.get(1).rows = small.rows;
    return this;
  }

  public Logged refused(String rule) {
    small.rows = 9_000_000L;
    small.memory = 540_000_000L;
    return request(
        rule, "refused", "d is about 540 MB hashed, which does not fit the budget of 256 MB");
  }

  public Logged stale() {
    small.stats = "stale";
    small.unanalyzed.addAll(small.reads);
    return this;
  }

  public Logged at(long secondsAfterStart) {
    plan.time = START.plusSeconds(secondsAfterStart).toString();
    return this;
  }

  public Logged withoutRun() {
    records.remove(run);
    return this;
  }

  /** The plan, any branch, then the run. */
  public List<LogRecord> records() {
    for (LogRecord record : records) {
      record.queryId = plan.queryId;
      record.attempt = plan.attempt;
      record.time = plan.time;
      record.user = plan.user;
      record.engine = plan.engine;
      record.fingerprint = plan.fingerprint;
    }
    return records;
  }

  /** As the reader would give it. */
  public LoggedStatement statement() {
    LoggedStatement statement =
        new LoggedStatement(plan, bytes(records().get(0)), ARRIVALS.incrementAndGet());
    for (LogRecord record : records) {
      if (record instanceof BranchRecord branch) {
        statement.add(branch, bytes(branch));
      } else if (record instanceof RunRecord ended) {
        statement.end(ended, bytes(ended));
      }
    }
    return statement;
  }

  /** Writes a log of one file, and returns that file. */
  public static Path write(Path folder, Logged... statements) throws IOException {
    Path day = Files.createDirectories(folder.resolve("day=2026-03-02"));
    return Files.write(
        day.resolve("server.jsonl"),
        Arrays.stream(statements)
            .flatMap(s -> s.records().stream())
            .map(RecordJson::write)
            .toList());
  }

  private static int bytes(LogRecord record) {
    return RecordJson.write(record).length();
  }

  private Logged request(String source, String outcome, String reason) {
    PlanRecord.Request request = new PlanRecord.Request();
    request.source = source;
    request.action = "broadcast";
    request.input = "d";
    request.outcome = outcome;
    request.reason = reason;
    join.requests.add(request);
    return this;
  }

  private Logged ranAs(String strategy, String stage, String... stagesRun) {
    ran.strategy = strategy;
    ran.stage = stage;
    ran.inputs = List.of(new RunRecord.Input(), new RunRecord.Input());
    ran.inputs.get(1).broadcast = strategy.equals("map");
    run.stagesRun = List.of(stagesRun);
    return this;
  }

  private static PlanRecord.Input input(String alias, String table, long rows) {
    PlanRecord.Input input = new PlanRecord.Input();
    input.alias = alias;
    input.table = table;
    input.reads.add(table);
    input.rows = rows;
    input.size = rows * 14;
    input.memory = rows * 60;
    input.stats = "fresh";
    return input;
  }

  private static PlanRecord.Stage stage(String id, String kind, String... dependsOn) {
    PlanRecord.Stage stage = new PlanRecord.Stage();
    stage.id = id;
    stage.kind = kind;
    stage.dependsOn = List.of(dependsOn);
    return stage;
  }
}
