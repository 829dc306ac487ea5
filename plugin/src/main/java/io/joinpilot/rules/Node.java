package io.joinpilot.rules;

import io.joinpilot.join.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A YAML value with its line. Scalars stay text, so a fingerprint never turns into a number. */
final class Node {
  enum Shape {
    /** Nothing was written, as after {@code when:} at the end of a line. */
    BLANK,
    TEXT,
    LIST,
    MAP
  }

  private final String file;
  private final int line;
  private final Shape shape;
  private final String text;

  /** A list's items, or a map's keys and values in turn. */
  private final List<Node> children = new ArrayList<>(0);

  Node(String file, int line, Shape shape, String text) {
    this.file = file;
    this.line = line;
    this.shape = shape;
    this.text = text;
  }

  boolean is(Shape wanted) {
    return shape == wanted;
  }

  /** Empty for anything but text. */
  String text() {
    return text;
  }

  int line() {
    return line;
  }

  String source() {
    return Words.oneLine(file) + ":" + line;
  }

  List<Node> children() {
    return children;
  }

  RuleFileException fault(String cause) {
    return new RuleFileException(file, line, cause);
  }

  /** The value under a key, if this is a map that has it. Works on a half-read map too. */
  Optional<Node> find(String key) {
    for (int i = 0; shape == Shape.MAP && i + 1 < children.size(); i += 2) {
      if (children.get(i).text.equalsIgnoreCase(key)) {
        return Optional.of(children.get(i + 1));
      }
    }
    return Optional.empty();
  }

  String nonEmptyText(String what) throws RuleFileException {
    if (text.isEmpty()) {
      boolean many = shape == Shape.LIST || shape == Shape.MAP;
      throw fault(what + (many ? " must be a plain value, not a list or map" : " has no value"));
    }
    return text;
  }

  /** The text in lower case, which must be one of the given words. */
  String word(String what, List<String> words) throws RuleFileException {
    String word = Spelling.fold(nonEmptyText(what));
    if (!words.contains(word)) {
      throw fault(
          what + " cannot be " + Spelling.quote(text) + "; " + Spelling.suggest(text, words));
    }
    return word;
  }

  /** A list's items, or a single value as a list of one. */
  List<Node> oneOrMore(String what) throws RuleFileException {
    if (shape != Shape.LIST) {
      return Collections.singletonList(this);
    }
    if (children.isEmpty()) {
      throw fault(what + " has an empty list, which nothing can match");
    }
    return Collections.unmodifiableList(children);
  }

  /** A map's values by their lower-case keys, which must be among the known ones, if any are. */
  Map<String, Node> fields(String what, @Nullable List<String> known) throws RuleFileException {
    if (shape != Shape.MAP) {
      throw fault(what + (shape == Shape.BLANK ? " has no value" : " must be a map of key: value"));
    }
    Map<String, Node> values = new LinkedHashMap<>();
    Map<String, Node> merged = new LinkedHashMap<>();
    for (int i = 0; i < children.size(); i += 2) {
      Node key = children.get(i);
      Node value = children.get(i + 1);
      String name = Spelling.fold(key.nonEmptyText("a key in " + what));
      if (name.equals("<<")) {
        for (Node base : value.oneOrMore("'<<'")) {
          base.fields(what, known).forEach(merged::putIfAbsent);
        }
      } else if (known != null && !known.contains(name)) {
        String advice = name.contains(":") ? "put a space after the colon; " : "";
        throw key.fault(
            "unknown key "
                + Spelling.quote(key.text)
                + " in "
                + what
                + "; "
                + advice
                + Spelling.suggest(name, known));
      } else if (values.put(name, value) != null) {
        throw key.fault(Spelling.quote(key.text) + " appears twice in " + what);
      }
    }
    merged.forEach(values::putIfAbsent);
    return values;
  }
}
