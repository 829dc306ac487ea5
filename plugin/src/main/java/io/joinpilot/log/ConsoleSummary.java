package io.joinpilot.log;

import static java.util.stream.Collectors.joining;

import io.joinpilot.join.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A plan in few and short lines: one for the statement, and one for each join that was asked about.
 */
public final class ConsoleSummary {
  public static final int MOST_CHARS = 150;
  private static final int MOST_CHARS_OF_INPUT = 24;

  private ConsoleSummary() {}

  /** {@code effect} is what is known of this plan's run times, or nothing. */
  public static String statement(PlanRecord plan, String effect) {
    int joins = plan.joins.size();
    long steered = plan.joins.stream().filter(join -> !PlanIds.deciders(join).isEmpty()).count();
    String mode = plan.holdout ? " (held out)" : plan.mode.equals("observe") ? " (observing)" : "";
    return ConsoleLines.line(
        "statement "
            + plan.fingerprint
            + ": "
            + joins
            + (joins == 1 ? " join, " : " joins, ")
            + (steered == 0 ? "Hive's own plan" : steered + " steered")
            + mode
            + (effect.isEmpty() ? "" : "; " + effect));
  }

  public static List<String> joins(PlanRecord plan) {
    List<String> lines = new ArrayList<>();
    for (PlanRecord.Join join : plan.joins) {
      if (!join.requests.isEmpty()
          || !PlanIds.deciders(join).isEmpty()
          || autoWould(join).isPresent()) {
        lines.add(ConsoleLines.line(join(join)));
      }
    }
    plan.unmatched.forEach(request -> lines.add(ConsoleLines.line(ConsoleLines.request(request))));
    return lines;
  }

  private static String join(PlanRecord.Join join) {
    Set<String> deciders = PlanIds.deciders(join);
    // What was not done is the news. The reasons for the rest are in the full form.
    Optional<PlanRecord.Request> denied =
        join.requests.stream()
            .filter(request -> request.outcome.matches("refused|observed"))
            .findFirst();
    return "join "
        + join.id
        + " "
        + join.inputs.stream()
            .map(input -> clip(input.alias, MOST_CHARS_OF_INPUT))
            .collect(joining(" + "))
        + ": "
        + ConsoleLines.strategy(join, alias -> clip(alias, MOST_CHARS_OF_INPUT))
        + " by "
        + (deciders.isEmpty() ? join.decidedBy : String.join(", ", deciders))
        + denied.map(request -> "; " + denial(request, deciders)).orElse("")
        + shortfalls(join)
        + autoWould(join).orElse("");
  }

  /** A rewrite that did only part of its work says so after a semicolon. */
  private static String shortfalls(PlanRecord.Join join) {
    return join.requests.stream()
        .filter(
            request ->
                request.outcome.equals("applied")
                    && Action.isRewrite(request.action)
                    && request.reason.contains("; "))
        .map(request -> request.reason.substring(request.reason.indexOf("; ")))
        .distinct()
        .collect(joining());
  }

  /** In observe mode, from the end of the join's reason. */
  private static Optional<String> autoWould(PlanRecord.Join join) {
    int start = join.reason.indexOf("; auto would ");
    return start < 0 ? Optional.empty() : Optional.of(join.reason.substring(start));
  }

  private static String denial(PlanRecord.Request request, Set<String> named) {
    return (named.contains(request.source) ? "" : request.source + ": ")
        + request.action
        + " "
        + (request.outcome.equals("refused") ? "refused: " : "")
        + request.reason;
  }

  /** A long line goes on in indented ones, so that no reason is cut off. */
  public static List<String> wrap(String line) {
    List<String> lines = new ArrayList<>();
    String rest = line;
    while (rest.length() > MOST_CHARS) {
      int space = rest.lastIndexOf(' ', MOST_CHARS);
      int end = space > MOST_CHARS / 2 ? space : MOST_CHARS;
      lines.add(rest.substring(0, end));
      rest = ConsoleLines.line("  " + rest.substring(end).trim());
    }
    lines.add(rest);
    return lines;
  }

  private static String clip(String text, int chars) {
    return text.length() <= chars ? text : text.substring(0, chars - 3) + "...";
  }
}
