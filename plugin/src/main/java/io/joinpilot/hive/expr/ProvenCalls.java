package io.joinpilot.hive.expr;

import io.joinpilot.hive.compat.HiveFeatures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * The calls that may move between vectorized and row-by-row code. {@code ExpressionProofIT} draws
 * calls of every function on each Hive version, and fails if one that is named here differs.
 *
 * <p>A line has functions, by the names of their classes, and a pattern of argument types. See
 * {@link Signatures} for how they are spelt. A type without a mark stands for any argument of it.
 */
public final class ProvenCalls {
  public static final String CHECKED_ARITHMETIC = "hive.vectorized.use.checked.expressions";

  private static final String EQUALITY = "equal|notequal";
  private static final String COMPARISON =
      EQUALITY + "|lessthan|greaterthan|equalorlessthan|equalorgreaterthan";
  private static final String ARITHMETIC = "plus|minus|multiply";
  private static final String SMALL = "(tinyint|smallint|int)";
  private static final String WHOLE = "(tinyint|smallint|int|bigint)";
  private static final String EXACT = "(tinyint|smallint|int|bigint|decimal)";
  private static final String NUMBER = "(tinyint|smallint|int|bigint|decimal|float|double)";
  private static final String DECIMAL = "(decimal|shortdecimal)";
  private static final String TEXT = "(string|char|varchar)";
  private static final String PLAIN = "(int|bigint|double|string|date|timestamp)";
  private static final String NO_CALL = "(?<!#)";

  /** Equal both ways. */
  private static final Lines EQUAL =
      new Lines()
          .add("and|or", "boolean(?: boolean)++")
          .add("not|true|false|nottrue|notfalse", "boolean")
          .add("null|notnull", "\\w+")
          .add(COMPARISON, SMALL + " " + SMALL + "|decimal " + EXACT + "|" + WHOLE + " decimal")
          .add(COMPARISON, "(string|char|varchar|boolean|date|timestamp) \\1")
          .add("equalns", "(int|bigint|string|date|timestamp|boolean) \\1")
          .add(EQUALITY + "|lessthan|equalorlessthan", "double 'double")
          .add("between", "'(?:boolean|negated) (int|bigint|string|date|timestamp) '\\1 '\\1")
          .add("in", "(tinyint|smallint|int|bigint|string|date|timestamp)(?: '\\1)++")
          .add(ARITHMETIC, "(bigint|decimal|double) " + EXACT)
          .add(ARITHMETIC, EXACT + " (bigint|decimal|double)|double double")
          .add("divide", "(double|" + EXACT + ") (double|" + EXACT + ")")
          .add("mod", WHOLE + " '" + WHOLE)
          .add("negative|abs", "bigint|decimal|double")
          .add("tointeger", "@(tinyint|smallint)")
          .add("tolong", "@" + SMALL)
          .add("todouble", EXACT + "|@float")
          .add("widendecimal", EXACT)
          .add("tostring", WHOLE + "|char|varchar")
          .add("year|month|dayofmonth|quarter", "date")
          .add("dateadd|datesub", "date 'int")
          .add("datediff", "date date")
          .add("upper|lower|md5", "string")
          .add("hex", "binary")
          .add("if|when", "boolean " + NO_CALL + PLAIN + "( " + NO_CALL + "\\1)?")
          .add("coalesce|nvl", PLAIN + "(?: \\1)++");

  /** Equal as the condition of a filter. Hive 3.1's selects compare by subtracting. */
  private static final Lines EQUAL_IN_FILTERS =
      new Lines().add(COMPARISON, WHOLE + " " + WHOLE).add("in", "#plainstruct(?: 'plainstruct)++");

  private static final Lines EQUAL_IN_HIVE_4 =
      new Lines()
          .add(COMPARISON, WHOLE + " " + WHOLE)
          .add("between", "'(boolean|negated) decimal 'decimal 'decimal")
          .add("multiply|divide", DECIMAL + " " + DECIMAL)
          .add("tolong", SMALL)
          .add("like", "string '(affix|parts)")
          .add("if|when", "boolean longdecimal 'decimal")
          .add("if", "boolean " + PLAIN + " \\1")
          .add("when", "boolean " + PLAIN + "(?: boolean \\1)*+(?: \\1)?");

