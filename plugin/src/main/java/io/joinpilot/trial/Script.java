package io.joinpilot.trial;

import java.util.ArrayList;
import java.util.List;

/** The statements of a file that Beeline could run. */
public final class Script {
  private Script() {}

  /** One statement, without its semicolon. */
  public static final class Entry {
    final String place;
    final String sql;

    public Entry(String place, String sql) {
      this.place = place;
      this.sql = sql;
    }
  }

  public static List<Entry> parse(String name, String file) {
    String text = file.replace("\uFEFF", "").replaceAll("\r\n?", "\n");
    List<Entry> entries = new ArrayList<>();
    int line = 1;
    int counted = 0;
    int start = -1;
    List<SqlText.Token> tokens = new SqlText(text + "\n;").tokens;
    if (tokens.isEmpty() || tokens.get(tokens.size() - 1).start < text.length()) {
      throw new IllegalArgumentException(name + ": a quote or a comment is never closed");
    }
    for (SqlText.Token token : tokens) {
      if (token.word.equals(";") && start >= 0) {
        line += (int) text.substring(counted, start).chars().filter(each -> each == '\n').count();
        counted = start;
        entries.add(
            new Entry(
                name + ":" + line,
                text.substring(start, Math.min(text.length(), token.start))
                    .replace("\\;", ";")
                    .trim()));
        start = -1;
      } else if (start < 0 && !token.word.equals(";")) {
        start = token.start;
      }
    }

    return entries;
  }
}
