package io.joinpilot.join;

/** What a hint, setting or rule asks for one input of a join. */
public enum Action {
  BROADCAST,
  SHUFFLE,
  KEEP,
  STREAM,
  REJECT
}
