package io.joinpilot.trial;

import static java.util.stream.Collectors.joining;

import io.joinpilot.join.SqlShape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * SQL as words and signs, with how deep in parentheses each stands. Comments and quoted text are
 * passed over.
 */
final class SqlText {
  private static final Pattern TOKEN = Pattern.compile("\\w++|\\\\;|/\\*|--[^\\r\\n]*+|\\S");

  final String text;
  final List<Token> tokens = new ArrayList<>();

  /** A word in lower case, a sign, or the quote that opens a text or a name. */
  static final class Token {
    final String word;
    final int start;
    final int depth;

    Token(String word, int start, int depth) {
      this.word = word;
      this.start = start;
      this.depth = depth;
    }
  }

  SqlText(String text) {
    this.text = text;
    Matcher next = TOKEN.matcher(text);
    int depth = 0;
    for (int at = 0; at < text.length() && next.find(at); ) {
      String word = next.group().toLowerCase(Locale.ROOT);
      if ((word.equals("!") || word.equals("#"))
          && (tokens.isEmpty() || word(tokens.size() - 1).equals(";"))) {
        // Between statements, Beeline takes the line for a command or a comment of its own.
        at = after("\n", next.end());
        continue;
      }
      at =
          word.equals("/*")
              ? after("*/", next.end())
              : "'\"`".contains(word) ? SqlShape.endOfQuote(text, next.start()) : next.end();
      depth = word.equals(";") ? 0 : word.equals(")") ? depth - 1 : depth;
      if (!word.startsWith("--") && !word.equals("/*")) {
        tokens.add(new Token(word, next.start(), depth));
      }
      depth += word.equals("(") ? 1 : 0;
    }
  }

  private int after(String end, int from) {
    int found = text.indexOf(end, from);
    return found < 0 ? text.length() : found + end.length();
  }

  /** The first few words, with a space after each. */
  String opening() {
    return tokens.stream().limit(4).map(token -> token.word + " ").collect(joining());
  }

  String word(int index) {
    return index < tokens.size() ? tokens.get(index).word : "";
  }

  /** The index of the next of these words outside all parentheses, or the number of tokens. */
  int find(int from, String... words) {
    int index = from;
    while (index < tokens.size()
        && (tokens.get(index).depth > 0 || !Arrays.asList(words).contains(word(index)))) {
      index++;
    }
    return index;
  }

  boolean has(String... words) {
    return find(0, words) < tokens.size();
  }

  /** From one token up to another. It ends in a new line, which closes any comment. */
  String between(int first, int end) {
    return text.substring(start(first), start(end)) + "\n";
  }

  private int start(int index) {
    return index < tokens.size() ? tokens.get(index).start : text.length();
  }
}
