package io.joinpilot.rules;

import io.joinpilot.join.Action;
import io.joinpilot.join.JoinFacts;
import io.joinpilot.join.StatementFacts;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The rules of one file, in order. Safe to share between threads. */
public final class RuleSet {
  public static final RuleSet EMPTY = new RuleSet(Collections.emptyList());

  private final List<Rule> rules;
  private final RuleIndex index;
  private final Map<String, Rule> byName = new HashMap<>();
  private final boolean sizesAnyTable;
  private final boolean sizesEveryInput;

  RuleSet(List<Rule> rules) {
    this.rules = Collections.unmodifiableList(new ArrayList<>(rules));
    this.index = new RuleIndex(rules);
    rules.forEach(rule -> byName.put(rule.name(), rule));
    this.sizesAnyTable = rules.stream().anyMatch(rule -> rule.when().sizesAnyTable());
    this.sizesEveryInput = rules.stream().anyMatch(rule -> rule.when().sizesEveryInput());
  }

  public List<Rule> rules() {
    return rules;
  }

  /** Whether a rule goes by the figures of tables that it does not name. */
  public boolean sizesAnyTable() {
    return sizesAnyTable;
  }

  /** Whether a rule goes by the figures of every input of every join. */
  public boolean sizesEveryInput() {
    return sizesEveryInput;
  }

  /** Every rule and input for which the conditions hold: in file order, then by position. */
  public List<RuleMatch> match(StatementFacts statement, JoinFacts join) {
    Subject subject = new Subject(statement, join);
    List<RuleMatch> matches = new ArrayList<>();
    BitSet candidates = index.mayMatch(subject);
    for (int i = candidates.nextSetBit(0); i >= 0; i = candidates.nextSetBit(i + 1)) {
      Rule rule = rules.get(i);
      subject.isProvisional = rule.action() == Action.SPREAD;
      for (int input = 0; input < subject.inputs().size(); input++) {
        if (rule.when().holds(subject, input)) {
          matches.add(new RuleMatch(rule, input));
        }
      }
    }
    return matches;
  }

  /** Counts one join for each rule of these names. */
  public void count(Set<String> names) {
    names.stream().map(byName::get).filter(Objects::nonNull).forEach(Rule::countMatch);
  }

  RuleIndex index() {
    return index;
  }
}
