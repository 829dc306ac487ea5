package io.joinpilot.join;

/** Hive's execution engine, named as in {@code hive.execution.engine}. */
public enum Engine {
  TEZ,
  MR
}
