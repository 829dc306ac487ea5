package io.joinpilot.decide;

import io.joinpilot.decide.Choice.Kind;
import io.joinpilot.join.Engine;
import io.joinpilot.join.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * {@code joinpilot.auto}: the cheaper of a shuffle and the map joins that fit. A cost is the work
 * of all tasks together, in seconds of one core, so it holds for a cluster of any size.
 */
public final class CostModel {
  private static final CostModel TEZ = new CostModel(900e-9, 6e-9, 300e-9, 450e-9, 3e-9, 0.1);
  private static final CostModel MR = new CostModel(4000e-9, 20e-9, 4500e-9, 2500e-9, 10e-9, 1);

  /** A probe misses the processor's cache once the hash table outgrows it. */
  private static final double CACHE_BYTES = 32e6;

  private static final double CACHED_PROBE = 40e-9;
  private static final double UNCACHED_PROBE = 200e-9;

  /** Bucket and sort-merge joins skip most of a shuffle's work, so a broadcast must beat this. */
  private static final double BUCKETED_SHARE = 0.1;

  private final double shuffleRow;
  private final double shuffleByte;
  private final double shipRow;
  private final double buildRow;
  private final double buildByte;
  private final double reducePhase;

  private CostModel(
      double shuffleRow,
      double shuffleByte,
      double shipRow,
      double buildRow,
      double buildByte,
      double reducePhase) {
    this.shuffleRow = shuffleRow;
    this.shuffleByte = shuffleByte;
    this.shipRow = shipRow;
    this.buildRow = buildRow;
    this.buildByte = buildByte;
    this.reducePhase = reducePhase;
  }

  public static CostModel of(Engine engine) {
    return engine == Engine.TEZ ? TEZ : MR;
  }

  /** Empty when the join is best left to Hive. */
  Optional<Choice> choose(Join join, List<MapJoinOption> legal, long budget) {
    if (legal.isEmpty()) {
      return Optional.empty();
    }
    String source =
        join.inputs().stream().anyMatch(Candidate::rowsLearned) ? Request.HISTORY : Request.AUTO;
    boolean bucketed = join.inputs().stream().anyMatch(Candidate::bucketedOnKey);
    double shuffle = shuffle(join);
    Optional<MapJoinOption> best =
        legal.stream().filter(o -> o.fits(budget)).min(Comparator.comparingDouble(this::broadcast));
    if (!best.isPresent()) {
      MapJoinOption nearest =
          legal.stream().min(Comparator.comparingDouble(o -> Load.memory(o.hashedInputs()))).get();
      String reason = "shuffle costs " + seconds(shuffle) + "; " + nearest.sizes(budget);
      return bucketed ? Optional.empty() : Optional.of(Choice.of(Kind.SHUFFLE, source, reason));
    }
    double broadcast = broadcast(best.get());
    String reason =
        "broadcast to "
            + Words.count(best.get().streamedInput().tasks())
            + " task(s) costs "
            + seconds(broadcast)
            + ", shuffle "
            + seconds(shuffle)
            + "; "
            + best.get().sizes(budget);
    if (broadcast < shuffle * (bucketed ? BUCKETED_SHARE : 1)) {
      return Optional.of(Choice.broadcast(best.get().streamed, source, reason));
    }
    return bucketed ? Optional.empty() : Optional.of(Choice.of(Kind.SHUFFLE, source, reason));
  }

  private double shuffle(Join join) {
    double cost = reducePhase;
    for (Candidate input : join.inputs()) {
      cost += rows(input) * (shuffleRow + shuffleByte * rowBytes(input));
    }
    return cost;
  }

  private double broadcast(MapJoinOption option) {
    Candidate streamed = option.streamedInput();
    double cost = 0;
    for (Candidate hashed : option.hashedInputs()) {
      double build = buildRow + buildByte * rowBytes(hashed);
      cost += rows(hashed) * (shipRow + (double) streamed.tasks() * build);
      cost += rows(streamed) * (Load.memory(hashed) > CACHE_BYTES ? UNCACHED_PROBE : CACHED_PROBE);
    }
    return cost;
  }

  /** An input that cannot be counted is costed as if each byte of its files were a row. */
  private static double rows(Candidate input) {
    return (double) input.rows().orElse(input.size().orElse(1_000_000_000));
  }

  private static double rowBytes(Candidate input) {
    return Double.isInfinite(input.rowBytes()) ? 100 : input.rowBytes();
  }

  private static String seconds(double cost) {
    return String.format(Locale.ROOT, "%.2f s", cost);
  }
}
