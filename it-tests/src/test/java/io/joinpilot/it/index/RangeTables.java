package io.joinpilot.it.index;

import static java.util.stream.Collectors.joining;

import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * 600 points and 200 ranges, with NULL, far-off, reversed, empty and all-spanning ones, in Hive and
 * in DuckDB.
 */
public final class RangeTables {
  /** Each gives its column of the number {@code %1$s}, in both dialects. */
  private static final Map<String, String> COLUMNS = new LinkedHashMap<>();

  static {
    COLUMNS.put("i", "CAST(%1$s AS int)");
    COLUMNS.put("de", "CAST(%1$s * 0.25 AS decimal(12,2))");
    COLUMNS.put("db", "CAST(%1$s AS double) / 8");
    COLUMNS.put(
        "dt",
        "<<date_add(DATE '2020-01-01', CAST(%1$s AS int))||DATE '2020-01-01' + CAST(%1$s AS int)>>");
    COLUMNS.put("ts", "CAST(" + COLUMNS.get("dt") + " AS timestamp)");
    COLUMNS.put("s", "CAST(" + COLUMNS.get("dt") + " AS string)");
  }

  private static final String POINT =
      "CASE WHEN k % 50 = 0 THEN NULL WHEN k % 7 = 0 THEN 77 ELSE k * 37 % 2100 END";
  private static final String LOW =
      "CASE WHEN k % 41 = 0 THEN NULL WHEN k = 5 THEN -90000 ELSE k * 10 END";
  private static final String HIGH =
      "CASE WHEN k % 43 = 0 THEN NULL WHEN k = 197 THEN 900000 WHEN k % 9 = 0 THEN k * 10 - 3 ELSE k * 10 + k % 13 END";

  private RangeTables() {}

  public static void load() {
    Lab.once(
        "points",
        hive -> {
          create(hive, "points", 600, columns("x", POINT));
          create(hive, "ranges", 200, columns("lo", LOW) + ", " + columns("hi", HIGH));
        });
  }

  private static String columns(String prefix, String number) {
    return COLUMNS.entrySet().stream()
        .map(
            column ->
                column.getValue().formatted("(" + number + ")")
                    + " AS "
                    + prefix
                    + "_"
                    + column.getKey())
        .collect(joining(", "));
  }

  private static void create(HiveSession hive, String table, int rows, String columns) {
    String select = " AS SELECT k AS id, k % 3 AS g, " + columns;
    String dialects = "<<(.*?)\\|\\|(.*?)>>";
    hive.run(
        "CREATE TABLE "
            + table
            + " STORED AS ORC"
            + select.replaceAll(dialects, "$1")
            + Numbers.upTo(rows));
    Lab.duckDb()
        .run(
            "CREATE TABLE "
                + table
                + select.replaceAll(dialects, "$2")
                + " FROM range("
                + rows
                + ") numbers(k)");
  }
}
