package io.joinpilot.report;

import static java.util.stream.Collectors.toList;

import io.joinpilot.log.BranchRecord;
import io.joinpilot.log.PlanIds;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One attempt at a statement: its plan and whatever the log says of its run. */
public final class LoggedStatement {
  static final int MAX_SQL_CHARS = 8_000;

  /** Of a statement whose time cannot be read. */
  static final Instant NO_TIME = Instant.MIN;

  static final Comparator<LoggedStatement> BY_ARRIVAL = Comparator.comparingLong(s -> s.arrival);
  static final Comparator<LoggedStatement> BY_TIME = Comparator.comparing(LoggedStatement::time);

  private final PlanRecord plan;
  private final List<BranchRecord> branches = new ArrayList<>();
  private @Nullable RunRecord run;

  /** For each join, who had a hand in its plan. */
  final List<Set<String>> deciders;

  @Nullable Facets facets;

  // Transient fields stay out of the page.
  private final transient long arrival;
  private final transient Instant time;
  private transient long logBytes;

  LoggedStatement(PlanRecord plan, int recordBytes, long arrival) {
    this.plan = plan;
    this.arrival = arrival;
    time = parse(plan.time);
    plan.planId = PlanIds.of(plan);
    plan.joins.forEach(LoggedStatement::listRewrites);
    deciders = plan.joins.stream().map(PlanIds::deciders).collect(toList());
    logBytes = (long) recordBytes - Math.max(0, plan.sql.length() - MAX_SQL_CHARS);
    plan.sql = Names.clip(plan.sql, MAX_SQL_CHARS);
  }

  /** A record of an earlier release has them only in fields of their own. */
  private static void listRewrites(PlanRecord.Join join) {
    List<PlanRecord.Rewrite> listed = new ArrayList<>();
    if (join.spread != null) {
      listed.add(
          PlanRecord.Rewrite.of(
              "spread", null, Names.counted(join.spread.keys, "key") + " spread"));
    }
    join.inputs.stream()
        .filter(input -> input.filtered)
        .forEach(input -> listed.add(PlanRecord.Rewrite.of("filter", input.alias, "filtered")));
    join.rewrites = join.rewrites == null && !listed.isEmpty() ? listed : join.rewrites;
  }

  public boolean wasRejected() {
    return rejectedBy().isPresent();
  }

  /** The rule that kept it from running. */
  Optional<String> rejectedBy() {
    return plan.joins.stream()
        .flatMap(join -> join.requests.stream())
        .filter(request -> request.action.equals("reject") && request.outcome.equals("applied"))
        .map(request -> request.source)
        .findFirst();
  }

  /** Whether the join ran or, without a run record, was about to. */
  boolean reached(PlanRecord.Join join) {
    return !plan.explain
        && !wasRejected()
        && ran(join).map(ran -> ran.strategy != null).orElse(true);
  }

  void add(BranchRecord branch, int recordBytes) {
    branches.add(branch);
    logBytes += recordBytes;
  }

  void end(RunRecord run, int recordBytes) {
    this.run = run;
    logBytes += recordBytes;
    plan.warnings.addAll(run.warnings == null ? Collections.emptyList() : run.warnings);
    for (PlanRecord.Join join : plan.joins) {
      List<RunRecord.Input> ran =
          ran(join).map(outcome -> outcome.inputs).orElse(Collections.emptyList());
      for (int position = 0; position < Math.min(ran.size(), join.inputs.size()); position++) {
        takeFindings(join.inputs.get(position), ran.get(position));
      }
    }
  }

  private static void takeFindings(PlanRecord.Input planned, RunRecord.Input ran) {
    planned.stats = ran.stats == null ? planned.stats : ran.stats;
    planned.unanalyzed = ran.unanalyzed == null ? planned.unanalyzed : ran.unanalyzed;
    planned.keySkew = ran.keySkew == null ? planned.keySkew : ran.keySkew;
  }

  public PlanRecord plan() {
    return plan;
  }

  public Optional<RunRecord> run() {
    return Optional.ofNullable(run);
  }

  public Instant time() {
    return time;
  }

  /** What the run made of this join. */
  public Optional<RunRecord.Join> ran(PlanRecord.Join join) {
    if (run == null) {
      return Optional.empty();
    }
    List<RunRecord.Join> joins = run.joins;
    if (join.id > 0 && join.id <= joins.size() && joins.get(join.id - 1).id == join.id) {
      return Optional.of(joins.get(join.id - 1));
    }
    return joins.stream().filter(ran -> ran.id == join.id).findFirst();
  }

  /** The strategy that ran or, where the log does not say, the one planned. */
  public String strategy(PlanRecord.Join join) {
    return ran(join).map(ran -> ran.strategy).orElse(join.strategy);
  }

  /** The inputs that were being hashed when this join's broadcast failed. */
  public List<PlanRecord.Input> failedBroadcasts(PlanRecord.Join join) {
    List<PlanRecord.Input> failed = new ArrayList<>();
    RunRecord.Join ran = ran(join).orElse(null);
    if (ran != null && ran.broadcastFailed) {
      for (int i = 0; i < join.inputs.size(); i++) {
        PlanRecord.Input input = join.inputs.get(i);
        if (i < ran.inputs.size() ? ran.inputs.get(i).broadcast : input.broadcast) {
          failed.add(input);
        }
      }
    }
    return failed;
  }

  public long millis() {
    return run == null ? 0 : run.millis;
  }

  public boolean failed() {
    return run != null && run.status.equals("failed");
  }

  boolean failedOver() {
    return run != null
        && (!run.backupsRun.isEmpty() || run.joins.stream().anyMatch(ran -> ran.broadcastFailed));
  }

  boolean refused() {
    return plan.joins.stream().flatMap(LoggedStatement::refusals).findAny().isPresent();
  }

  static Stream<PlanRecord.Request> refusals(PlanRecord.Join join) {
    return join.requests.stream().filter(request -> request.outcome.equals("refused"));
  }

  /** Once all of its records are read. */
  LoggedStatement forPage() {
    facets = new Facets(this);
    return this;
  }

  /** Unique in one pass over a log, which a query id need not be. */
  String id() {
    return Long.toString(arrival);
  }

  /** Drops the names of the rules in force, which can outweigh all the rest. */
  void dropRuleNames() {
    if (plan.rulesInForce != null) {
      logBytes -= plan.rulesInForce.stream().mapToLong(name -> name.length() + 2L).sum();
      plan.rulesInForce = null;
    }
  }

  /** Roughly the heap that this takes. */
  long weight() {
    return 500 + 4 * logBytes;
  }

  private static Instant parse(String time) {
    try {
      return Instant.parse(time);
    } catch (DateTimeParseException e) {
      return NO_TIME;
    }
  }
}
