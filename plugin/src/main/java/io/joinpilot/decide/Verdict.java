package io.joinpilot.decide;

import io.joinpilot.join.Words;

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

  /** As {@code observe} reports it. */
  public Verdict observed() {
    return new Verdict(request, Outcome.OBSERVED, "would be " + Words.of(outcome) + ": " + reason);
  }
}
