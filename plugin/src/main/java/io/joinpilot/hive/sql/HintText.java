package io.joinpilot.hive.sql;

import io.joinpilot.join.Action;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One hint of the list inside a hint comment, such as {@code MAPJOIN(a, b)}. */
final class HintText {
  private static final Pattern HINT = Pattern.compile("(\\w++)\\s*+(?:\\(([^()]*+)\\))?");

  final String written;
  final List<String> aliases = new ArrayList<>();
  private final String name;

  private HintText(Matcher hint) {
    written = hint.group();
    name = hint.group(1).toUpperCase(Locale.ROOT);
    for (String alias : (hint.group(2) == null ? "" : hint.group(2)).split(",", -1)) {
      // A number is the width of a bin, which other systems need and an index does not.
      if (!alias.trim().isEmpty()
          && !(name.equals(Action.INDEX.hint) && alias.trim().matches("[-+]?[\\d.]+\\w*"))) {
        aliases.add(Ast.identifier(alias));
      }
    }
  }

  static List<HintText> parse(String comment) {
    List<HintText> hints = new ArrayList<>();
    Matcher hint = HINT.matcher(comment.replaceAll("--.*", " "));
    while (hint.find()) {
      hints.add(new HintText(hint));
    }
    return hints;
  }

  /** Empty for a hint that is Hive's alone. */
  Optional<Action> action() {
    switch (name) {
      case "MAPJOIN":
        return Optional.of(forbidsMapJoins() ? Action.KEEP : Action.BROADCAST);
      case "STREAMTABLE":
        return Optional.of(Action.STREAM);
      default:
        return ours();
    }
  }

  boolean isUnknownToHive() {
    return ours().isPresent();
  }

  private Optional<Action> ours() {
    return Arrays.stream(Action.values()).filter(action -> action.hint.equals(name)).findFirst();
  }

  private boolean forbidsMapJoins() {
    return aliases.size() == 1 && aliases.get(0).equals("none");
  }
}
