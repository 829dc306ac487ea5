package io.joinpilot.trial;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.joinpilot.estimate.Types;
import io.joinpilot.join.SqlShape;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Stands for a query's rows in any order. Floating-point columns are summed, each value with a
 * weight that the rest of its row gives it, as the last digits of such values depend on the plan.
 */
final class Checksum {
  private static final double DOUBLE_TOLERANCE = 1e-9;
  private static final double FLOAT_TOLERANCE = 1e-5;
  private static final String HASH = "joinpilot_hash";
  private static final int WEIGHTS = 1024;

  long rows;
  private BigDecimal hashes = BigDecimal.ZERO;

  /** For each floating-point column: its weighted sum, and how far that may be off. */
  private final List<double[]> sums = new ArrayList<>();

  boolean isSameAs(Checksum other) {
    return rows == other.rows
        && hashes.compareTo(other.hashes) == 0
        && IntStream.range(0, sums.size())
            .allMatch(
                column ->
                    !(Math.abs(sums.get(column)[0] - other.sums.get(column)[0])
                        > Math.max(sums.get(column)[1], other.sums.get(column)[1])));
  }

  /** One way to get a query's checksum. */
  static final class Probe {
    final String sql;
    private final Server.Reader<Checksum> reader;

    private Probe(String sql, Server.Reader<Checksum> reader) {
      this.sql = sql;
      this.reader = reader;
    }

    Checksum run(Server server) throws SQLException {
      return server.query(sql, reader);
    }
  }

  /**
   * By the server, unless Hive does not take the query as a subquery, as when two of its columns
   * have one name.
   */
  static Probe probe(Query query, Server server) throws SQLException {
    try {
      Map<String, String> types =
          server.query(query.within("SELECT * FROM ", " t LIMIT 0"), Checksum::types);
      List<String> floating = types.values().stream().filter(Types::isFloating).collect(toList());
      String sql = onServer(query, types);
      server.execute("EXPLAIN " + sql);
      return new Probe(sql, result -> ofServer(result, floating));
    } catch (SQLException notASubquery) {
      return inClient(query);
    }
  }

  static Probe inClient(Query query) {
    return new Probe(query.sql(), Checksum::ofRows);
  }

  private static Map<String, String> types(ResultSet empty) throws SQLException {
    Map<String, String> types = new LinkedHashMap<>();
    for (int column = 1; column <= empty.getMetaData().getColumnCount(); column++) {
      String name = empty.getMetaData().getColumnLabel(column).replaceFirst("^t\\.", "");
      types.put(
          "`" + name.replace("`", "``") + "`",
          empty.getMetaData().getColumnTypeName(column).toLowerCase(Locale.ROOT));
    }
    return types;
  }

  private static double tolerance(String type) {
    return type.equals("float") ? FLOAT_TOLERANCE : DOUBLE_TOLERANCE;
  }

  /**
   * Its calls are on the proven list of docs/expressions.md, or stand first among their arguments,
   * where JoinPilot can keep them. Others would have the query's joins left to Hive.
   */
  private static String onServer(Query query, Map<String, String> types) {
    StringBuilder sums = new StringBuilder();
    StringBuilder carried = new StringBuilder();
    List<String> texts = new ArrayList<>();
    types.forEach(
        (column, type) -> {
          texts.add("nvl(" + asText(column, type) + ", '\\002')");
          if (Types.isFloating(type)) {
            String value = "f" + texts.size();
            carried
                .append(", ")
                .append(ifFinite(column, asDouble(column), "0.0D"))
                .append(' ')
                .append(value);
            sums.append(
                String.format(
                    Locale.ROOT,
                    ", sum((%2$s %% %3$d / %3$d.0D + 1.0D) * %1$s), sum(abs(%1$s))",
                    value,
                    HASH,
                    WEIGHTS));
          }
        });
    // The time keeps the statement out of Hive's results cache.
    return query.within(
        "SELECT count(*), sum(CAST("
            + HASH
            + " AS decimal(19,0)))"
            + sums
            + ", current_timestamp FROM (SELECT CAST(conv(substr(md5(concat_ws('\\001', "
            + String.join(", ", texts)
            + ")), 1, 15), 16, 10) AS bigint) "
            + HASH
            + carried
            + " FROM ",
        " t) hashed");
  }

  private static String asText(String column, String type) {
    switch (type) {
      case "float":
      case "double":
        // The same for all finite values, which are summed instead.
        return "CAST(" + ifFinite(column, "0.0D", asDouble(column)) + " AS string)";
      case "boolean":
        return "CAST(if(" + column + ", 1L, 0L) + if(" + column + " IS NULL, 2L, 0L) AS string)";
      case "binary":
        return "hex(" + column + ")";
      case "array":
        // The order of what collect_list and collect_set give depends on the plan.
        return "CAST(hash(sort_array(" + column + ")) AS string)";
      case "map":
      case "struct":
      case "uniontype":
        return "CAST(hash(" + column + ") AS string)";
      default:
        return "CAST(" + column + " AS string)";
    }
  }

  private static String ifFinite(String column, String then, String otherwise) {
    return String.format("if(%1$s - %1$s = 0.0D, %2$s, %3$s)", asDouble(column), then, otherwise);
  }

  private static String asDouble(String column) {
    return "CAST(" + column + " AS double)";
  }

  private static Checksum ofServer(ResultSet result, List<String> floating) throws SQLException {
    Checksum checksum = new Checksum();
    result.next();
    checksum.rows = result.getLong(1);
    checksum.hashes = checksum.rows == 0 ? BigDecimal.ZERO : result.getBigDecimal(2);
    for (int column = 0; column < floating.size(); column++) {
      checksum.sums.add(
          new double[] {
            result.getDouble(3 + 2 * column),
            tolerance(floating.get(column)) * result.getDouble(4 + 2 * column)
          });
    }
    return checksum;
  }

  /** One row at a time. */
  private static Checksum ofRows(ResultSet result) throws SQLException {
    Checksum checksum = new Checksum();
    List<String> types = new ArrayList<>();
    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
      types.add(result.getMetaData().getColumnTypeName(column).toLowerCase(Locale.ROOT));
      checksum.sums.add(new double[2]);
    }
    double[] values = new double[types.size()];
    for (; result.next(); checksum.rows++) {
      StringBuilder text = new StringBuilder();
      for (int column = 0; column < values.length; column++) {
        String cell = result.getString(column + 1);
        cell = cell != null && types.get(column).startsWith("array") ? inAnyOrder(cell) : cell;
        double value =
            cell != null && Types.isFloating(types.get(column))
                ? Double.parseDouble(cell)
                : Double.NaN;
        values[column] = Double.isFinite(value) ? value : 0;
        text.append(cell == null ? "\002" : Double.isFinite(value) ? "" : cell).append('\001');
      }
      long hash = Long.parseUnsignedLong(SqlShape.digest(text.toString()), 16) >>> 1;
      checksum.hashes = checksum.hashes.add(BigDecimal.valueOf(hash));
      for (int column = 0; column < values.length; column++) {
        checksum.sums.get(column)[0] += values[column] * (1 + (double) (hash % WEIGHTS) / WEIGHTS);
        checksum.sums.get(column)[1] += tolerance(types.get(column)) * Math.abs(values[column]);
      }
    }
    return checksum;
  }

  private static String inAnyOrder(String array) {
    return Arrays.stream(array.split("[\\[,\\]]", -1)).sorted().collect(joining(","));
  }
}
