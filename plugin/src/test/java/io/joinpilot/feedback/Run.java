package io.joinpilot.feedback;

import io.joinpilot.log.LogRecord;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;

/** A run of one join, "sig", whose input 1 is broadcast and has 1,000 bytes on disk. */
final class Run {
  final PlanRecord plan = new PlanRecord();
  final RunRecord run = new RunRecord();
  private final PlanRecord.Join planned = new PlanRecord.Join();
  private final RunRecord.Join ran = new RunRecord.Join();

  Run(String fingerprint, Instant time) {
    for (LogRecord record : List.of(plan, run)) {
      record.fingerprint = fingerprint;
      record.queryId = fingerprint + time;
      record.time = time.toString();
    }
    planned.signature = "sig";
    planned.decidedBy = "a-rule";
    planned.inputs = List.of(new PlanRecord.Input(), new PlanRecord.Input());
    planned.inputs.forEach(input -> input.size = 1000L);
    planned.inputs.forEach(input -> input.literals = "abcd");
    plan.joins.add(planned);
    ran.inputs = List.of(new RunRecord.Input(), new RunRecord.Input());
    ran.inputs.get(1).broadcast = true;
    run.joins.add(ran);
    run.status = "succeeded";
  }

  Run isCutOffAt(long budget) {
    plan.budget = budget;
    ran.broadcastFailed = true;
    ran.cutOff = true;
    return this;
  }

  Run isCancelled() {
    ran.broadcastFailed = true;
    return status("failed");
  }

  Run stopsEarly() {
    ran.inputs.get(1).partial = true;
    return this;
  }

  /** The broadcast input, in a later run. */
  static InputKey input(String fingerprint, String literals, OptionalLong size) {
    return new InputKey(fingerprint, "sig", 1, literals, () -> size);
  }

  static InputKey input(String fingerprint) {
    return input(fingerprint, "abcd", OptionalLong.of(1000));
  }

  Run broadcastFails() {
    ran.broadcastFailed = true;
    ran.outOfMemory = true;
    return this;
  }

  Run decidedBy(String source) {
    planned.decidedBy = source;
    return this;
  }

  Run literals(String hash) {
    planned.inputs.get(1).literals = hash;
    return this;
  }

  Run size(Long bytes) {
    planned.inputs.get(1).size = bytes;
    return this;
  }

  Run rows(long rows) {
    ran.inputs.get(1).rows = rows;
    return this;
  }

  Run status(String status) {
    run.status = status;
    return this;
  }

  void teach(Lessons lessons) {
    lessons.learn(Lesson.of(plan, run));
  }
}
