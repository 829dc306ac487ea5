package io.joinpilot.rules;

import io.joinpilot.join.InputFacts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All conditions of a rule: on the input and its statement, and on some other input. */
final class When {
  static final When ALWAYS = new When(Collections.emptyList(), Collections.emptyList());

  private final List<Condition> own;
  private final List<Condition> other;

  When(List<Condition> own, List<Condition> other) {
    this.own = cheapestFirst(own);
    this.other = cheapestFirst(other);
  }

  private static List<Condition> cheapestFirst(List<Condition> conditions) {
    List<Condition> sorted = new ArrayList<>(conditions);
    sorted.sort(Comparator.comparing(Condition::key));
    return sorted;
  }

  List<Condition> own() {
    return own;
  }

  List<Condition> other() {
    return other;
  }

  /** The conditions, on either side, that a rule can be indexed by. */
  List<NameCondition> cheapNames() {
    return Stream.concat(own.stream(), other.stream())
        .filter(condition -> !condition.key().isCostly())
        .map(NameCondition.class::cast)
        .collect(Collectors.toList());
  }

  /** Whether it may ask for a costly fact about a table of any name. */
  boolean sizesAnyTable() {
    return own.stream().map(Condition::key).anyMatch(key -> key.isCostly() && key.isAboutInput())
        && cheapNames().stream().noneMatch(condition -> condition.key() == Key.TABLE);
  }

  /** Whether it asks for a costly fact about every input, whoever runs whichever statement. */
  boolean sizesEveryInput() {
    return sizesAnyTable() && cheapNames().isEmpty();
  }

  /** Asks for a costly fact only once all cheap conditions, on both sides, have held. */
  boolean holds(Subject subject, int position) {
    InputFacts input = subject.inputs().get(position);
    if (!hold(own, /* costly= */ false, subject, input)) {
      return false;
    }
    for (int i = 0; i < subject.inputs().size(); i++) {
      InputFacts partner = subject.inputs().get(i);
      if (i != position && hold(other, /* costly= */ false, subject, partner)) {
        if (!hold(own, /* costly= */ true, subject, input)) {
          return false;
        }
        if (hold(other, /* costly= */ true, subject, partner)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean hold(
      List<Condition> conditions, boolean costly, Subject subject, InputFacts input) {
    for (Condition condition : conditions) {
      if (condition.key().isCostly() == costly && !condition.holds(subject, input)) {
        return false;
      }
    }
    return true;
  }

  /** True only if these conditions are sure to hold for every input for which the others do. */
  boolean covers(When narrower) {
    return cover(own, narrower.own) && cover(other, narrower.other);
  }

  private static boolean cover(List<Condition> wider, List<Condition> narrower) {
    for (Condition condition : wider) {
      if (!coversOne(condition, narrower)) {
        return false;
      }
    }
    return true;
  }

  private static boolean coversOne(Condition wider, List<Condition> narrower) {
    for (Condition condition : narrower) {
      if (wider.covers(condition)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public String toString() {
    List<String> parts = own.stream().map(Condition::toString).collect(Collectors.toList());
    if (!other.isEmpty()) {
      parts.add(
          other.stream()
              .map(Condition::toString)
              .collect(Collectors.joining(", ", "other (", ")")));
    }
    return parts.isEmpty() ? "always" : String.join(", ", parts);
  }
}
