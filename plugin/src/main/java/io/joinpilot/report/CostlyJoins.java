package io.joinpilot.report;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.joinpilot.join.Action;
import io.joinpilot.join.Costly;
import io.joinpilot.join.Words;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The joins that, when they last ran, were a large nested loop or multiplied their rows. */
public final class CostlyJoins {
  private final Ranking<Row> joins = new Ranking<>(2_000, row -> row.runs);

  public void add(LoggedStatement statement) {
    for (PlanRecord.Join join : statement.plan().joins) {
      String key = Names.clip(statement.plan().fingerprint + " " + join.signature);
      // A count over an estimate would blame the join for stale statistics.
      Optional<RunRecord.Join> counted =
          statement
              .ran(join)
              .filter(
                  ran ->
                      ran.outputRows != null
                          && !ran.inputs.isEmpty()
                          && ran.inputs.stream()
                              .allMatch(input -> input.rows != null && !input.partial));
      Long output = counted.isPresent() ? counted.get().outputRows : join.outputRows;
      long[] rows =
          counted
              .map(ran -> ran.inputs.stream().<@Nullable Long>map(input -> input.rows))
              .orElseGet(() -> join.inputs.stream().map(input -> input.rows))
              .mapToLong(count -> count == null ? 0 : count)
              .toArray();
      double fanOut =
          output == null
              ? 0
              : (double) output / (double) Math.max(1, Arrays.stream(rows).max().orElse(0));
      boolean loops =
          join.pairs != null
              && Costly.isNestedLoop(
                  join.pairs.doubleValue(), (double) Arrays.stream(rows).sum(), Costly.MANY_PAIRS);
      boolean multiplies = output != null && Costly.multipliesRows(output.doubleValue(), fanOut);
      if (statement.reached(join)) {
        if (loops || multiplies) {
          joins.tally(key, () -> new Row(statement.plan(), join)).runs++;
        }
        joins
            .existing(key)
            .ifPresent(
                row -> row.saw(statement.time(), join, loops, multiplies ? output : null, fanOut));
      }
    }
  }

  /** The most often run first. */
  public List<Row> nestedLoops() {
    return joins.ranked().stream().filter(row -> row.pairs != null).collect(toList());
  }

  List<Row> multiplying() {
    return joins.ranked().stream().filter(row -> row.outputRows != null).collect(toList());
  }

  boolean forgot() {
    return joins.forgot();
  }

  /** One join of one fingerprint. */
  public static final class Row {
    public final String fingerprint;
    public final String inputs;
    public final String condition;
    final String keys;
    public long runs;
    public @Nullable Long pairs;
    @Nullable Long outputRows;
    long fanOut;

    /**
     * The table that a rule could have indexed; absent if there is none, or if that would be
     * refused.
     */
    public transient @Nullable String indexable;

    private transient Instant last = LoggedStatement.NO_TIME;

    Row(PlanRecord plan, PlanRecord.Join join) {
      fingerprint = Names.clip(plan.fingerprint);
      inputs = Names.clip(join.inputs.stream().map(Names::of).collect(joining(" + ")));
      condition = Names.clip(String.valueOf(join.condition));
      keys = Names.clip(String.join(" and ", join.keys));
    }

    private void saw(
        Instant time, PlanRecord.Join join, boolean loops, @Nullable Long output, double times) {
      if (!time.isBefore(last)) {
        last = time;
        String index = Words.of(Action.INDEX);
        pairs =
            loops && join.rewrites().stream().noneMatch(rewrite -> rewrite.name.equals(index))
                ? join.pairs
                : null;
        outputRows = output;
        fanOut = Math.round(times);
        boolean possible =
            condition.matches("range|or")
                && !join.type.equals("full")
                && join.requests.stream().noneMatch(request -> request.action.equals(index));
        indexable =
            IntStream.range(0, join.inputs.size())
                .filter(
                    side ->
                        possible
                            && (join.type.equals("inner")
                                || (side == 0) == join.type.equals("right")))
                .mapToObj(join.inputs::get)
                .filter(input -> input.table != null)
                .min(
                    Comparator.comparingLong(
                        input -> input.rows == null ? Long.MAX_VALUE : input.rows))
                .map(Names::of)
                .orElse(null);
      }
    }
  }
}
