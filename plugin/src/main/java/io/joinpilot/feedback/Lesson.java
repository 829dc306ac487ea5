package io.joinpilot.feedback;

import static java.util.stream.Collectors.joining;

import io.joinpilot.decide.Request;
import io.joinpilot.estimate.Statistics;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One thing that one run showed. Immutable. */
final class Lesson {
  /** What it showed, and what the figure is. */
  enum Kind {
    /** An input's rows, or the result's. */
    ROWS,
    /** The budget at which an input's hash table was cut off. */
    CUT_OFF,
    OUT_OF_MEMORY,
    /** Hive's own plan failed in the holdout. */
    FAILED_HELD_OUT
  }

  static final long UNKNOWN_SIZE = -1;

  private static final double SIZE_TOLERANCE = 0.2;
  private static final String NUMBER = "\t(-?\\d{1,18})";
  private static final Pattern LINE =
      Pattern.compile(
          "(ROWS|CUT_OFF|OUT_OF_MEMORY|FAILED_HELD_OUT)\t(\\w+)\t([^\t]*)\t([^\t]*)"
              + NUMBER
              + NUMBER
              + NUMBER);

  final Kind kind;
  final String fingerprint;

  /** A join's signature with an input's position, or an engine. */
  final String subject;

  final String literals;

  /** In milliseconds since 1970. */
  final long time;

  /** The input's bytes on disk. */
  final long size;

  final long figure;

  Lesson(
      Kind kind,
      String fingerprint,
      String subject,
      String literals,
      long time,
      long size,
      long figure) {
    this.kind = kind;
    this.fingerprint = fingerprint;
    this.subject = subject;
    this.literals = literals;
    this.time = time;
    this.size = size;
    this.figure = figure;
  }

  static String subject(String join, int input) {
    return join + "/" + input;
  }

  static List<Lesson> of(PlanRecord plan, RunRecord run) {
    long time = Instant.parse(run.time).toEpochMilli();
    List<Lesson> lessons = new ArrayList<>();
    if (plan.holdout && run.status.equals("failed")) {
      lessons.add(
          new Lesson(
              Kind.FAILED_HELD_OUT, plan.fingerprint, plan.engine, "", time, UNKNOWN_SIZE, 0));
    }
    for (RunRecord.Join ran : run.joins) {
      plan.joins.stream()
          .filter(planned -> planned.id == ran.id && planned.inputs.size() == ran.inputs.size())
          .forEach(
              planned ->
                  lessons.addAll(ofJoin(plan, planned, ran, time, run.status.equals("succeeded"))));
    }
    return lessons;
  }

  private static List<Lesson> ofJoin(
      PlanRecord plan, PlanRecord.Join planned, RunRecord.Join ran, long time, boolean succeeded) {
    List<Lesson> lessons = new ArrayList<>();
    for (int position = 0; position < ran.inputs.size(); position++) {
      RunRecord.Input input = ran.inputs.get(position);
      PlanRecord.Input expected = planned.inputs.get(position);
      String subject = subject(planned.signature, position);
      String literals = Objects.toString(expected.literals, "");
      long size = expected.size == null ? UNKNOWN_SIZE : expected.size;
      if ((ran.cutOff || ran.outOfMemory)
          && input.broadcast
          && !planned.decidedBy.equals(Request.HIVE)) {
        lessons.add(
            new Lesson(
                ran.cutOff ? Kind.CUT_OFF : Kind.OUT_OF_MEMORY,
                plan.fingerprint,
                subject,
                literals,
                time,
                size,
                plan.budget));
      }
      if (succeeded && input.rows != null && !input.partial && size != UNKNOWN_SIZE) {
        lessons.add(
            new Lesson(Kind.ROWS, plan.fingerprint, subject, literals, time, size, input.rows));
      }
    }
    if (succeeded
        && ran.outputRows != null
        && planned.inputs.stream().allMatch(input -> input.size != null)) {
      lessons.add(
          new Lesson(
              Kind.ROWS,
              plan.fingerprint,
              subject(planned.signature, Statistics.OUTPUT),
              planned.inputs.stream().map(input -> input.literals).collect(joining()),
              time,
              planned.inputs.stream().mapToLong(input -> input.size == null ? 0 : input.size).sum(),
              ran.outputRows));
    }
    return lessons;
  }

  boolean fits(OptionalLong sizeNow) {
    return size != UNKNOWN_SIZE
        && sizeNow.isPresent()
        && (double) Math.abs(sizeNow.getAsLong() - size) <= SIZE_TOLERANCE * (double) size;
  }

  String toLine() {
    return String.join(
        "\t", kind.name(), fingerprint, subject, literals, "" + time, "" + size, "" + figure);
  }

  static Optional<Lesson> ofLine(String line) {
    return Optional.of(LINE.matcher(line))
        .filter(Matcher::matches)
        .map(
            fields ->
                new Lesson(
                    Kind.valueOf(fields.group(1)),
                    fields.group(2),
                    fields.group(3),
                    fields.group(4),
                    Long.parseLong(fields.group(5)),
                    Long.parseLong(fields.group(6)),
                    Long.parseLong(fields.group(7))));
  }
}
