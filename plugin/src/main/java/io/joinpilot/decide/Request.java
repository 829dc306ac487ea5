package io.joinpilot.decide;

import io.joinpilot.join.Action;
import java.util.Collections;
import java.util.List;

/** What a hint, a setting, a rule or a past failure asks for one input of a join. */
public final class Request {
  public static final String HINT = "hint";
  public static final String AUTO = "auto";
  public static final String HISTORY = "history";
  public static final String HIVE = "hive";
  public static final String BUDGET = "joinpilot.memory.budget";

  /** In the reason for a refusal, in the logs of every release. */
  public static final String OVER_BUDGET = ", which does not fit the budget";

  public final String source;
  public final Action action;
  public final int input;

  /** The source's own words on why, or nothing. */
  public final String message;

  /** The hot keys that a rule lists, each with a text for each of its columns. */
  public final List<List<String>> values;

  public Request(String source, Action action, int input, String message) {
    this(source, action, input, message, Collections.emptyList());
  }

  public Request(
      String source, Action action, int input, String message, List<List<String>> values) {
    this.values = values;
    this.source = source;
    this.action = action;
    this.input = input;
    this.message = message;
  }
}
