package io.joinpilot.rules;

import io.joinpilot.join.InputFacts;
import io.joinpilot.join.JoinFacts;
import io.joinpilot.join.JoinType;
import io.joinpilot.join.StatementFacts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The join being matched, with the statement that it belongs to. */
final class Subject {
  private final StatementFacts statement;
  private final JoinType type;
  private final List<? extends InputFacts> inputs;
  private @Nullable List<String> groups;

  Subject(StatementFacts statement, JoinFacts join) {
    this.statement = statement;
    this.type = join.type();
    this.inputs = join.inputs();
  }

  StatementFacts statement() {
    return statement;
  }

  JoinType type() {
    return type;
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
