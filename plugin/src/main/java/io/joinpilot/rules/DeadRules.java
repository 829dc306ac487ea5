package io.joinpilot.rules;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.joinpilot.join.Action;
import io.joinpilot.join.ConditionKind;
import io.joinpilot.join.JoinType;
import io.joinpilot.join.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Finds rules that can never match or never take effect. It reports only what it can prove. */
public final class DeadRules {

  private DeadRules() {}

  /** One line for each such rule, in file order: file, line, name and reason. */
  public static List<String> in(RuleSet set) {
    List<String> finalJoins = new ArrayList<>();
    for (int position = 0; position < set.rules().size(); position++) {
      Rule rule = set.rules().get(position);
      String start = rule.source() + ": rule '" + rule.name() + "' can never ";
      Optional<String> contradiction = contradiction(rule.when());
      if (contradiction.isPresent()) {
        finalJoins.add(start + "match: " + contradiction.get());
      } else {
        whyIdle(set, position).ifPresent(why -> finalJoins.add(start + "take effect: " + why));
      }
    }
    return finalJoins;
  }

  private static Optional<String> contradiction(When when) {
    Optional<String> own = contradiction(when.own());
    return own.isPresent() ? own : contradiction(when.other()).map(why -> "under 'other', " + why);
  }

  private static Optional<String> contradiction(List<Condition> conditions) {
    NameCondition table = null;
    for (Condition condition : conditions) {
      if (condition instanceof FigureCondition && ((FigureCondition) condition).isImpossible()) {
        return Optional.of("no input has " + condition);
      }
      if (condition.key() == Key.TABLE) {
        table = (NameCondition) condition;
      } else if (condition.key() == Key.READS
          && table != null
          && table.globs().exclude(((NameCondition) condition).globs())) {
        return Optional.of("an input that comes from " + table + " alone never " + condition);
      }
    }
    return Optional.empty();
  }

  private static Optional<String> whyIdle(RuleSet set, int position) {
    Rule rule = set.rules().get(position);
    List<JoinType> never = rule.action().neverFor;
    if (!never.isEmpty() && isOnlyFor(rule, Key.JOIN, never.toArray(new JoinType[0]))) {
      return Optional.of(
          "'"
              + Words.of(rule.action())
              + "' is refused for every "
              + never.stream()
                  .map(type -> type == JoinType.FULL ? "FULL OUTER" : Words.of(type))
                  .collect(joining(" or "))
              + " join");
    }

    if (rule.action() == Action.INDEX
        && isOnlyFor(
            rule, Key.CONDITION, ConditionKind.EQUALITY, ConditionKind.OTHER, ConditionKind.NONE)) {
      return Optional.of("only a join on a range or an OR can be indexed");
    }
    BitSet rivals = set.index().mayCover(rule.when());
    for (int i = rivals.nextSetBit(0); i >= 0; i = rivals.nextSetBit(i + 1)) {
      Rule rival = set.rules().get(i);
      if (outranks(rival.action(), rule.action(), i < position)
          && rival.when().covers(rule.when())) {
        return Optional.of(
            String.format(
                "rule '%s' (%s, then: %s) matches whenever it does, and wins",
                rival.name(), rival.source(), Words.of(rival.action())));
      }
    }
    return Optional.empty();
  }

  private static boolean isOnlyFor(Rule rule, Key key, Enum<?>... words) {
    Condition any =
        new NameCondition(
            key, new Globs(Arrays.stream(words).map(Words::of).map(Glob::of).collect(toList())));
    return rule.when().own().stream().anyMatch(any::covers);
  }

  private static boolean outranks(Action rival, Action action, boolean rivalIsEarlier) {
    if (rival == action) {
      // Each spread may list keys of its own, and each warning is shown.
      return rivalIsEarlier && action != Action.SPREAD && action != Action.WARN;
    }
    switch (rival) {
      case REJECT:
        return true;
      case STREAM:
        return action == Action.BROADCAST;
      case KEEP:
      case SHUFFLE:
        return rivalIsEarlier
            && action != Action.STREAM
            && action != Action.REJECT
            && !action.combines();
      default:
        // A broadcast can be refused, and then the next rule has its turn.
        return false;
    }
  }
}
