package io.joinpilot.it.random;

import static io.joinpilot.it.random.WildColumn.BI;
import static io.joinpilot.it.random.WildColumn.C;
import static io.joinpilot.it.random.WildColumn.D128;
import static io.joinpilot.it.random.WildColumn.D64;
import static io.joinpilot.it.random.WildColumn.DB;
import static io.joinpilot.it.random.WildColumn.DT;
import static io.joinpilot.it.random.WildColumn.FL;
import static io.joinpilot.it.random.WildColumn.I;
import static io.joinpilot.it.random.WildColumn.NS;
import static io.joinpilot.it.random.WildColumn.S;
import static io.joinpilot.it.random.WildColumn.SM;
import static io.joinpilot.it.random.WildColumn.TI;
import static io.joinpilot.it.random.WildColumn.TS;
import static io.joinpilot.it.random.WildColumn.VC;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * From a seed, a query over the wild tables that Hive and DuckDB both run, and what to ask of it.
 */
final class RandomJoins {
  private static final List<WildColumn> COLUMNS = List.of(WildColumn.values());

  /** Types that both engines compare with one another in the same way. */
  private static final List<List<WildColumn>> COMPARABLE =
      List.of(
          List.of(TI, SM, I, BI, D64, D128),
          List.of(D64, WildColumn.D64_WIDER, D128),
          List.of(TI, I, FL, DB),
          List.of(D64, DB),
          List.of(S, C, VC, WildColumn.C_LONGER, WildColumn.VC_SHORTER),
          List.of(DT, TS));

  /** A part that each engine spells in its own way stands as {@code <<Hive's||DuckDB's>>}. */
  private static final String DIALECTS = "<<(.*?)\\|\\|(.*?)>>";

  private static final int RANGE_PERCENT = Integer.getInteger("joins.ranges", 15);

  final String sql;

  /** An expression for the select list that reads every column of the outermost inputs. */
  final String ofEveryColumn;

  private final String inBothDialects;
  final List<WildTable> tables = new ArrayList<>();
  final RandomRequests requests;

  private final Dice dice;
  private final List<String> hints = new ArrayList<>();
  private final Map<String, WildColumn> partitionKeys = new HashMap<>();
  private final List<WildColumn> keysUsed = new ArrayList<>(List.of(I));
  private final List<WildColumn> selected = new ArrayList<>();
  private int aliases;
  private boolean hasRanges;

  /** Apart from the other, so that a seed has the same joins with and without these. */
  private final Random awkwardChoices;

  private final Random rangeChoices;
  private final Focus focus;
  private final boolean mayBeAwkward;
  private boolean awkward;

  /** {@code mayBeAwkward} allows expressions that only Hive can say the value of. */
  RandomJoins(long seed, boolean mayBeAwkward) {
    focus = Focus.of(seed);
    awkwardChoices = new Random(~seed * 0x9E3779B97F4A7C15L);
    rangeChoices = new Random(Long.reverse(seed) * 0x9E3779B97F4A7C15L + 21);
    this.mayBeAwkward = mayBeAwkward && awkwardChoices.nextInt(5) < 2;
    dice = new Dice(seed * 0x9E3779B97F4A7C15L);
    List<String> joined = new ArrayList<>();
    String from = from(joined, dice.pick(1, 1, 1, 2, 2, 3), true) + where(joined);
    String hint = hints.isEmpty() ? "" : "/*+ " + String.join(", ", hints) + " */ ";
    inBothDialects = "SELECT " + hint + select(joined, from);
    sql = inBothDialects.replaceAll(DIALECTS, "$1");
    String hash =
        joined.stream()
            .map(alias -> columns(column -> alias + "." + column))
            .collect(joining(", ", "hash(", ")"));
    ofEveryColumn = sql.contains("count(*), sum(") ? "max(" + hash + ")" : hash;
    requests = new RandomRequests(dice, focus, tables, hasRanges);
  }

  /** Empty if DuckDB would give an expression another meaning. */
  Optional<String> sqlForDuckDb() {
    return awkward ? Optional.empty() : Optional.of(inBothDialects.replaceAll(DIALECTS, "$2"));
  }

  /** With only the hints that Hive acts on by itself. */
  String sqlForStockHive() {
    String hives =
        hints.stream().filter(hint -> hint.startsWith("STREAMTABLE")).collect(joining(", "));
    return sql.replaceAll("/\\*.*?\\*/", hives.isEmpty() ? "" : "/*+ " + hives + " */");
  }

