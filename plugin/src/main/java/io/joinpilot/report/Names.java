package io.joinpilot.report;

import io.joinpilot.log.PlanRecord;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Names from the log, which may hold anything and be of any length. */
public final class Names {
  private static final int MAX_CHARS = 400;
  private static final Pattern PLAIN_TABLE = Pattern.compile("\\w[\\w/$-]*\\.[\\w/$-]+");

  private Names() {}

  public static String clip(String name) {
    return clip(name, MAX_CHARS);
  }

  static String clip(String text, int chars) {
    return text.length() <= chars ? text : text.substring(0, chars) + "…";
  }

  /** Such as "1 file" and "2,500 files". */
  public static String counted(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  /** The input's table or, when it has several, its alias. */
  public static String of(PlanRecord.Input input) {
    return clip(input.table == null ? input.alias : input.table);
  }

  /** Whether this {@code db.table} means only itself in a glob, in YAML and to Beeline. */
  public static boolean isPlainTable(String table) {
    return PLAIN_TABLE.matcher(table).matches();
  }

  /** Gathers both basic and column statistics, of every partition. */
  public static Optional<String> analyzeSql(String table) {
    return Optional.of(table)
        .filter(Names::isPlainTable)
        .map(t -> "ANALYZE TABLE `" + t.replace(".", "`.`") + "` COMPUTE STATISTICS FOR COLUMNS;");
  }

  /** The input that the request names. */
  static String of(PlanRecord.Join join, PlanRecord.Request request) {
    return join.inputs.stream()
        .filter(input -> input.alias.equals(request.input))
        .map(Names::of)
        .findFirst()
        .orElse(clip(request.input));
  }
}
