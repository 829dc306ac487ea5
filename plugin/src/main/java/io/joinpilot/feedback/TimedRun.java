package io.joinpilot.feedback;

import static java.util.stream.Collectors.toList;

import io.joinpilot.join.Words;
import io.joinpilot.log.PlanIds;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** One successful run of a statement, as far as comparing its plans needs it. Immutable. */
public final class TimedRun {
  private static final int FIELDS = 7;
  private static final int MOST_DECIDERS = 8;

  public final String fingerprint;
  public final String engine;
  public final String planId;
  public final String user;

  /** None if the plan was Hive's own. */
  public final List<String> deciders;

  /** When it ended, in milliseconds since 1970. */
  final long time;

  /** Without any wait for the cluster. */
  final long millis;

  /** On disk, of the tables beneath its largest join; 0 if unknown. */
  final long bytes;

  TimedRun(
      String fingerprint,
      String engine,
      String planId,
      String user,
      long time,
      long millis,
      long bytes,
      List<String> deciders) {
    this.fingerprint = fingerprint;
    this.engine = engine;
    this.planId = planId;
    this.user = user;
    this.time = time;
    this.millis = millis;
    this.bytes = bytes;
    this.deciders = deciders;
  }

  /** Empty for a run that failed or was a retry, whose time says nothing of its plan. */
  public static Optional<TimedRun> of(PlanRecord plan, RunRecord run) {
    if (!run.status.equals("succeeded")
        || run.attempt > 1
        || !plan.fingerprint.matches("[0-9a-f]{16}")) {
      return Optional.empty();
    }
    long bytes = run.inputBytes == null ? plannedBytes(plan) : run.inputBytes;
    try {
      return Optional.of(
          new TimedRun(
              plan.fingerprint,
              field(plan.engine),
              field(PlanIds.of(plan)),
              field(plan.user),
              Instant.parse(run.time).toEpochMilli(),
              run.millis - (run.queuedMillis == null ? 0 : run.queuedMillis),
              bytes,
              PlanIds.deciders(plan).stream()
                  .limit(MOST_DECIDERS)
                  .map(TimedRun::field)
                  .collect(toList())));
    } catch (DateTimeException | ArithmeticException noTime) {
      return Optional.empty();
    }
  }

  /** A size that the metastore does not vouch for may be anything. */
  private static long plannedBytes(PlanRecord plan) {
    boolean vouched =
        plan.joins.stream()
            .flatMap(join -> join.inputs.stream())
            .allMatch(input -> input.stats.matches("fresh|unchecked"));
    return plan.joins.stream()
        .mapToLong(
            join ->
                join.inputs.stream()
                    .mapToLong(in -> in.size == null || !vouched ? 0 : in.size)
                    .sum())
        .max()
        .orElse(0);
  }

  /** As if its input had had this size. */
  TimedRun at(long otherBytes) {
    return new TimedRun(fingerprint, engine, planId, user, time, millis, otherBytes, deciders);
  }

  private static String field(String text) {
    return Words.oneLine(text.substring(0, Math.min(200, text.length())));
  }

  /** Runs are compared within one fingerprint and engine. */
  public String statement() {
    return statement(fingerprint, engine);
  }

  static String statement(String fingerprint, String engine) {
    return fingerprint + " " + engine;
  }

  String toLine() {
    List<String> fields =
        new ArrayList<>(
            Arrays.asList(fingerprint, engine, planId, user, "" + time, "" + millis, "" + bytes));
    fields.addAll(deciders);
    return String.join("\t", fields);
  }

  static Optional<TimedRun> ofLine(String line) {
    List<String> fields = Arrays.asList(line.split("\t", -1));
    if (fields.size() < FIELDS
        || !fields.get(0).matches("[0-9a-f]{16}")
        || !fields.subList(4, FIELDS).stream().allMatch(number -> number.matches("-?\\d{1,18}"))) {
      return Optional.empty();
    }
    return Optional.of(
        new TimedRun(
            fields.get(0),
            fields.get(1),
            fields.get(2),
            fields.get(3),
            Long.parseLong(fields.get(4)),
            Long.parseLong(fields.get(5)),
            Long.parseLong(fields.get(6)),
            fields.subList(FIELDS, fields.size())));
  }
}
