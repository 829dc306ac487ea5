package io.joinpilot.log;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.joinpilot.join.Action;
import io.joinpilot.join.SqlShape;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Tells one plan of a statement from another, and who made it differ from Hive's own. */
public final class PlanIds {
  private static final int DIGITS = 8;

  private PlanIds() {}

  /** A record of an earlier release has none, and gets the one that it would have had. */
  public static String of(PlanRecord plan) {
    if (plan.planId != null) {
      return plan.planId;
    }
    // Hive may number the joins otherwise, and merge their stages, in another plan.
    Map<String, Long> namesakes =
        plan.joins.stream().collect(groupingBy(PlanIds::tables, counting()));
    String joins =
        plan.joins.stream()
            .map(
                join ->
                    describe(join)
                        + (namesakes.getOrDefault(tables(join), 0L) > 1
                            ? " " + join.signature
                            : ""))
            .sorted()
            .collect(joining("\n"));
    return SqlShape.digest(plan.engine + "\n" + joins).substring(0, DIGITS);
  }

  /** Two joins may be over the same tables, and must not pass for each other. */
  private static String tables(PlanRecord.Join join) {
    return join.type + join.inputs.stream().map(input -> input.reads).collect(toList());
  }

  private static String describe(PlanRecord.Join join) {
    StringBuilder text =
        new StringBuilder(join.type + " " + join.strategy + (join.spread == null ? "" : " spread"));
    for (PlanRecord.Input input : join.inputs) {
      text.append(' ')
          .append(input.reads)
          .append(input.broadcast ? " hashed" : "")
          .append(input.filtered ? " filtered" : "");
    }
    join.rewrites().stream()
        .filter(rewrite -> rewrite.marksPlan)
        .forEach(rewrite -> text.append(' ').append(rewrite.name));
    return text.toString();
  }

  /** The rules, settings, hints or auto behind it; none for Hive's own plan. */
  public static List<String> deciders(PlanRecord plan) {
    return plan.joins.stream()
        .flatMap(join -> deciders(join).stream())
        .distinct()
        .sorted()
        .collect(toList());
  }

  public static Set<String> deciders(PlanRecord.Join join) {
    Set<String> sources = new TreeSet<>(Collections.singleton(join.decidedBy));
    sources.remove("hive");
    for (PlanRecord.Request request : join.requests) {
      if (request.outcome.equals("applied") && request.action.equals("keep")) {
        sources.remove(request.source);
      } else if (request.outcome.equals("applied") && Action.isRewrite(request.action)) {
        sources.add(request.source);
      }
    }
    return sources;
  }
}
