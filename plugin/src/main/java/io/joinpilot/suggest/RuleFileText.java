package io.joinpilot.suggest;

import io.joinpilot.join.Action;
import io.joinpilot.join.Words;
import io.joinpilot.report.Names;
import java.util.List;

/** Lays out a rule file. YAML libraries write no comments, and here they are half the point. */
final class RuleFileText {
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
    rules.append("  - name: \"").append(Words.of(action)).append('-').append(table).append("\"\n");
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

  /** Only printable ASCII, so that nothing ends the comment or is lost in a console's encoding. */
  private static String commentLine(String text) {
    return "# " + text.replaceAll("[^ -~]", "?") + "\n";
  }
}
