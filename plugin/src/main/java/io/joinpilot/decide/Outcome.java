package io.joinpilot.decide;

/** What became of a request. */
public enum Outcome {
  APPLIED,
  REFUSED,
  OVERRIDDEN,
  OBSERVED,
  UNMATCHED
}
