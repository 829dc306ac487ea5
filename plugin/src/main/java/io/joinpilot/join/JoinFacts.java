package io.joinpilot.join;

import java.util.List;

/** A join, as rules see it. */
public interface JoinFacts {
  JoinType type();

  /** Two or more, in Hive's order. */
  List<? extends InputFacts> inputs();
}
