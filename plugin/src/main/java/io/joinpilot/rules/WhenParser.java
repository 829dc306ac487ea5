package io.joinpilot.rules;

import io.joinpilot.join.ConditionKind;
import io.joinpilot.join.Engine;
import io.joinpilot.join.JoinType;
import io.joinpilot.join.StatsState;
import io.joinpilot.join.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the {@code when} of a rule. */
final class WhenParser {
  private static final String OTHER = "other";
  private static final Pattern FINGERPRINT = Pattern.compile("[0-9a-fA-F]{16}");
  private static final List<String> ALL_KEYS =
      Stream.concat(Arrays.stream(Key.values()).map(Words::of), Stream.of(OTHER))
          .collect(Collectors.toList());

  private WhenParser() {}

  static When parse(Node when) throws RuleFileException {
    List<Condition> own = new ArrayList<>();
    List<Condition> other = new ArrayList<>();
    for (Map.Entry<String, Node> field : when.fields("'when'", ALL_KEYS).entrySet()) {
      if (field.getKey().equals(OTHER)) {
        other = other(field.getValue());
      } else {
        own.addAll(conditions(key(field.getKey()), field.getValue()));
      }
    }
    return new When(own, other);
  }

  private static List<Condition> other(Node other) throws RuleFileException {
    List<Condition> conditions = new ArrayList<>();
    for (Map.Entry<String, Node> field : other.fields("'other'", ALL_KEYS).entrySet()) {
      String name = field.getKey();
      if (name.equals(OTHER) || !key(name).isAboutInput()) {
        throw field
            .getValue()
            .fault("'" + name + "' belongs directly under 'when', not under 'other'");
      }
      conditions.addAll(conditions(key(name), field.getValue()));
    }
    return conditions;
  }

  private static Key key(String name) {
    return Key.valueOf(name.toUpperCase(Locale.ROOT));
  }

  private static List<Condition> conditions(Key key, Node value) throws RuleFileException {
    switch (key) {
      case PROPERTY:
        return properties(value);
      case ROWS:
      case OUTPUT_ROWS:
      case FAN_OUT:
        return figure(key, value, Quantities.Kind.ROWS);
      case SIZE:
      case MEMORY:
        return figure(key, value, Quantities.Kind.BYTES);
      case KEY_NULLS:
      case KEY_SKEW:
        return figure(key, value, Quantities.Kind.SHARE);
      default:
        List<Glob> globs = new ArrayList<>();
        for (Node item : value.oneOrMore(label(key))) {
          globs.addAll(globs(key, item));
        }
        return Collections.singletonList(new NameCondition(key, new Globs(globs)));
    }
  }

  private static List<Condition> figure(Key key, Node value, Quantities.Kind kind)
      throws RuleFileException {
    List<Range> ranges = new ArrayList<>();
    for (Node item : value.oneOrMore(label(key))) {
      try {
        ranges.add(Range.parse(item.nonEmptyText(label(key)), kind));
      } catch (IllegalArgumentException e) {
        throw item.fault(Words.of(key) + ": " + e.getMessage());
      }
    }
    return Collections.singletonList(new FigureCondition(key, ranges));
  }

  private static List<Condition> properties(Node map) throws RuleFileException {
    List<Condition> conditions = new ArrayList<>();
    for (Map.Entry<String, Node> property : map.fields("'property'", null).entrySet()) {
      String label = "property " + Spelling.quote(property.getKey());
      List<Glob> values = new ArrayList<>();
      for (Node item : property.getValue().oneOrMore(label)) {
        values.add(Glob.of(item.nonEmptyText(label)));
      }
      conditions.add(NameCondition.onProperty(property.getKey(), new Globs(values)));
    }
    return conditions;
  }

  private static List<Glob> globs(Key key, Node item) throws RuleFileException {
    String text = item.nonEmptyText(label(key));
    switch (key) {
      case TABLE:
      case READS:
        return tables(key, item);
      case STATS:
        return one(item.word(label(key), Spelling.words(StatsState.values())));
      case JOIN:
        return one(item.word(label(key), Spelling.words(JoinType.values())));
      case CONDITION:
        return one(item.word(label(key), Spelling.words(ConditionKind.values())));
      case ENGINE:
        return one(item.word(label(key), Spelling.words(Engine.values())));
      case FINGERPRINT:
        if (!FINGERPRINT.matcher(text).matches()) {
          throw item.fault("fingerprint: " + Spelling.quote(text) + " is not 16 hex digits");
        }
        return one(text);
      default:
        if (text.contains(",")) {
          throw item.fault(label(key) + " has a comma; write a list as [a, b]");
        }
        // STORED AS spells it TEXTFILE.
        return one(key == Key.FORMAT && text.equalsIgnoreCase("textfile") ? "text" : text);
    }
  }

  private static List<Glob> tables(Key key, Node item) throws RuleFileException {
    List<Glob> tables;
    try {
      tables = Globs.split(item.text());
    } catch (IllegalArgumentException e) {
      throw item.fault(Words.of(key) + ": " + e.getMessage());
    }
    if (tables.isEmpty()) {
      throw item.fault(label(key) + " names no table");
    }
    return tables;
  }

  private static List<Glob> one(String text) {
    return Collections.singletonList(Glob.of(text));
  }

  private static String label(Key key) {
    return "'" + Words.of(key) + "'";
  }
}
