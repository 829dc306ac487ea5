package io.joinpilot.log;

import io.joinpilot.join.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The records, as a person at the console reads them. */
public final class ConsoleLines {
  private static final int MOST_REQUESTS = 20;

  private ConsoleLines() {}

  /** Everything about each join, with no reason said twice. */
  public static List<String> plan(PlanRecord plan) {
    List<String> lines = new ArrayList<>();
    Map<String, Integer> saidAt = new HashMap<>();
    for (PlanRecord.Join join : plan.joins) {
      lines.add(line("join " + join.id + "  " + heading(join)));
      join.inputs.forEach(input -> lines.add(line("  " + input(input))));
      for (PlanRecord.Request request :
          join.requests.subList(0, Math.min(MOST_REQUESTS, join.requests.size()))) {
        lines.add(line("  " + withoutReason(request) + once(request.reason, join.id, saidAt)));
      }
      if (join.requests.size() > MOST_REQUESTS) {
        lines.add(line("  and " + (join.requests.size() - MOST_REQUESTS) + " more requests"));
      }
      lines.add(
          line(
              "  "
                  + strategy(join, alias -> alias)
                  + " in "
                  + join.stage
                  + ", decided by "
                  + join.decidedBy
                  + once(join.reason, join.id, saidAt)));
    }
    for (PlanRecord.Stage stage : plan.stages) {
      if (stage.kind.equals("conditional")) {
        String branches =
            stage.branches.stream().map(id -> branch(plan, id)).collect(Collectors.joining(" or "));
        lines.add(line(stage.id + " will choose " + branches));
      }
    }
    plan.unmatched.forEach(request -> lines.add(line(request(request))));
    return lines;
  }

  /** The parts of a reason that have not been said yet. */
  private static String once(String reason, int join, Map<String, Integer> saidAt) {
    Set<String> parts = new LinkedHashSet<>();
    for (String part : reason.split("; ", -1)) {
      Integer earlier = part.isEmpty() ? Integer.valueOf(join) : saidAt.putIfAbsent(part, join);
      if (earlier == null || earlier != join) {
        parts.add(earlier == null ? part : "as for join " + earlier);
      }
    }
    return after(String.join("; ", parts));
  }

  private static String after(String reason) {
    return reason.isEmpty() ? "" : (reason.matches("by \\S+(:.*)?") ? " " : ": ") + reason;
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

  /** Only what went differently from the plan, or what the plan left open. */
  public static List<String> run(RunRecord run, PlanRecord plan) {
    List<String> lines = new ArrayList<>();
    for (PlanRecord.Stage stage : plan.stages) {
      if (run.stagesRun.contains(stage.id) && run.backupsRun.contains(stage.backup)) {
        lines.add(line(stage.id + " failed, and its backup " + stage.backup + " ran instead"));
      }
    }
    for (RunRecord.Join join : run.joins) {
      join.inputs.stream()
          .filter(input -> input.partitions != null)
          .forEach(
              input ->
                  lines.add(
                      line(
                          "join "
                              + join.id
                              + " read "
                              + input.partitionsRead
                              + " of the "
                              + input.partitions
                              + " partitions of "
                              + input.alias)));
      if (join.cutOff) {
        lines.add(
            line(
                "the hash table of join "
                    + join.id
                    + " passed its share of the budget of "
                    + Words.bytes(plan.budget)
                    + " and was cut off; "
                    + (run.backupsRun.isEmpty()
                        ? "that input is not hashed again"
                        : "the join shuffles instead")));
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
  static String strategy(PlanRecord.Join join, UnaryOperator<String> name) {
    String how =
        join.strategy.equals("map") || join.strategy.equals("conditional")
            ? " broadcast"
            : " hashed";
    List<String> notes = new ArrayList<>();
    if (!hashed(join).isEmpty()) {
      notes.add(name.apply(hashed(join)) + how);
    }
    join.rewrites()
        .forEach(
            rewrite ->
                notes.add((rewrite.on == null ? "" : name.apply(rewrite.on) + " ") + rewrite.note));
    return join.strategy.replace('_', ' ')
        + " join"
        + (notes.isEmpty() ? "" : " (" + String.join(", ", notes) + ")");
  }

  public static String hashed(PlanRecord.Join join) {
    return join.inputs.stream()
        .filter(input -> input.broadcast)
        .map(input -> input.alias)
        .collect(Collectors.joining(", "));
  }

  public static String heading(PlanRecord.Join join) {
    String type = join.type.toUpperCase(Locale.ROOT) + " JOIN";
    List<String> aliases =
        join.inputs.stream().map(input -> input.alias).collect(Collectors.toList());
    // Hive merges joins of different types, and the record has only one of them.
    boolean alike = aliases.size() == 2 || join.type.equals("inner");
    return (alike
            ? String.join(" " + type + " ", aliases)
            : type + " of " + String.join(", ", aliases))
        + (join.keys.isEmpty() ? "" : " ON " + String.join(" AND ", join.keys));
  }

  public static String request(PlanRecord.Request request) {
    return withoutReason(request) + after(request.reason);
  }

  private static String withoutReason(PlanRecord.Request request) {
    return request.source + ": " + request.action + " " + request.input + " " + request.outcome;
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
        + input.stats
        + (input.keySkew == null ? "" : "  key skew " + Words.percent(input.keySkew));
  }

  static String line(String text) {
    return "JoinPilot: " + Words.oneLine(text);
  }
}
