package io.joinpilot.join;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** A statement without its literals and comments, and the fingerprint of what is left. */
public final class SqlShape {
  static final int MAX_TEXT = 10_000;
  private static final String LITERAL = "?";
  private static final List<String> EXPLAIN_WORDS =
      Arrays.asList(
          ("explain extended formatted analyze vectorization only summary operator expression"
                  + " detail cbo cost joincost logical dependency authorization locks ast debug"
                  + " ddl reoptimization")
              .split(" ", -1));
  private static final List<String> BEFORE_A_SIGN =
      Arrays.asList("= < > ( , + - * / and or between when then else select".split(" ", -1));

  private final String sql;
  private final boolean doubleQuotesName;
  private final StringBuilder text = new StringBuilder();
  private final List<String> tokens = new ArrayList<>();

  /** {@code doubleQuotesName} is true when double quotes enclose names, as in standard SQL. */
  public SqlShape(String sql, boolean doubleQuotesName) {
    this.sql = sql;
    this.doubleQuotesName = doubleQuotesName;
    int at = 0;
    while (at < sql.length()) {
      at = readToken(at);
    }
  }

  /** One line, with a question mark for each literal. */
  public String text() {
    String line = Words.oneLine(text.toString()).trim();
    return line.length() <= MAX_TEXT ? line : line.substring(0, MAX_TEXT) + " ...";
  }

  /** The same for a statement and its EXPLAIN, and for lists of literals of any length. */
  public String fingerprint() {
    int first = 0;
    while (first < tokens.size() && EXPLAIN_WORDS.contains(tokens.get(first))) {
      first++;
    }
    return digest(String.join(" ", tokens.subList(first, tokens.size())));
  }

  /** Sixteen hex digits that stand for this text. */
  public static String digest(String text) {
    UUID hash = UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8));
    return Words.hex(hash.getMostSignificantBits() ^ hash.getLeastSignificantBits());
  }

  private int readToken(int start) {
    char first = sql.charAt(start);
    if (Character.isWhitespace(first)) {
      return gap(start + 1);
    }
    if (sql.startsWith("--", start)) {
      return gap(endOfLine(start));
    }
    if (sql.startsWith("/*", start)) {
      return gap(endOfComment(start));
    }
    if (first == '`' || (first == '"' && doubleQuotesName)) {
      int close = sql.indexOf(first, start + 1);
      int end = close < 0 ? sql.length() : close + 1;
      keep(sql.substring(start, end), sql.substring(start + 1, Math.max(start + 1, end - 1)));
      return end;
    }
    if (first == '\'' || first == '"') {
      return literal(endOfQuote(sql, start));
    }
    if (isDigit(start)) {
      return literal(endOfNumber(start));
    }
    int end = Math.max(start + 1, endOfWord(start));
    String word = sql.substring(start, end);
    if (word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false")) {
      return literal(end);
    }
    keep(word, word);
    return end;
  }

  private int gap(int end) {
    if (text.length() > 0 && text.charAt(text.length() - 1) != ' ') {
      text.append(' ');
    }
    return end;
  }

  private void keep(String written, String token) {
    text.append(written);
    tokens.add(token.toLowerCase(Locale.ROOT));
  }

  private int literal(int end) {
    text.append(LITERAL);
    if (back(1).equals("-") && BEFORE_A_SIGN.contains(back(2))) {
      tokens.remove(tokens.size() - 1);
    }
    if (back(1).equals(",") && back(2).equals(LITERAL)) {
      tokens.remove(tokens.size() - 1);
    } else if (!back(1).equals(LITERAL)) {
      tokens.add(LITERAL);
    }
    return end;
  }

  private String back(int steps) {
    return steps <= tokens.size() ? tokens.get(tokens.size() - steps) : "";
  }

  private int endOfLine(int start) {
    int at = start;
    while (at < sql.length() && sql.charAt(at) != '\n' && sql.charAt(at) != '\r') {
      at++;
    }
    return at;
  }

  /** Hive's comments nest. */
  private int endOfComment(int start) {
    int depth = 0;
    int at = start;
    do {
      int step = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
      depth += step;
      at += step == 0 ? 1 : 2;
    } while (depth > 0 && at < sql.length());
    return at;
  }

  /** Where the string or quoted name that starts here ends. */
  public static int endOfQuote(String sql, int start) {
    char quote = sql.charAt(start);
    int at = start + 1;
    while (at < sql.length() && sql.charAt(at) != quote) {
      at += sql.charAt(at) == '\\' && quote != '`' ? 2 : 1;
    }
    return at + 1;
  }

  private int endOfNumber(int start) {
    int at = endOfWord(start);
    if (sql.startsWith(".", at)) {
      at = endOfWord(at + 1);
    }
    boolean signedExponent =
        Character.toLowerCase(sql.charAt(at - 1)) == 'e'
            && (sql.startsWith("-", at) || sql.startsWith("+", at))
            && isDigit(at + 1);
    return signedExponent ? endOfWord(at + 1) : at;
  }

  private int endOfWord(int start) {
    int at = start;
    while (at < sql.length()
        && (Character.isLetterOrDigit(sql.charAt(at)) || sql.charAt(at) == '_')) {
      at++;
    }
    return at;
  }

  private boolean isDigit(int at) {
    return at < sql.length() && Character.isDigit(sql.charAt(at));
  }
}
