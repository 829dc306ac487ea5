package io.joinpilot.decide;

/** What to do with a join, who said so and why. */
public final class Choice {
  /** The ways in which a join can be decided. */
  public enum Kind {
    HIVES_OWN,
    BROADCAST,
    SHUFFLE,
    REJECT
  }

  public static final Choice HIVES_OWN = of(Kind.HIVES_OWN, Request.HIVE, "");

  public final Kind kind;

  /** The one input that a broadcast does not hash; -1 for the other kinds. */
  public final int streamed;

  public final String source;
  public final String reason;

  private Choice(Kind kind, int streamed, String source, String reason) {
    this.kind = kind;
    this.streamed = streamed;
    this.source = source;
    this.reason = reason;
  }

  static Choice of(Kind kind, String source, String reason) {
    return new Choice(kind, -1, source, reason);
  }

  static Choice broadcast(int streamed, String source, String reason) {
    return new Choice(Kind.BROADCAST, streamed, source, reason);
  }
}