  /** Sorted, and spelt alike whichever engine returned them. */
  List<String> comparable(List<List<String>> rows) {
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      List<String> cells = new ArrayList<>();
      for (String cell : row) {
        cells.add(cell == null ? null : selected.get(cells.size()).comparable(cell));
      }
      lines.add(cells.toString());
    }
    return lines.stream().sorted().toList();
  }

  /** Some inputs give no column at all, and some give a key or the same column twice. */
  private String select(List<String> joined, String from) {
    List<String> columns = new ArrayList<>();
    if (dice.chance(25)) {
      String group = dice.chance(50) ? "" : dice.pick(joined) + ".i";
      selected.addAll(List.of(I, I, I));
      return "count(*), sum(%s)%s FROM %s%s"
          .formatted(
              orAwkward(
                  dice.pick(joined) + ".id",
                  List.of("%s.i + %s.i"),
                  dice.pick(joined),
                  dice.pick(joined)),
              group.isEmpty() ? "" : ", " + group,
              from,
              group.isEmpty() ? "" : " GROUP BY " + group);
    }
    for (int count = 1 + dice.nextInt(5); count > 0; count--) {
      WildColumn column = dice.pick(dice.chance(50) ? keysUsed : COLUMNS);
      boolean id = !column.canBeSelected() || dice.chance(30);
      String one = dice.pick(joined);
      String other = dice.pick(joined);
      Map.Entry<String, WildColumn> plain =
          dice.chance(20)
              ? dice.pick(WildExpressions.PORTABLE)
              : Map.entry("%s." + (id ? "id" : column), id ? I : column);
      String written = plain.getKey().formatted(one, other);
      String value = orAwkward(written, WildExpressions.AWKWARD_VALUES, one, other);
      selected.add(value.equals(written) ? plain.getValue() : S);
      columns.add(value + " AS c" + columns.size());
    }
    return String.join(", ", columns) + " FROM " + from;
  }

  private String from(List<String> joined, int joins, boolean outermost) {
    StringBuilder from = new StringBuilder(source(joined, outermost));
    for (int join = 1; join <= joins; join++) {
      String left = dice.pick(joined);
      String source = source(joined, outermost);
      String right = joined.get(joined.size() - 1);
      String type =
          dice.pick(
              "JOIN",
              "JOIN",
              "JOIN",
              "LEFT JOIN",
              "LEFT JOIN",
              "LEFT JOIN",
              "RIGHT JOIN",
              "RIGHT JOIN",
              "FULL OUTER JOIN");
      type =
          focus == Focus.FULL && dice.chance(75)
              ? "FULL OUTER JOIN"
              : focus == Focus.PARTITIONS && dice.chance(60) ? "JOIN" : type;
      type = focus == Focus.INNER ? "JOIN" : type;
      if (joins <= 2 && rangeChoices.nextInt(100) < RANGE_PERCENT) {
        from.append(
            " %s %s ON %s"
                .formatted(
                    type.startsWith("FULL") ? "JOIN" : type, source, withoutEquality(left, right)));
      } else if (joins == 1 && dice.chance(10)) {
        String on =
            dice.pick("%s.id < %s.i", "(%s.i = %s.i OR %2$s.id = 3)").formatted(left, right);
        from.append(" %s %s ON %s".formatted(dice.pick("JOIN", "LEFT JOIN"), source, on));
      } else {
        from.append(" %s %s ON %s".formatted(type, source, keys(left, right)));
        from.append(dice.chance(40) ? " AND " + filter(dice.pick(left, right)) : "");
        from.append(dice.chance(10) ? " AND " + filter(dice.pick(left, right)) : "");
        from.append(dice.chance(12) ? " AND " + comparison(left, right) : "");
      }
    }
    return from.toString();
  }

  private String source(List<String> joined, boolean outermost) {
    String alias = "t" + aliases++;
    String table = table(alias);
    String inner = "t" + aliases++;
    String all = columns(column -> inner + "." + column);
    String relation =
        switch (dice.nextInt(outermost ? 17 : 16)) {
          case 0 -> "(SELECT %s FROM %s %s WHERE %s)".formatted(all, table, inner, filter(inner));
          case 1 -> "(SELECT DISTINCT %s FROM %s %s)".formatted(all, table, inner);
          case 2 ->
              "(SELECT %1$s FROM %2$s %3$s UNION ALL SELECT %1$s FROM %4$s %3$s)"
                  .formatted(all, table, inner, table(inner));
          case 3 ->
              ("(SELECT %1$s FROM %2$s %3$s <<LATERAL VIEW explode(array(%3$s.i, %3$s.id)) e AS x"
                      + "||, unnest([%3$s.i, %3$s.id]) e(x)>>)")
                  .formatted(all.replace(inner + ".i,", "e.x AS i,"), table, inner);
          case 4 ->
              replacingId(all, "rank() OVER (PARTITION BY %1$s.bo ORDER BY %1$s.id)", table, inner);
          case 5 ->
              replacingId(
                  all,
                  orAwkward(
                      "%1$s.id + 1", List.of("%s.i + %s.id", "CAST(%s.ns AS int)"), inner, inner),
                  table,
                  inner);
          case 16 -> nested();
          default -> table;
        };
    joined.add(alias);
    if (outermost && dice.chance(15)) {
      hints.add(dice.pick("MAPJOIN", "BROADCAST", "SHUFFLE", "STREAMTABLE") + "(" + alias + ")");
    }
    return relation + " " + alias;
  }

  private static String replacingId(String columns, String value, String table, String alias) {
    return "(SELECT %s FROM %s %s)"
        .formatted(
            columns.replace(alias + ".id,", value.formatted(alias) + " AS id,"), table, alias);
  }

  private String comparison(String one, String other) {
    return orAwkward(
        "%s.id >= %s.id".formatted(one, other), WildExpressions.AWKWARD_CONDITIONS, one, other);
  }

  private String orAwkward(String plain, List<String> options, String one, String other) {
    if (!mayBeAwkward || awkwardChoices.nextBoolean()) {
      return plain;
    }
    awkward = true;
    return options.get(awkwardChoices.nextInt(options.size())).formatted(one, other);
  }

  private String table(String alias) {
    WildTable table =
        !tables.isEmpty() && dice.chance(15)
            ? dice.pick(tables)
            : dice.pick(dice.chance(30) ? WildTable.PARTITIONED : WildTable.PLAIN);
    table =
        focus == Focus.PARTITIONS && (tables.isEmpty() || dice.chance(20))
            ? dice.pick(WildTable.BY_PLAIN_KEY)
            : table;
    tables.add(table);
    if (table.partitionKey() != null) {
      partitionKeys.put(alias, table.partitionKey());
    }
    return table.name();
  }

  private String nested() {
    List<String> pair = new ArrayList<>();
    String from = from(pair, 1, false);
    return "(SELECT %s FROM %s)".formatted(columns(column -> dice.pick(pair) + "." + column), from);
  }

  private static String columns(Function<String, String> qualified) {
    return Stream.concat(Stream.of("id"), COLUMNS.stream().map(WildColumn::toString))
        .map(qualified)
        .collect(joining(", "));
  }

  private String withoutEquality(String left, String right) {
    hasRanges = true;
    return new WildRanges(dice, left, right).condition(() -> key(left, right));
  }

  private String keys(String left, String right) {
    return key(left, right) + (dice.chance(20) ? " AND " + key(left, right) : "");
  }

  private String key(String left, String right) {
    WildColumn partitionKey = partitionKeys.getOrDefault(left, partitionKeys.get(right));
    WildColumn column = partitionKey != null && dice.chance(70) ? partitionKey : dice.pick(COLUMNS);
    WildColumn other = column == NS ? dice.pick(I, DB) : column;
    List<List<WildColumn>> families = COMPARABLE.stream().filter(f -> f.contains(column)).toList();
    if (!families.isEmpty() && dice.chance(35)) {
      other = dice.pick(dice.pick(families));
    }
    keysUsed.addAll(List.of(column, other));
    if (dice.chance(12)) {
      return orAwkward(
          "%s.id + 1 = %s.id".formatted(left, right), WildExpressions.AWKWARD_KEYS, left, right);
    }
    boolean swapped = !partitionKeys.containsKey(left);
    return "(%s.%s %s %s.%s)"
        .formatted(
            left,
            swapped ? other : column,
            dice.chance(10) ? "IS NOT DISTINCT FROM" : "=",
            right,
            swapped ? column : other);
  }

  private String where(List<String> joined) {
    List<String> conditions = new ArrayList<>();
    String outer = dice.pick(joined);
    if (dice.chance(25)) {
      String inner = "t" + aliases++;
      String source = table(inner) + " " + inner;
      conditions.add(
          dice.pick("", "NOT ")
              + (dice.chance(75)
                  ? "EXISTS (SELECT 1 FROM %s WHERE %s%s)"
                      .formatted(
                          source,
                          rangeChoices.nextInt(100) < RANGE_PERCENT
                              ? withoutEquality(outer, inner)
                              : keys(outer, inner),
                          dice.chance(20) ? " AND %s.id <> %s.id".formatted(outer, inner) : "")
                  : "%s.i IN (SELECT %s.id FROM %s)".formatted(outer, inner, source)));
    }
    if (dice.chance(25)) {
      conditions.add(dice.chance(70) ? filter(outer) : comparison(outer, dice.pick(joined)));
    }
    return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
  }

  private String filter(String alias) {
    String plain =
        dice.pick(
            "%1$s.id < 8",
            "%1$s.id %% 2 = 0",
            "%1$s.bi > 0",
            "%1$s.s = 'a'",
            "%1$s.bo",
            "%1$s.vc IS NOT NULL",
            "%1$s.s LIKE 'a%%'",
            "(%1$s.i IS NULL OR %1$s.d64 > 1)",
            "%1$s.id > 9999");
    return orAwkward(plain.formatted(alias), WildExpressions.AWKWARD_CONDITIONS, alias, alias);
  }

  @Override
  public String toString() {
    return sql + "\n" + requests;
  }
}
