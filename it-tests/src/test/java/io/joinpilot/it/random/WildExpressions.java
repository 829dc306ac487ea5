package io.joinpilot.it.random;

import java.util.List;
import java.util.Map;

/** Expressions over two wild tables, whose aliases are the first and second argument. */
final class WildExpressions {
  /** DuckDB gives these the same meaning. Each is listed with a column that has its type. */
  static final List<Map.Entry<String, WildColumn>> PORTABLE =
      List.of(
          Map.entry("coalesce(%s.i, %s.sm)", WildColumn.I),
          Map.entry("%s.id + %s.id", WildColumn.I),
          Map.entry("CASE WHEN %s.bo THEN 'x' ELSE %s.s END", WildColumn.S),
          Map.entry("year(%s.dt) - %s.id", WildColumn.I),
          Map.entry("length(%s.vc) * %s.id", WildColumn.I),
          Map.entry("%s.d64 + %s.d128", WildColumn.D128),
          Map.entry("%s.d64 * (1 - %s.d64)", WildColumn.D128),
          Map.entry("%s.bi > %s.i", WildColumn.BO));

  /** Hive's two implementations of each differ at some of the wild values. */
  static final List<String> AWKWARD_VALUES =
      List.of(
          "trunc(coalesce(%s.dt, %s.dt), 'MM')",
          "CAST(concat(%s.ns, substr(%s.s, 2)) AS int)",
          "datediff(%s.s, %s.dt)",
          "%s.i + %s.i",
          "%s.ti * %s.ti",
          "%s.fl + %s.fl",
          "md5(concat(%s.garbled, %s.s))",
          "length(trim(%s.garbled)) + %s.id",
          "substr(%s.c, -2, %s.id)",
          "CAST(%s.d128 + %s.id AS decimal(4,1))",
          "round(%s.db * %s.id)",
          "CAST(%s.db * %s.id AS string)",
          "CAST(%s.fl * %s.id AS int)",
          "pmod(%s.bi, %s.ti)",
          "date_format(coalesce(%s.ts, %s.ts), 'yyyy-MM')",
          "regexp_replace(%s.s, 'a', %s.vc)",
          // Two calls over the same columns.
          "least(%1$s.i + %2$s.id, %1$s.i - %2$s.id)",
          "concat_ws('/', substr(%1$s.s, 1, 1), substr(%1$s.s, 2, 1), %2$s.s)");

  static final List<String> AWKWARD_CONDITIONS =
      List.of(
          "%s.i + %s.i > 0",
          "%s.db > %s.db",
          "%s.db * %s.id >= 1",
          "%s.fl = %s.fl",
          "concat(%s.garbled, %s.s) LIKE '%%\\\\_%%'",
          "coalesce(%s.s, %s.vc) LIKE '_'",
          "datediff(%s.s, %s.dt) IS NULL",
          "%s.d64 - %s.d64 > 0",
          "CAST(%s.ns AS int) = %s.id",
          "(%1$s.i + %2$s.id > 0 AND %1$s.i - %2$s.id < 3)");

  static final List<String> AWKWARD_KEYS =
      List.of(
          "CAST(%s.ns AS int) = %s.i",
          "trunc(%s.dt, 'MM') = %s.dt",
          "%s.i + 1 = %s.i",
          "trim(%s.garbled) = trim(%s.garbled)",
          "length(%s.garbled) = %s.id");

  private WildExpressions() {}
}
