package io.joinpilot.rules;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A name with {@code *} and {@code ?}. Names given to it must be {@link Spelling#fold folded}. */
final class Glob {
  private static final Pattern WILDCARDS = Pattern.compile("[*?]+");

  private final String pattern;
  private final String text;

  private Glob(String pattern, String text) {
    this.pattern = Spelling.fold(pattern);
    this.text = text;
  }

  static Glob of(String text) {
    return new Glob(text, text);
  }

  /** Throws IllegalArgumentException with a message for the user. */
  static Glob ofTable(String text) {
    String[] parts = text.replace("`", "").split("\\.", -1);
    for (int i = 0; i < parts.length; i++) {
      parts[i] = Spelling.tidy(parts[i]);
    }
    if (parts.length > 2 || Arrays.asList(parts).contains("")) {
      throw new IllegalArgumentException(
          Spelling.quote(text) + " is not a table; write db.table or table, with * and ? at will");
    }
    String name = String.join(".", parts);
    // Hive allows odd characters in a quoted name; unquoted, these are slips that match nothing.
    if (!text.contains("`") && name.chars().anyMatch(c -> " ;'\"".indexOf(c) >= 0)) {
      throw new IllegalArgumentException(
          Spelling.quote(text)
              + " is not a table; put commas between tables, and backticks around a name"
              + " with a space or quote in it");
    }
    return new Glob(parts.length == 1 ? "*." + name : name, name);
  }

  String pattern() {
    return pattern;
  }

  boolean isLiteral() {
    return pattern.indexOf('*') < 0 && pattern.indexOf('?') < 0;
  }

  /** The stretches between wildcards. A matching name contains each of them. */
  List<String> fragments() {
    return WILDCARDS.splitAsStream(pattern).filter(f -> !f.isEmpty()).collect(Collectors.toList());
  }

  boolean matches(String name) {
    return matches(name, false);
  }

  /** True only if every name that {@code narrower} matches is matched by this glob too. */
  boolean covers(Glob narrower) {
    return matches(narrower.pattern, true);
  }

  /** True only if no name matches both. */
  boolean excludes(Glob other) {
    if (isLiteral() || other.isLiteral()) {
      return isLiteral() ? !other.matches(pattern) : !matches(other.pattern);
    }
    return startsDiffer(pattern, other.pattern)
        || startsDiffer(
            new StringBuilder(pattern).reverse(), new StringBuilder(other.pattern).reverse());
  }

  private static boolean startsDiffer(CharSequence a, CharSequence b) {
    for (int i = 0; i < Math.min(a.length(), b.length()); i++) {
      if (a.charAt(i) == '*' || b.charAt(i) == '*') {
        return false;
      }
      if (a.charAt(i) != b.charAt(i) && a.charAt(i) != '?' && b.charAt(i) != '?') {
        return true;
      }
    }
    return false;
  }

  /** Goes back only to the latest star, so many stars cannot make the time explode. */
  private boolean matches(String name, boolean nameIsGlob) {
    int inPattern = 0;
    int inName = 0;
    int star = -1;
    int starEnd = 0;
    while (inName < name.length()) {
      int wanted = inPattern < pattern.length() ? pattern.charAt(inPattern) : -1;
      char found = name.charAt(inName);
      if (wanted == '*') {
        star = inPattern++;
        starEnd = inName;
      } else if (wanted == found || (wanted == '?' && !(nameIsGlob && found == '*'))) {
        inPattern++;
        inName++;
      } else if (star >= 0) {
        inPattern = star + 1;
        inName = ++starEnd;
      } else {
        return false;
      }
    }
    while (inPattern < pattern.length() && pattern.charAt(inPattern) == '*') {
      inPattern++;
    }
    return inPattern == pattern.length();
  }

  @Override
  public String toString() {
    return text;
  }
}
