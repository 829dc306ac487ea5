package io.joinpilot.it.support;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The joins of a plan, read from the text of Hive's EXPLAIN and from nothing of JoinPilot's. */
public final class HivePlan {
  private final String text;
  private final Map<String, String> dependencies = new LinkedHashMap<>();
  private final Map<String, String> stages;
  private final Map<String, String> vertices = new LinkedHashMap<>();

  /** For each vertex, its parents and the type of each edge. */
  private final Map<String, Map<String, String>> edges = new HashMap<>();

  private final List<Join> joins = new ArrayList<>();

  /** {@code hashed} holds the aliases of the tables beneath the inputs that are, or may be. */
  public record Join(String stage, String strategy, Set<String> hashed) {}

  public HivePlan(String text) {
    this.text = text;
    find("(?m)^  (Stage-\\d+)(.*)$", text).forEach(m -> dependencies.put(m.group(1), m.group(2)));
    stages = sections("(?m)^  Stage: (Stage-\\d+)\\s*$", text);
    stages
        .values()
        .forEach(s -> vertices.putAll(sections("(?m)^ {8}((?:Map|Reducer|Union) \\d+) *$", s)));
    for (MatchResult line : find("(?m)^ {8}(\\w+ \\d+) <- (.*)$", text)) {
      for (MatchResult edge : find("(\\w+ \\d+) \\((\\w+)\\)", line.group(2))) {
        // EXPLAIN draws a union's edge to its members against the flow of rows.
        boolean member = edge.group(2).equals("CONTAINS");
        edges
            .computeIfAbsent(member ? edge.group(1) : line.group(1), v -> new HashMap<>())
            .put(member ? line.group(1) : edge.group(1), edge.group(2));
      }
    }
    if (vertices.isEmpty()) {
      readMapReduce();
    } else {
      vertices.forEach(this::readVertex);
    }
  }

  public String text() {
    return text;
  }

  /** Without the names of the DAG and of scratch folders, which are new each time. */
  public String stableText() {
    return text.replaceAll("hive_\\d{4}-[\\d_-]+|_tmp_space.db/.*", "hive_SCRATCH")
        .replaceAll("Dag(Id|Name):.*", "");
  }

  public List<Join> joins() {
    return joins;
  }

  public List<String> strategies() {
    return joins.stream().map(Join::strategy).toList();
  }

  public Set<String> hashed() {
    Set<String> hashed = new TreeSet<>();
    joins.forEach(join -> hashed.addAll(join.hashed()));
    return hashed;
  }

  /** Every stage but the client's fetch, and every vertex. */
  public Set<String> stageIds() {
    Set<String> ids = new TreeSet<>(dependencies.keySet());
    ids.removeIf(id -> stages.getOrDefault(id, "").stripLeading().startsWith("Fetch Operator"));
    ids.addAll(vertices.keySet());
    return ids;
  }

  public List<String> branches(String stage) {
    return stagesAfter("consists of (.*)", stage);
  }

  public List<String> backup(String stage) {
    return stagesAfter("backup stage: (Stage-\\d+)", stage);
  }

  private List<String> stagesAfter(String pattern, String stage) {
    return find(pattern, dependencies.getOrDefault(stage, "")).stream()
        .flatMap(m -> Arrays.stream(m.group(1).trim().split(", ")))
        .toList();
  }

  private List<String> parents(String stage) {
    return stagesAfter("depends on stages: (Stage-\\d+(?:, Stage-\\d+)*)", stage);
  }

