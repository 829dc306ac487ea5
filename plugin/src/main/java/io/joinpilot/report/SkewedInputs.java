package io.joinpilot.report;

import static java.util.stream.Collectors.toList;

import io.joinpilot.log.PlanRecord;
import java.time.Instant;
import java.util.List;

/** The inputs that had a hot key when they were last shuffled, and were not spread. */
public final class SkewedInputs {
  public static final double SKEWED = 0.2;

  private final Ranking<Input> inputs = new Ranking<>(2_000, input -> input.shuffles);

  public void add(LoggedStatement statement) {
    for (PlanRecord.Join join : statement.plan().joins) {
      for (PlanRecord.Input input : join.inputs) {
        if (input.keySkew == null || !statement.reached(join)) {
          continue;
        }
        String name = Names.of(input);
        if (!isSkewed(input)) {
          inputs.existing(name).ifPresent(known -> known.sawEven(statement, join));
        } else {
          inputs
              .tally(name, () -> new Input(name, input.table != null))
              .saw(statement, join, input, input.keySkew);
        }
      }
    }
  }

  static boolean isSkewed(PlanRecord.Input input) {
    return input.keySkew != null && input.keySkew >= SKEWED;
  }

  static boolean shuffledUnspread(LoggedStatement statement, PlanRecord.Join join) {
    return statement.reached(join)
        && statement.strategy(join).equals("shuffle")
        && join.spread == null;
  }

  /** The most often shuffled first. */
  public List<Input> ranked() {
    return inputs.ranked().stream().filter(input -> input.unmended).collect(toList());
  }

  public boolean forgot() {
    return inputs.forgot();
  }

  /** Copies of a preserved side's rows would be duplicated in the result. */
  private static boolean mayCopyTheOthers(PlanRecord.Join join, int position) {
    return join.type.equals("inner")
        || (join.type.matches("left|semi|anti") && position == 0)
        || (join.type.equals("right") && position == join.inputs.size() - 1);
  }

  /** One table, or one input that comes from several. */
  public static final class Input {
    public final String name;
    public final transient boolean isTable;
    public long shuffles;
    public double share;

    /**
     * Whether a request to spread it has been or would be refused, so that a rule would not help.
     */
    public transient boolean refused;

    private transient Instant last = LoggedStatement.NO_TIME;
    private transient boolean unmended;
    private transient int keys;

    Input(String name, boolean isTable) {
      this.name = name;
      this.isTable = isTable;
    }

    /** A table may be even by one key and skewed by another. */
    private void sawEven(LoggedStatement statement, PlanRecord.Join join) {
      if (!statement.time().isBefore(last) && keys == join.keys.hashCode()) {
        last = statement.time();
        unmended = false;
      }
    }

    private void saw(
        LoggedStatement statement, PlanRecord.Join join, PlanRecord.Input input, double skew) {
      boolean stuck = shuffledUnspread(statement, join);
      shuffles += stuck ? 1 : 0;
      if (!statement.time().isBefore(last)) {
        last = statement.time();
        unmended = stuck;
        share = skew;
        keys = join.keys.hashCode();
        refused =
            !mayCopyTheOthers(join, join.inputs.indexOf(input))
                || join.requests.stream()
                    .anyMatch(r -> r.action.equals("spread") && r.outcome.equals("refused"));
      }
    }
  }
}
