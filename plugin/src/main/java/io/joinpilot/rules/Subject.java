package io.joinpilot.rules;

import io.joinpilot.join.InputFacts;
import io.joinpilot.join.JoinFacts;
import io.joinpilot.join.StatementFacts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The join being matched, with the statement that it belongs to. */
final class Subject {
  private final StatementFacts statement;
  private final JoinFacts join;
  private final List<? extends InputFacts> inputs;
  private @Nullable List<String> groups;

  /**
   * Whether the rule at hand is matched again once the samples that are still being taken have
   * ended.
   */
  boolean isProvisional;

  Subject(StatementFacts statement, JoinFacts join) {
    this.statement = statement;
    this.join = join;
    this.inputs = join.inputs();
  }

  StatementFacts statement() {
    return statement;
  }

  JoinFacts join() {
    return join;
  }

  List<? extends InputFacts> inputs() {
    return inputs;
  }

  /** Asked for at most once, and only if a rule gets as far as needing them. */
  List<String> groups() {
    if (groups == null) {
      groups = statement.groups();
    }
    return groups;
  }
}