  private void readVertex(String vertex, String body) {
    String[] operators = body.split("(?=(?:Map|Merge) Join Operator)");
    for (String operator : Arrays.asList(operators).subList(1, operators.length)) {
      if (operator.startsWith("Merge")) {
        boolean first = find("Reduce Operator Tree:\\s+Merge Join", body).size() == 1;
        joins.add(
            new Join(
                vertex,
                first && operator.equals(operators[1]) ? "shuffle" : "sort_merge_bucket",
                Set.of()));
        continue;
      }
      Set<String> hashed = new TreeSet<>();
      String edge = "";
      String inputs = find("input vertices:((?:\\s+\\d+ \\w+ \\d+)+)", operator).get(0).group(1);
      for (MatchResult input : find("\\d+ (\\w+ \\d+)", inputs)) {
        hashed.addAll(aliasesBeneath(input.group(1)));
        edge = edges.get(vertex).getOrDefault(input.group(1), "BROADCAST_EDGE");
      }
      boolean readsTheShuffle =
          operator.equals(operators[1]) && operators[0].strip().endsWith("Reduce Operator Tree:");
      String partitioned = readsTheShuffle ? "partitioned_hash" : "bucket_map";
      joins.add(new Join(vertex, edge.equals("BROADCAST_EDGE") ? "map" : partitioned, hashed));
    }
  }

  private Set<String> aliasesBeneath(String vertex) {
    Set<String> aliases = aliases(vertices.getOrDefault(vertex, ""));
    edges
        .getOrDefault(vertex, Map.of())
        .keySet()
        .forEach(parent -> aliases.addAll(aliasesBeneath(parent)));
    return aliases;
  }

  private void readMapReduce() {
    Set<String> inConditionals = new HashSet<>();
    for (String stage : dependencies.keySet()) {
      List<String> branches = branches(stage);
      List<String> local = branches.stream().filter(this::isLocal).toList();
      Set<String> hashed = new TreeSet<>();
      local.forEach(branch -> hashed.addAll(hashedBy(branch)));
      dependencies.keySet().stream()
          .filter(job -> parents(job).stream().anyMatch(local::contains))
          .forEach(inConditionals::add);
      if (local.stream().anyMatch(branch -> !backup(branch).isEmpty())) {
        joins.add(new Join(stage, "conditional", hashed));
        inConditionals.addAll(branches);
      }
    }
    stages.forEach(
        (stage, body) -> {
          if (inConditionals.contains(stage)) {
            return;
          }
          Set<String> hashed = new TreeSet<>();
          parents(stage).stream()
              .filter(this::isLocal)
              .forEach(local -> hashed.addAll(hashedBy(local)));
          for (MatchResult join :
              find("(?m)^ +(Sorted Merge Bucket Map |Map |)Join Operator", body)) {
            String strategy =
                Map.of("", "shuffle", "Map ", "map")
                    .getOrDefault(join.group(1), "sort_merge_bucket");
            joins.add(new Join(stage, strategy, strategy.equals("map") ? hashed : Set.of()));
          }
        });
  }

  private boolean isLocal(String stage) {
    return stages.getOrDefault(stage, "").stripLeading().startsWith("Map Reduce Local Work");
  }

  /** EXPLAIN does not say which earlier stage an intermediate result comes from. */
  private Set<String> hashedBy(String localStage) {
    Set<String> hashed = aliases(stages.get(localStage));
    if (hashed.isEmpty()
        || !find("\\$INTNAME|TableScan\\s++(?!alias:)", stages.get(localStage)).isEmpty()) {
      hashed.add("(intermediate)");
    }
    return hashed;
  }

  private static Set<String> aliases(String body) {
    Set<String> aliases = new TreeSet<>();
    find("(?m)^ +alias: (\\S+)", body).forEach(alias -> aliases.add(alias.group(1)));
    return aliases;
  }

  private static Map<String, String> sections(String heading, String text) {
    Map<String, String> sections = new LinkedHashMap<>();
    List<MatchResult> headings = find(heading, text);
    for (int i = 0; i < headings.size(); i++) {
      int end = i + 1 < headings.size() ? headings.get(i + 1).start() : text.length();
      sections.put(headings.get(i).group(1), text.substring(headings.get(i).end(), end));
    }
    return sections;
  }

  private static List<MatchResult> find(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().toList();
  }

  @Override
  public String toString() {
    return text;
  }
}
