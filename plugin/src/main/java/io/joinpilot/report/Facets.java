package io.joinpilot.report;

import io.joinpilot.feedback.TimedRun;
import io.joinpilot.log.PlanRecord;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the page filters a statement by, decided by the code that counts it in the overview. */
final class Facets {
  final @Nullable String rejectedBy;
  final boolean timed;
  final boolean failedOver;
  final List<String> refusals = new ArrayList<>();
  final List<String> failovers = new ArrayList<>();
  final List<String> skewed = new ArrayList<>();

  Facets(LoggedStatement statement) {
    rejectedBy = statement.rejectedBy().orElse(null);
    timed = statement.run().flatMap(run -> TimedRun.of(statement.plan(), run)).isPresent();
    failedOver = statement.failedOver();
    for (PlanRecord.Join join : statement.plan().joins) {
      LoggedStatement.refusals(join)
          .forEach(request -> refusals.add(incident(Names.of(join, request), request.source)));
      statement
          .failedBroadcasts(join)
          .forEach(input -> failovers.add(incident(Names.of(input), join.decidedBy)));
      join.inputs.stream()
          .filter(
              input ->
                  SkewedInputs.isSkewed(input) && SkewedInputs.shuffledUnspread(statement, join))
          .forEach(input -> skewed.add(Names.of(input)));
    }
  }

  /** As a row of the overview links to it. */
  private static String incident(String table, String source) {
    return table + " by " + Names.clip(source);
  }
}
