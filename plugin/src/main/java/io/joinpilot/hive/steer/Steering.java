package io.joinpilot.hive.steer;

import io.joinpilot.hive.read.Compiled;
import java.io.IOException;
import java.util.Set;
import org.apache.hadoop.hive.ql.exec.JoinOperator;
import org.apache.hadoop.hive.ql.parse.ParseContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/** Carries out decisions on one engine, for one compilation. */
public interface Steering {
  /** Before analysis: switches the settings that give us our turn. */
  void arm();

  /** During planning: answers in place of Hive's sort-merge selector. */
  int onJoin(ParseContext parse, JoinOperator join, Set<Integer> candidates)
      throws SemanticException;

  /** After analysis, with the user's settings back in place. */
  void finish(Compiled compiled) throws IOException, SemanticException;
}
