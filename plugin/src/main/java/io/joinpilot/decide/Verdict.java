package io.joinpilot.decide;

/** A request with its outcome and the reason for it. */
public final class Verdict {
  public final Request request;
  public final Outcome outcome;
  public final String reason;

  public Verdict(Request request, Outcome outcome, String reason) {
    this.request = request;
    this.outcome = outcome;
    this.reason = reason;
  }
}
