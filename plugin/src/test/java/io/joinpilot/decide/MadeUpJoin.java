package io.joinpilot.decide;

import io.joinpilot.estimate.KeyShares;
import io.joinpilot.join.JoinType;
import io.joinpilot.join.SizedBy;
import io.joinpilot.join.StatsState;
import io.joinpilot.join.TableFacts;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** A join of made-up statistics. */
public record MadeUpJoin(
    JoinType type,
    List<? extends Candidate> inputs,
    HivesChoice hivesChoice,
    Optional<String> whyNoGuard,
    long reducers)
    implements Join {
  MadeUpJoin(JoinType type, List<? extends Candidate> inputs) {
    this(type, inputs, HivesChoice.SHUFFLE, Optional.empty(), 1);
  }

  MadeUpJoin thatHiveStreams(int input) {
    return new MadeUpJoin(type, inputs, new HivesChoice(input, false), whyNoGuard, reducers);
  }

  MadeUpJoin withoutGuard() {
    return new MadeUpJoin(type, inputs, hivesChoice, Optional.of("no retries"), reducers);
  }

  MadeUpJoin shuffledTo(long tasks) {
    return new MadeUpJoin(type, inputs, hivesChoice, whyNoGuard, tasks);
  }

  public static MadeUpJoin inner(Input... inputs) {
    return new MadeUpJoin(JoinType.INNER, List.of(inputs));
  }

  @Override
  public Optional<String> whyNotStreamed(int input) {
    boolean legal = type == JoinType.INNER || (type == JoinType.LEFT && input == 0);
    return legal ? Optional.empty() : Optional.of("preserved");
  }

  /** A hash table takes 50 bytes a row; a negative count is unknown. */
  public record Input(
      String alias,
      long count,
      long tasks,
      HashTableLoad load,
      boolean bucketedOnKey,
      double scannedRows,
      SizedBy sizedBy,
      int sharers,
      KeyShares keyShares)
      implements Candidate {
    Input(
        String alias,
        long count,
        long tasks,
        HashTableLoad load,
        boolean bucketedOnKey,
        double scannedRows) {
      this(
          alias,
          count,
          tasks,
          load,
          bucketedOnKey,
          scannedRows,
          SizedBy.STATISTICS,
          1,
          KeyShares.UNKNOWN);
    }

    /** Only statistics give a bound here. */
    Input by(SizedBy source) {
      return new Input(
          alias, count, tasks, load, bucketedOnKey, scannedRows, source, sharers, keyShares);
    }

    Input sharedBy(int joins) {
      return new Input(
          alias, count, tasks, load, bucketedOnKey, scannedRows, sizedBy, joins, keyShares);
    }

    public Input sampled(KeyShares shares) {
      return new Input(
          alias, count, tasks, load, bucketedOnKey, scannedRows, sizedBy, sharers, shares);
    }

    Input(String alias, long count, long tasks, HashTableLoad load, boolean bucketedOnKey) {
      this(alias, count, tasks, load, bucketedOnKey, count < 0 ? Double.POSITIVE_INFINITY : count);
    }

    public Input(String alias, long count) {
      this(alias, count, 1, HashTableLoad.NONE, false);
    }

    @Override
    public OptionalLong rows() {
      return count < 0 ? OptionalLong.empty() : OptionalLong.of(count);
    }

    @Override
    public OptionalLong memory() {
      return count < 0 ? OptionalLong.empty() : OptionalLong.of(50 * count);
    }

    @Override
    public OptionalLong size() {
      return rows();
    }

    @Override
    public double maxRows() {
      return Double.POSITIVE_INFINITY;
    }

    @Override
    public double maxMemory() {
      return sizedBy == SizedBy.STATISTICS ? HashTableLoad.memory(this) : Double.POSITIVE_INFINITY;
    }

    @Override
    public double rowBytes() {
      return 20;
    }

    @Override
    public Optional<String> whyNotHashed() {
      return Optional.empty();
    }

    @Override
    public Optional<String> table() {
      return Optional.empty();
    }

    @Override
    public List<TableFacts> reads() {
      return List.of();
    }

    @Override
    public StatsState stats() {
      return StatsState.FRESH;
    }

    @Override
    public OptionalDouble keyNulls() {
      return OptionalDouble.empty();
    }
  }
}
