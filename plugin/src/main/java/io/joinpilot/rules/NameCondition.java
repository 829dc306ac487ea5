package io.joinpilot.rules;

import io.joinpilot.join.InputFacts;
import io.joinpilot.join.TableFacts;
import io.joinpilot.join.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** A condition on a name or word: it must match one of the globs. */
final class NameCondition implements Condition {
  private final Key key;
  private final String property;
  private final Globs globs;

  NameCondition(Key key, Globs globs) {
    this(key, "", globs);
  }

  private NameCondition(Key key, String property, Globs globs) {
    this.key = key;
    this.property = property;
    this.globs = globs;
  }

  static NameCondition onProperty(String property, Globs values) {
    return new NameCondition(Key.PROPERTY, property, values);
  }

  @Override
  public Key key() {
    return key;
  }

  Globs globs() {
    return globs;
  }

  /** Equal for conditions that look at the same kind of name. */
  String topic() {
    return key == Key.TABLE ? Key.READS.name() : key.name() + property;
  }

  /** Every name of this condition's topic in the join. */
  List<String> namesOfTopic(Subject subject) {
    List<String> names = new ArrayList<>();
    for (InputFacts input : subject.inputs()) {
      names.addAll(names(key == Key.TABLE ? Key.READS : key, subject, input));
    }
    return names;
  }

  @Override
  public boolean holds(Subject subject, InputFacts input) {
    List<String> names = names(key, subject, input);
    if (key == Key.FORMAT || key == Key.PROPERTY) {
      return !names.isEmpty()
          && names.size() == input.reads().size()
          && names.stream().allMatch(globs::matches);
    }
    return names.stream().anyMatch(globs::matches);
  }

  @Override
  public boolean covers(Condition narrower) {
    if (narrower.key() != key && !(key == Key.READS && narrower.key() == Key.TABLE)) {
      return false;
    }
    NameCondition other = (NameCondition) narrower;
    return property.equals(other.property) && globs.cover(other.globs);
  }

  @Override
  public String toString() {
    return Words.of(key) + (property.isEmpty() ? " " : " " + property + " = ") + globs;
  }

  private List<String> names(Key of, Subject subject, InputFacts input) {
    switch (of) {
      case TABLE:
        return input.ownNames();
      case READS:
        return input.reads().stream()
            .flatMap(table -> table.namesRead().stream())
            .collect(Collectors.toList());
      case FORMAT:
        return input.reads().stream().map(TableFacts::format).collect(Collectors.toList());
      case PROPERTY:
        return propertyValues(input);
      case STATS:
        return Collections.singletonList(Words.of(input.stats()));
      case JOIN:
        return Collections.singletonList(Words.of(subject.join().type()));
      case CONDITION:
        return Collections.singletonList(Words.of(subject.join().condition()));
      case ENGINE:
        return Collections.singletonList(Words.of(subject.statement().engine()));
      case USER:
        return Collections.singletonList(subject.statement().user());
      case GROUP:
        return subject.groups();
      case QUEUE:
        return Collections.singletonList(subject.statement().queue());
      case QUERY_NAME:
        return Collections.singletonList(subject.statement().queryName());
      case FINGERPRINT:
        return Collections.singletonList(subject.statement().fingerprint());
      default:
        throw new IllegalStateException(of + " is a figure, not a name");
    }
  }

  /** One value for each table that has the property. */
  private List<String> propertyValues(InputFacts input) {
    List<String> values = new ArrayList<>();
    for (TableFacts table : input.reads()) {
      table.properties().entrySet().stream()
          .filter(entry -> property.equalsIgnoreCase(entry.getKey()) && entry.getValue() != null)
          .findFirst()
          .ifPresent(entry -> values.add(entry.getValue()));
    }
    return values;
  }
}