  /** Equal where vectorized code cuts each result to its type, as row-by-row code always does. */
  private static final Lines EQUAL_IF_CHECKED =
      new Lines().add(ARITHMETIC, SMALL + " " + SMALL + "|float float").add("negative", SMALL);

  /** Not equal, but vectorized code gives a row the same result in any batch, or alone. */
  private static final Lines SAME_IN_ANY_BATCH =
      new Lines()
          .add(COMPARISON, "(float|double) " + NUMBER + "|" + NUMBER + " (float|double)")
          .add(ARITHMETIC + "|divide", NUMBER + " " + NUMBER)
          .add("between", "'boolean (int|bigint) \\1 \\1")
          .add("in", "(float|double)(?: '\\1)++")
          .add("negative|abs|floor|ceil|round", NUMBER)
          .add("round", NUMBER + " 'int")
          .add("tobyte|toshort|tointeger|tolong|tofloat|todouble", "@" + NUMBER + "|" + TEXT)
          .add("todouble", "longdecimal")
          .add("tostring", NUMBER + "|date|timestamp")
          .add("year|month|dayofmonth|quarter|hour|minute|second|date|todate", "date|timestamp")
          .add("like", TEXT + " '(affix|parts|pattern)")
          .add("concat", TEXT + "(?: \\1)++")
          .add("length|trim|ltrim|rtrim|upper|lower", TEXT)
          .add("substr", TEXT + " '(int|negative)( 'int)?");

  /** {@code AggregateProofIT} holds these against each Hive version. */
  private static final Lines EQUAL_AGGREGATES =
      new Lines()
          .add("count", ".*")
          .add("sum", WHOLE + "|" + DECIMAL + "|double")
          .add("avg", SMALL + "|" + DECIMAL + "|double")
          .add("min|max", WHOLE + "|" + DECIMAL + "|string|date|timestamp");

  private final boolean checked;

  public ProvenCalls(Configuration conf) {
    checked = conf.getBoolean(CHECKED_ARITHMETIC, false);
  }

  /** {@code filters} is whether the call is a filter's condition, or a part of it by AND or OR. */
  public boolean isEqualBothWays(String signature, boolean filters) {
    return EQUAL.has(signature)
        || (filters && EQUAL_IN_FILTERS.has(signature))
        || (checked && EQUAL_IF_CHECKED.has(signature))
        || (EQUAL_IN_HIVE_4.has(signature) && HiveFeatures.hasAntiJoins());
  }

  /** Whether any line has this function. */
  public static boolean names(String function) {
    return Stream.of(EQUAL, EQUAL_IN_FILTERS, EQUAL_IN_HIVE_4, EQUAL_IF_CHECKED, SAME_IN_ANY_BATCH)
        .anyMatch(lines -> lines.patterns.containsKey(function));
  }

  public static boolean isEqualAggregate(String signature) {
    return EQUAL_AGGREGATES.has(signature);
  }

  public static boolean isSameInAnyBatch(String signature) {
    return SAME_IN_ANY_BATCH.has(signature);
  }

  /** Patterns of arguments, by function. */
  private static final class Lines {
    private final Map<String, List<Pattern>> patterns = new HashMap<>();

    Lines add(String functions, String arguments) {
      Pattern pattern = Pattern.compile("['@#]?(?:" + arguments.replace(" ", " ['@#]?") + ")");
      for (String function : functions.split("\\|", -1)) {
        patterns.computeIfAbsent(function, key -> new ArrayList<>()).add(pattern);
      }
      return this;
    }

    boolean has(String signature) {
      int space = signature.indexOf(' ');
      String arguments = signature.substring(space + 1);
      return patterns.getOrDefault(signature.substring(0, space), Collections.emptyList()).stream()
          .anyMatch(pattern -> pattern.matcher(arguments).matches());
    }
  }
}
