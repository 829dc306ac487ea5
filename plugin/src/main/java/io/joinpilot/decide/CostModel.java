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
  /** A probe misses the processor's cache once the hash table outgrows it. */
  private static final double CACHE_BYTES = 32e6;

  private static final double CACHED_PROBE = 40e-9;
  private static final double UNCACHED_PROBE = 200e-9;

  /** Bucket and sort-merge joins skip most of a shuffle's work, so a broadcast must beat this. */
  private static final double BUCKETED_SHARE = 0.1;

  private final Prices price;

  private CostModel(Prices price) {
    this.price = price;
  }

  public static CostModel of(Engine engine) {
    return new CostModel(new Prices(engine));
  }

  /** Empty when the join is best left to Hive. */
  Optional<Choice> choose(Join join, List<MapJoinOption> legal, long budget) {
    if (legal.isEmpty()) {
      return Optional.empty();
    }
    String source =
        join.inputs().stream().anyMatch(Candidate::rowsLearned) ? Request.HISTORY : Request.AUTO;
    boolean bucketed = join.inputs().stream().anyMatch(Candidate::bucketedOnKey);
    double shuffle = sortAndMerge(join) + join.inputs().stream().mapToDouble(this::slowScan).sum();
    Optional<MapJoinOption> best =
        legal.stream()
            .filter(o -> o.fits(budget))
            .min(Comparator.comparingDouble(o -> broadcast(join, o, budget)));
    if (!best.isPresent()) {
      MapJoinOption nearest =
          legal.stream()
              .min(Comparator.comparingDouble(o -> HashTableLoad.memory(o.hashedInputs())))
              .get();
      String reason = "shuffle costs " + seconds(shuffle) + "; " + nearest.sizes(budget);
      return bucketed ? Optional.empty() : Optional.of(Choice.of(Kind.SHUFFLE, source, reason));
    }
    double broadcast = broadcast(join, best.get(), budget);
    String reason =
        "broadcast to "
            + Words.count(best.get().streamedInput().tasks())
            + " task(s) costs "
            + seconds(broadcast)
            + ", shuffle "
            + seconds(shuffle)
            + "; "
            + best.get().sizes(budget);
    if (broadcast < (bucketed ? BUCKETED_SHARE * sortAndMerge(join) : shuffle)) {
      return Optional.of(Choice.broadcast(best.get().streamed, source, reason));
    }
    return bucketed ? Optional.empty() : Optional.of(Choice.of(Kind.SHUFFLE, source, reason));
  }

  private double sortAndMerge(Join join) {
    double cost = price.reducePhase;
    for (Candidate input : join.inputs()) {
      cost += rows(input) * (price.shuffleRow + price.shuffleByte * rowBytes(input));
    }
    return cost;
  }

  private double broadcast(Join join, MapJoinOption option, long budget) {
    Candidate streamed = option.streamedInput();
    // One of doubtful size has a backup, and so shares no job with the steps before and after it.
    double cost = option.surelyFits(budget) ? 0 : price.job + handOver(streamed);
    cost += join.isVectorized() ? 0 : slowScan(streamed);
    for (Candidate hashed : option.hashedInputs()) {
      double build = price.buildRow + price.buildByte * rowBytes(hashed);
      // The local task scans alone, while the tasks that would have shared that work stand idle.
      cost += slowScan(hashed) * (double) hashed.tasks() + handOver(hashed);
      cost += rows(hashed) * (price.shipRow + (double) streamed.tasks() * build);
      cost +=
          rows(streamed)
              * (HashTableLoad.memory(hashed) > CACHE_BYTES ? UNCACHED_PROBE : CACHED_PROBE);
    }
    return cost;
  }

  /** Ending the job of an earlier map join, whose rows could have streamed on through this one. */
  private double handOver(Candidate input) {
    return input.load().holdsOurs() ? price.job + rows(input) * price.handOverRow : 0;
  }

  private double slowScan(Candidate input) {
    double scanned = input.scannedRows();
    return price.unvectorizedRow * (Double.isFinite(scanned) ? scanned : rows(input));
  }

  /** An input that cannot be counted is costed as if each byte of its files were a row. */
  private static double rows(Candidate input) {
    double rows = input.likelyRows();
    return Double.isFinite(rows) ? rows : (double) input.size().orElse(1_000_000_000);
  }

  private static double rowBytes(Candidate input) {
    return Double.isInfinite(input.rowBytes()) ? 100 : input.rowBytes();
  }

  private static String seconds(double cost) {
    return String.format(Locale.ROOT, "%.2f s", cost);
  }
}
