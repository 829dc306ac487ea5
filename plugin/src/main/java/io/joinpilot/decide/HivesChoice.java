package io.joinpilot.decide;

/** The plan that Hive would give a join by itself. */
public final class HivesChoice {
  public static final HivesChoice SHUFFLE = new HivesChoice(-1, false);

  /** The one input that its map join would not hash; -1 for any other strategy. */
  public final int streamed;

  /** Whether that map join would be a branch of a conditional stage. */
  final boolean conditional;

  public HivesChoice(int streamed, boolean conditional) {
    this.streamed = streamed;
    this.conditional = conditional;
  }

  public boolean isOutrightMapJoin() {
    return streamed >= 0 && !conditional;
  }
}
