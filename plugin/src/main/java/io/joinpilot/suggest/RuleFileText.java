package io.joinpilot.suggest;

import io.joinpilot.join.Action;
import io.joinpilot.join.Words;
import io.joinpilot.report.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Lays out a rule file. YAML libraries write no comments, and here they are half the point. */
final class RuleFileText {
  /** Leaves room for a number within the 200 characters of a rule's name. */
  private static final int MAX_NAME_STEM = 180;

  private final Set<String> names = new HashSet<>();
  private final StringBuilder opening = new StringBuilder();
  private final StringBuilder rules = new StringBuilder();
  private final StringBuilder closing = new StringBuilder();

  void comment(String text) {
    opening.append(commentLine(text));
  }

  void closingComment(String... lines) {
    closing.append('\n');
    for (String line : lines) {
      closing.append(commentLine(line));
    }
  }

  /**
   * Adds a rule about one table.
   *
   * @param guards further conditions as lines of YAML, which hold no text from the log
   */
  void rule(Action action, String table, List<String> evidence, String... guards) {
    if (!Names.isPlainTable(table)) {
      // A glob has no escapes, so such a name would match other tables or none.
      comment("No " + Words.of(action) + " rule can name this table exactly: " + table);
      return;
    }
    rules.append('\n');
    evidence.forEach(line -> rules.append("  ").append(commentLine(line)));
    rules.append("  - name: \"").append(newName(action, table)).append("\"\n");
    rules.append("    when:\n      table: \"").append(table).append("\"\n");
    for (String guard : guards) {
      rules.append("      ").append(guard).append('\n');
    }
    rules.append("    then: ").append(Words.of(action)).append('\n');
  }

  String text() {
    String list = rules.length() == 0 ? " []  # The log supports no rule.\n" : rules.toString();
    return opening + "version: 1\nrules:" + list + closing;
  }

  private String newName(Action action, String table) {
    String whole = Words.of(action) + "-" + table.toLowerCase(Locale.ROOT);
    String stem = whole.substring(0, Math.min(whole.length(), MAX_NAME_STEM));
    String name = stem;
    for (int n = 2; !names.add(name); n++) {
      name = stem + "." + n;
    }
    return name;
  }

  /** Only printable ASCII, so that nothing ends the comment or is lost in a console's encoding. */
  private static String commentLine(String text) {
    return "# " + text.replaceAll("[^ -~]", "?") + "\n";
  }
}
