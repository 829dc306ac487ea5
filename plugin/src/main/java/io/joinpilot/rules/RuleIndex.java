package io.joinpilot.rules;

import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Narrows thousands of rules down to the few worth trying. All conditions of a rule must hold, so
 * it is enough to file it under one: the cheap one that it shares with the fewest other rules.
 */
final class RuleIndex {
  private final Map<String, Topic> topics = new HashMap<>();
  private final BitSet unfiled = new BitSet();

  RuleIndex(List<Rule> rules) {
    for (int position = 0; position < rules.size(); position++) {
      Optional<NameCondition> rarest =
          rules.get(position).when().cheapNames().stream()
              .min(Comparator.comparingLong(this::crowd));
      if (rarest.isPresent()) {
        file(rarest.get(), position);
      } else {
        unfiled.set(position);
      }
    }
  }

  /** The positions of at least all rules that match the join. Asks for no costly fact. */
  BitSet mayMatch(Subject subject) {
    BitSet found = (BitSet) unfiled.clone();
    for (Topic topic : topics.values()) {
      for (String name : new HashSet<>(topic.example.namesOfTopic(subject))) {
        topic.rules.candidates(Spelling.fold(name), found::set);
      }
    }
    return found;
  }

  /** The positions of at least all rules whose conditions cover these. */
  BitSet mayCover(When when) {
    BitSet found = (BitSet) unfiled.clone();
    for (NameCondition condition : when.cheapNames()) {
      Topic topic = topics.get(condition.topic());
      if (topic != null) {
        // To cover a list is to cover each of its globs, so any one of them will find the rule.
        topic.rules.candidates(condition.globs().list().get(0).pattern(), found::set);
      }
    }
    return found;
  }

  private void file(NameCondition condition, int position) {
    Topic topic = topics.computeIfAbsent(condition.topic(), t -> new Topic(condition));
    condition.globs().list().forEach(glob -> topic.rules.add(glob, position));
  }

  private long crowd(NameCondition condition) {
    Topic topic = topics.get(condition.topic());
    return topic == null
        ? 0
        : condition.globs().list().stream().mapToLong(topic.rules::crowd).sum();
  }

  private static final class Topic {
    final NameCondition example;
    final GlobIndex<Integer> rules = new GlobIndex<>();

    Topic(NameCondition example) {
      this.example = example;
    }
  }
}
