package io.joinpilot.it.support;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * From a seed, a query over the sample tables that Hive and DuckDB both run, and what to ask of it.
 */
public final class RandomJoins {
  private static final List<String> DIMENSIONS = List.of("d1", "d2", "d3");

  private final Random random;
  private final List<String> hints = new ArrayList<>();
  private int aliases;

  public final String sql;
  public final List<String> rules = new ArrayList<>();
  public final Map<String, Object> settings = new LinkedHashMap<>();

  public RandomJoins(long seed) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    List<String> joined = new ArrayList<>();
    String from = from(joined, 1 + random.nextInt(3), 1);
    List<String> columns = new ArrayList<>();
    joined.forEach(
        alias -> columns.add(alias + "." + pick("id", "id", "s", "k") + " AS c" + columns.size()));
    String where = where(joined);
    String hint = hints.isEmpty() ? "" : "/*+ " + String.join(", ", hints) + " */ ";
    sql = "SELECT " + hint + String.join(", ", columns) + " FROM " + from + where;

    for (int rule = random.nextInt(4); rule > 0; rule--) {
      rules.add(
          "name: r%d, when: { %s }, then: %s"
              .formatted(
                  rule, condition(), pick("broadcast", "broadcast", "shuffle", "stream", "keep")));
    }
    settings.put("mapreduce.job.reduces", pick("-1", "-1", "-1", "2"));
    settings.put("hive.cbo.enable", chance(70));
    settings.put("hive.vectorized.execution.enabled", chance(80));
    settings.put(
        "hive.auto.convert.join.noconditionaltask.size", pick("1", "1", "1500", "10000000"));
    settings.put("hive.mapjoin.smalltable.filesize", pick("1", "25000000"));
    settings.put("joinpilot.broadcast", pick("", "", "*", "d1", "d2,d3", "f"));
    settings.put("joinpilot.shuffle", pick("", "", "", "d1", "d3"));
    settings.put("joinpilot.auto", chance(20));
    settings.put("joinpilot.memory.budget", pick("1GB", "1GB", "60KB", "5KB"));
  }

  private String from(List<String> joined, int joins, int depth) {
    int fact = depth == 1 ? random.nextInt(joins + 2) : -1;
    StringBuilder from = new StringBuilder(source(joined, fact == 0, depth));
    for (int join = 1; join <= joins; join++) {
      String left = joined.get(random.nextInt(joined.size()));
      String source = source(joined, fact == join, depth);
      String right = joined.get(joined.size() - 1);
      String type =
          pick("JOIN", "JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL OUTER JOIN");
      if (chance(6) && joins == 1) {
        from.append(" JOIN %s ON %s.id < %s.k".formatted(source, left, right));
      } else {
        from.append(" %s %s ON %s".formatted(type, source, keys(left, right)));
        from.append(chance(30) ? " AND " + filter(pick(left, right)) : "");
        from.append(chance(10) ? " AND %s.id > %s.id".formatted(left, right) : "");
      }
    }
    return from.toString();
  }

  private String source(List<String> joined, boolean fact, int depth) {
    String table = fact ? "f" : DIMENSIONS.get(random.nextInt(DIMENSIONS.size()));
    String inner = "t" + aliases++;
    String relation =
        switch (random.nextInt(depth > 0 ? 9 : 8)) {
          case 0 -> "(SELECT * FROM %s %s WHERE %s)".formatted(table, inner, filter(inner));
          case 1 ->
              "(SELECT min(id) id, k, max(k2) k2, min(s) s, max(m) m, min(dt) dt FROM %s %s GROUP BY k)"
                  .formatted(table, inner);
          case 2 -> "(SELECT * FROM %s %s UNION ALL SELECT * FROM d3)".formatted(table, inner);
          case 8 -> nested();
          default -> table;
        };
    String alias = "t" + aliases++;
    joined.add(alias);
    if (depth == 1 && chance(20)) {
      hints.add(pick("MAPJOIN", "BROADCAST", "SHUFFLE", "STREAMTABLE") + "(" + alias + ")");
    }
    return relation + " " + alias;
  }

  private String nested() {
    List<String> pair = new ArrayList<>();
    String from = from(pair, 1, 0);
    return "(SELECT %1$s.id, %1$s.k, %2$s.k2, %2$s.s, %1$s.m, %2$s.dt FROM %3$s)"
        .formatted(pair.get(0), pair.get(1), from);
  }

  private String keys(String left, String right) {
    return pick(
            "%1$s.k = %2$s.k",
            "%1$s.k = %2$s.k2",
            "%1$s.k2 = %2$s.k2",
            "%1$s.s = %2$s.s",
            "%1$s.m = %2$s.m",
            "%1$s.dt = %2$s.dt",
            "%1$s.k + 1 = %2$s.id",
            "%1$s.k = %2$s.k AND %1$s.s = %2$s.s")
        .formatted(left, right);
  }

  private String where(List<String> joined) {
    List<String> conditions = new ArrayList<>();
    String outer = joined.get(random.nextInt(joined.size()));
    if (chance(25)) {
      String inner = "t" + aliases++;
      conditions.add(
          "%sEXISTS (SELECT 1 FROM %s %s WHERE %s)"
              .formatted(pick("", "NOT "), pick("d1", "d2", "d3"), inner, keys(outer, inner)));
    }
    if (chance(30)) {
      conditions.add(filter(outer));
    }
    return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
  }

  private String filter(String alias) {
    return pick(
            "%1$s.id < 25",
            "%1$s.k2 > 12",
            "%1$s.s IS NOT NULL",
            "%1$s.s LIKE 's1%%'",
            "(%1$s.k IS NULL OR %1$s.m > 20)",
            "%1$s.id > 9999")
        .formatted(alias);
  }

  private String condition() {
    return pick(
        "table: " + pick("f", "d1", "d2", "d3"),
        "reads: " + pick("f", "d1", "d2", "d3"),
        "rows: '< " + pick("25", "100", "1K") + "'",
        "memory: '> 30KB'",
        "join: [left, right, anti]",
        "other: { table: d1 }");
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  private String pick(String... options) {
    return options[random.nextInt(options.length)];
  }

  @Override
  public String toString() {
    return sql + "\n" + rules + "\n" + settings;
  }
}
