package io.joinpilot.rules;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rules in force from one file, and what is wrong with the file as it now stands. */
public final class Loaded {
  private final RuleSet rules;
  private final @Nullable String problem;

  Loaded(RuleSet rules, @Nullable String problem) {
    this.rules = rules;
    this.problem = problem;
  }

  public RuleSet rules() {
    return rules;
  }

  /** One line: file, line, cause, and which rules apply meanwhile. */
  public Optional<String> problem() {
    return Optional.ofNullable(problem);
  }
}
