package io.joinpilot.rules;

import io.joinpilot.join.Words;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tidies, compares and quotes what users type. */
final class Spelling {
  private static final int LONGEST_QUOTE = 60;
  private static final Pattern SPACE = Pattern.compile("[\\p{Z}\\p{Cc}]+");

  private Spelling() {}

  /** One line, with single plain spaces inside and none around it. */
  static String tidy(String text) {
    return SPACE.matcher(text).replaceAll(" ").trim();
  }

  /**
   * The form in which names are compared: one letter case, one width, one way to write an accent.
   */
  static String fold(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
  }

  static String quote(String text) {
    String start = start(text);
    return "'" + Words.oneLine(start) + (start.length() < text.length() ? "...'" : "'");
  }

  static List<String> words(Enum<?>[] constants) {
    return Arrays.stream(constants).map(Words::of).collect(Collectors.toList());
  }

  /** Names the nearest right word, then all of them, without repeating the wrong one. */
  static String suggest(String wrong, List<String> right) {
    String typed = fold(start(wrong));
    String nearest = Collections.min(right, Comparator.comparingInt(w -> distance(typed, w)));
    return "did you mean '" + nearest + "'? (one of: " + String.join(", ", right) + ")";
  }

  private static String start(String text) {
    return text.codePointCount(0, text.length()) <= LONGEST_QUOTE
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST_QUOTE));
  }

  /** Letters to drop or add. A changed letter costs two, which keeps "mem" near "memory". */
  private static int distance(String a, String b) {
    int[][] common = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i < a.length(); i++) {
      for (int j = 0; j < b.length(); j++) {
        common[i + 1][j + 1] =
            a.charAt(i) == b.charAt(j)
                ? common[i][j] + 1
                : Math.max(common[i][j + 1], common[i + 1][j]);
      }
    }
    return a.length() + b.length() - 2 * common[a.length()][b.length()];
  }
}
