package io.joinpilot.rules;

/** A rule whose conditions hold for one input of a join. */
public final class RuleMatch {
  private final Rule rule;
  private final int input;

  RuleMatch(Rule rule, int input) {
    this.rule = rule;
    this.input = input;
  }

  public Rule rule() {
    return rule;
  }

  /** The position among the join's inputs, from 0. */
  public int input() {
    return input;
  }
}
