package io.joinpilot.join;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** What a hint, setting or rule asks for one input of a join. */
@SuppressWarnings("ImmutableEnumChecker")
public enum Action {
  BROADCAST("BROADCAST", JoinType.FULL),
  SHUFFLE("SHUFFLE"),
  KEEP(""),
  STREAM(""),
  REJECT(""),
  WARN(""),

  // The rest each ask for a rewrite.
  SPREAD("SKEW", JoinType.CROSS),
  FILTER("", JoinType.FULL, JoinType.CROSS),
  INDEX("RANGE_JOIN", JoinType.FULL, JoinType.CROSS);

  /** The hint of JoinPilot's own that asks for it, or nothing. */
  public final String hint;

  /** The joins for which it is always refused. */
  public final List<JoinType> neverFor;

  Action(String hint, JoinType... neverFor) {
    this.hint = hint;
    this.neverFor = Collections.unmodifiableList(Arrays.asList(neverFor));
  }

  /** Whether it goes with any strategy, where the others choose one. */
  public boolean combines() {
    return compareTo(WARN) >= 0;
  }

  public boolean isRewrite() {
    return compareTo(WARN) > 0;
  }

  /** For an action as a record spells it. */
  public static boolean isRewrite(String word) {
    return Arrays.stream(values())
        .anyMatch(action -> action.isRewrite() && Words.of(action).equals(word));
  }
}
