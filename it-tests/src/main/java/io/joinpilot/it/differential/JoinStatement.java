package io.joinpilot.it.differential;

import io.joinpilot.it.fixture.HiveSession;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A statement that may join, made repeatable, and the rows that it returns or writes. */
record JoinStatement(String sql) {
  private static final Pattern EXPLAIN =
      Pattern.compile(
          "(?i)^explain(\\s+(extended|formatted|analyze|vectorization|only|summary|operator"
              + "|expression|detail|cbo|cost|joincost|logical|dependency|debug|reoptimization|rewrite))*\\s+");
  private static final Pattern QUERY =
      Pattern.compile(
          "(?is)^(\\(|select|from|with|insert(?!.*\\bvalues\\b)|create\\s+(\\w+\\s+)?table\\b.*\\bselect\\b).*");
  private static final Pattern CREATED =
      Pattern.compile(
          "(?i)^create\\s+(?:\\w+\\s+)?table\\s+(?:if\\s+not\\s+exists\\s+)?([\\w.`]+)");
  private static final Pattern WRITTEN =
      Pattern.compile("(?i)\\binsert\\s+overwrite\\s+table\\s+([\\w.`]+)");
  private static final Pattern FRACTION = Pattern.compile("-?\\d+\\.\\d+(E-?\\d+)?");

  /** The last digits of a floating-point sum depend on the order of the rows. */
  private static final MathContext DIGITS_COMPARED = new MathContext(9);

  /** A query under EXPLAIN is run too, and an insert replaces its table's rows. */
  static Optional<JoinStatement> of(String statement) {
    String sql = EXPLAIN.matcher(statement).replaceFirst("");
    return QUERY.matcher(sql).matches()
        ? Optional.of(
            new JoinStatement(
                sql.replaceAll("(?i)\\binsert\\s+into\\s+(table\\s+)?", "INSERT OVERWRITE TABLE ")))
        : Optional.empty();
  }

  static boolean isExplain(String statement) {
    return EXPLAIN.matcher(statement).find();
  }

  boolean writes() {
    return CREATED.matcher(sql).find() || WRITTEN.matcher(sql).find();
  }

  /** Any rows may come under a LIMIT with no order, so only their number can be compared. */
  boolean picksAnyRows() {
    return sql.matches("(?is).*\\blimit\\s+\\d+\\s*") && !sql.matches("(?is).*\\border\\s+by\\b.*");
  }

  /** Sorted, with a line for each row. A table that the statement creates is dropped again. */
  List<String> rows(HiveSession hive) {
    List<List<String>> rows = new ArrayList<>(hive.run(sql).rows());
    for (Pattern target : List.of(CREATED, WRITTEN)) {
      target
          .matcher(sql)
          .results()
          .forEach(table -> rows.addAll(hive.run("SELECT * FROM " + table.group(1)).rows()));
    }
    CREATED.matcher(sql).results().forEach(table -> hive.run("DROP TABLE " + table.group(1)));
    return picksAnyRows()
        ? List.of(rows.size() + " rows")
        : rows.stream()
            .map(row -> row.stream().map(JoinStatement::rounded).toList().toString())
            .sorted()
            .toList();
  }

  private static String rounded(@Nullable String cell) {
    return cell != null && FRACTION.matcher(cell).matches()
        ? new BigDecimal(cell).round(DIGITS_COMPARED).stripTrailingZeros().toString()
        : Objects.toString(cell);
  }
}
