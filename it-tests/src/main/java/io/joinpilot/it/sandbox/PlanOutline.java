package io.joinpilot.it.sandbox;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** EXPLAIN's text cut down to a line for each Tez vertex or MapReduce stage that does some work. */
final class PlanOutline {
  private static final Pattern LINE =
      Pattern.compile(
          "(?:Stage: )?(?<unit>(?:Map|Reducer) \\d+|Stage-\\d+)"
              + "|(?<target>\\w+ \\d+) <- (?<sources>.*)"
              + "|alias: (?<table>.*)"
              + "|(?<operator>Map Join|Merge Join|Join|HashTable Sink|Group By|File Output) Operator");

  private final Map<String, List<String>> steps = new LinkedHashMap<>();
  private final Map<String, String> sources = new HashMap<>();

  PlanOutline(String explain) {
    List<String> current = new ArrayList<>();
    for (String line : explain.lines().toList()) {
      Matcher match = LINE.matcher(line.strip());
      if (!match.matches()) {
        continue;
      }
      if (match.group("unit") != null) {
        current = steps.computeIfAbsent(match.group("unit"), unit -> new ArrayList<>());
      } else if (match.group("target") != null) {
        sources.put(match.group("target"), match.group("sources"));
      } else if (match.group("table") != null) {
        current.add("scan " + match.group("table"));
      } else {
        current.add(match.group("operator"));
      }
    }
    steps.values().removeIf(List::isEmpty);
  }

  boolean hasMapJoin() {
    return steps.values().stream().anyMatch(unit -> unit.contains("Map Join"));
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    steps.forEach(
        (unit, work) -> {
          String from = sources.containsKey(unit) ? "  <- " + sources.get(unit) : "";
          lines.add(String.format(Locale.ROOT, "%-10s %s%s", unit, String.join(", ", work), from));
        });
    return lines;
  }
}
