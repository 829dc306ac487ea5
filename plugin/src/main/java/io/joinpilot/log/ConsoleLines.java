package io.joinpilot.log;

import io.joinpilot.join.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The records, as a person at the console reads them. */
public final class ConsoleLines {
  private static final int MOST_REQUESTS = 20;

  private ConsoleLines() {}

  public static List<String> plan(PlanRecord plan) {
    List<String> lines = new ArrayList<>();
    for (PlanRecord.Join join : plan.joins) {
      lines.add(line("join " + join.id + "  " + heading(join)));
      join.inputs.forEach(input -> lines.add(line("  " + input(input))));
      join.requests.stream().limit(MOST_REQUESTS).forEach(r -> lines.add(line("  " + request(r))));
      if (join.requests.size() > MOST_REQUESTS) {
        lines.add(line("  and " + (join.requests.size() - MOST_REQUESTS) + " more requests"));
      }
      lines.add(
          line(
              "  "
                  + strategy(join)
                  + " in "
                  + join.stage
                  + ", decided by "
                  + join.decidedBy
                  + ": "
                  + join.reason));
    }
    for (PlanRecord.Stage stage : plan.stages) {
      if (stage.kind.equals("conditional")) {
        String branches =
            stage.branches.stream().map(id -> branch(plan, id)).collect(Collectors.joining(" or "));
        lines.add(line(stage.id + " will choose " + branches));
      }
    }
    plan.unmatched.forEach(request -> lines.add(line(request(request))));
    plan.warnings.forEach(warning -> lines.add(warning(warning)));
    return lines;
  }

  public static String branch(BranchRecord branch, PlanRecord plan) {
    String backup =
        plan.stages.stream()
            .filter(stage -> branch.chosen.contains(stage.id) && stage.backup != null)
            .map(stage -> " " + stage.backup + " is its backup.")
            .collect(Collectors.joining());
    return line(
        branch.stage
            + " chose "
            + String.join(", ", branch.chosen)
            + ": "
            + branch.reason
            + "."
            + backup);
  }

  /** Only what went differently from the plan. */
  public static List<String> run(RunRecord run, PlanRecord plan) {
    List<String> lines = new ArrayList<>();
    for (PlanRecord.Stage stage : plan.stages) {
      if (run.stagesRun.contains(stage.id) && run.backupsRun.contains(stage.backup)) {
        lines.add(line(stage.id + " failed, and its backup " + stage.backup + " ran instead"));
      }
    }
    for (RunRecord.Join join : run.joins) {
      if (join.cutOff) {
        lines.add(
            line(
                "the hash table of join "
                    + join.id
                    + " passed its share of the budget of "
                    + Words.bytes(plan.budget)
                    + " and was cut off; the join shuffles instead"));
      } else if (join.broadcastFailed && run.backupsRun.isEmpty()) {
        lines.add(line("the hash table of join " + join.id + " could not be built"));
      }
    }
    return lines;
  }

  public static String warning(String warning) {
    return line("warning: " + warning);
  }

  /** Such as {@code map join (b broadcast)}. */
  private static String strategy(PlanRecord.Join join) {
    String hashed = hashed(join);
    String how =
        join.strategy.equals("map") || join.strategy.equals("conditional")
            ? " broadcast)"
            : " hashed)";
    return join.strategy.replace('_', ' ')
        + " join"
        + (hashed.isEmpty() ? "" : " (" + hashed + how);
  }

  public static String hashed(PlanRecord.Join join) {
    return join.inputs.stream()
        .filter(input -> input.broadcast)
        .map(input -> input.alias)
        .collect(Collectors.joining(", "));
  }

  public static String heading(PlanRecord.Join join) {
    String operator = " " + join.type.toUpperCase(Locale.ROOT) + " JOIN ";
    return join.inputs.stream().map(input -> input.alias).collect(Collectors.joining(operator))
        + (join.keys.isEmpty() ? "" : " ON " + String.join(" AND ", join.keys));
  }

  public static String request(PlanRecord.Request request) {
    return request.source
        + ": "
        + request.action
        + " "
        + request.input
        + " "
        + request.outcome
        + (request.reason.isEmpty()
            ? ""
            : (request.reason.startsWith("by ") ? " " : ": ") + request.reason);
  }

  private static String branch(PlanRecord plan, String id) {
    boolean shuffles =
        plan.stages.stream().anyMatch(stage -> stage.id.equals(id) && stage.backup == null);
    return id + (shuffles ? " (shuffle join)" : " (map join)");
  }

  private static String input(PlanRecord.Input input) {
    if (input.stats.isEmpty()) {
      return input.alias + "  not shown";
    }
    String table = input.table == null ? "" : "  " + input.table;
    if (Long.valueOf(0).equals(input.rows) && Long.valueOf(0).equals(input.size)) {
      return input.alias + table + "  empty  stats " + input.stats;
    }
    return input.alias
        + table
        + "  "
        + (input.rows == null ? "unknown" : Words.count(input.rows))
        + " rows  "
        + (input.size == null ? "size unknown" : Words.bytes(input.size))
        + (input.memory == null ? "" : ", about " + Words.bytes(input.memory) + " hashed")
        + "  stats "
        + input.stats;
  }

  private static String line(String text) {
    return "JoinPilot: " + Words.oneLine(text);
  }
}
