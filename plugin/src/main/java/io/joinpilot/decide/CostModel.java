package io.joinpilot.decide;

import static io.joinpilot.decide.Prices.rows;

import io.joinpilot.decide.Choice.Kind;
import io.joinpilot.join.Engine;
import io.joinpilot.join.SizedBy;
import io.joinpilot.join.Words;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * {@code joinpilot.auto}: Hive's own plan, unless another is clearly cheaper or Hive's does not
 * fit. A cost is the work of all tasks together, in seconds of one core, so it holds for a cluster
 * of any size.
 */
public final class CostModel {
  /** A probe misses the processor's cache once the hash table outgrows it. */
  private static final double CACHE_BYTES = 32e6;

  private static final double CACHED_PROBE = 40e-9;
  private static final double UNCACHED_PROBE = 200e-9;

  // The share of the cost of Hive's plan that another must stay under.
  private static final double CLEAR_GAIN = 0.8;
  private static final double CLEAR_GAIN_BY_GUESS = 0.6;

  /** Bucket and sort-merge joins skip most of a shuffle's work. */
  private static final double CLEAR_GAIN_OVER_BUCKETS = 0.1;

  private static final double LEAST_GAIN_SECONDS = 0.05;

  /** Starting it, and loading Hive's classes there. */
  private static final double LOCAL_TASKS_JVM = 4;

  private final Engine engine;
  private final Prices price;
  private final Savings savings;

  public CostModel(Engine engine, Savings savings) {
    this.engine = engine;
    this.price = new Prices(engine);
    this.savings = savings;
  }

  /**
   * Empty when the join is best left to Hive. {@code permitted} are the map joins that are legal.
   */
  Optional<Choice> choose(Join join, List<MapJoinOption> permitted, long budget) {
    Optional<Choice> ifEven = choose(join, permitted, budget, 1, 1);
    if (permitted.isEmpty() || !endsInShuffle(join, ifEven.orElse(Choice.HIVES_OWN))) {
      return ifEven;
    }
    double wait = Skew.waitFactor(join);
    return wait == 1 ? ifEven : choose(join, permitted, budget, wait, savings.skewedCost(wait));
  }

  /** Hive's shuffle and ours cost these multiples of an even one. */
  private Optional<Choice> choose(
      Join join, List<MapJoinOption> permitted, long budget, double hivesSkew, double ourSkew) {
    if (permitted.isEmpty()
        || join.inputs().stream().noneMatch(input -> input.rows().isPresent())) {
      return Optional.empty();
    }
    double scans = sum(join, price::slowScan);
    double sorting = sortAndMerge(join) - savings.ifShuffled();
    double uneven = hivesSkew > 1 ? outputWork(join) : 0;
    double shuffle = ourSkew * sorting + (ourSkew - 1) * uneven + scans;
    Optional<MapJoinOption> best = Optional.empty();
    double cheapest = Double.POSITIVE_INFINITY;
    for (MapJoinOption option : permitted) {
      double cost =
          isPromising(join, option, budget)
              ? broadcast(join, option, option.needsBackup(budget)) - option.sum(savings::ifHashed)
              : cheapest;
      if (cost < cheapest) {
        best = Optional.of(option);
        cheapest = cost;
      }
    }
    HivesChoice hives = join.hivesChoice();
    Optional<MapJoinOption> hivesMapJoin =
        hives.streamed < 0
            ? Optional.empty()
            : Optional.of(new MapJoinOption(join, hives.streamed));
    if (hivesMapJoin.filter(option -> !option.isSized()).isPresent()) {
      return Optional.empty();
    }
    boolean hivesFits = hivesMapJoin.map(option -> option.mayFit(budget)).orElse(true);
    double hivesCost =
        hivesMapJoin
            .map(option -> broadcast(join, option, hives.conditional))
            .orElse(hivesSkew * sorting + (hivesSkew - 1) * uneven + scans);
    if (hivesFits && !isClearGain(join, Math.min(cheapest, shuffle), hivesCost)) {
      return Optional.empty();
    }

    if (best.isPresent() && cheapest < shuffle) {
      return Optional.of(
          Choice.broadcast(
              best.get().streamed, Request.AUTO, costs(best.get(), cheapest, shuffle, budget)));
    }
    return hivesMapJoin.map(
        option -> Choice.of(Kind.SHUFFLE, Request.AUTO, costs(option, hivesCost, shuffle, budget)));
  }

  public static boolean endsInShuffle(Join join, Choice choice) {
    return choice.kind == Choice.Kind.SHUFFLE
        || (choice.kind == Choice.Kind.HIVES_OWN
            && join.hivesChoice().streamed < 0
            && join.inputs().stream().noneMatch(Candidate::bucketedOnKey));
  }

  /**
   * The work on the rows that a join has beyond its largest input's, which that input's own tasks
   * are enough for.
   */
  private static double outputWork(Join join) {
    double largest = join.inputs().stream().mapToDouble(Prices::rows).max().orElse(0);
    double rows =
        Skew.couldMatter(join.reducers(), largest, largest)
            ? join.outputRows()
            : join.outputRowsUnsampled();
    return rows > 2 * largest ? Prices.OUTPUT_ROW * (rows - largest) : 0;
  }

  /**
   * With fewer tasks than the shuffle has, the others stand idle while these make the result, and
   * while they hash more rows than they stream.
   */
  private double lostTasks(Join join, MapJoinOption option) {
    Candidate streamed = option.streamedInput();
    double idle = (double) (join.reducers() - streamed.tasks());
    if (idle <= 0) {
      return 0;
    }
    // On MapReduce the local task's scan is priced as such a wait already.
    double building =
        engine == Engine.MR
            ? 0
            : option.sum(
                hashed -> Math.max(0, rows(hashed) - rows(streamed)) * price.build(hashed));
    return idle * (outputWork(join) / (double) streamed.tasks() + building);
  }

  private boolean isPromising(Join join, MapJoinOption option, long budget) {
    return option.likelyFits(budget)
        && !option.whyNotForced(budget).isPresent()
        && !streamsWhatMayBeFew(join, option);
  }

  /**
   * Guessed groups are as many as the rows that make them, and seldom truly near that, so streaming
   * them has no cost that could be trusted. On MapReduce, Hive's conditional stage measures them
   * once they are written, and hashes them if they are few.
   */
  private boolean streamsWhatMayBeFew(Join join, MapJoinOption option) {
    Candidate streamed = option.streamedInput();
    return streamed.isGuessedGroups()
        && (engine == Engine.MR
            ? option.hashedPositions().stream()
                .anyMatch(other -> !join.whyNotStreamed(other).isPresent())
            : option.hashedInputs().stream()
                .anyMatch(
                    hashed -> !hashed.isGuessedGroups() && rows(hashed) > rows(streamed) / 2));
  }

  private boolean isClearGain(Join join, double cost, double hivesCost) {
    if (join.inputs().stream().anyMatch(Candidate::bucketedOnKey)) {
      return cost < CLEAR_GAIN_OVER_BUCKETS * Math.min(hivesCost, sortAndMerge(join));
    }
    boolean guessed = join.inputs().stream().anyMatch(input -> input.sizedBy() == SizedBy.GUESS);
    return cost < (guessed ? CLEAR_GAIN_BY_GUESS : CLEAR_GAIN) * hivesCost
        && hivesCost - cost > LEAST_GAIN_SECONDS;
  }

  /** Tez sorts the same rows once for all the joins that read them. */
  private double sortAndMerge(Join join) {
    return price.reducePhase + sum(join, price::shuffle);
  }

  private static double sum(Join join, ToDoubleFunction<Candidate> cost) {
    double sum = 0;
    for (Candidate input : join.inputs()) {
      sum += cost.applyAsDouble(input);
    }
    return sum;
  }

  /** One with a backup shares no job with the steps before and after it. */
  private double broadcast(Join join, MapJoinOption option, boolean withBackup) {
    Candidate streamed = option.streamedInput();
    double cost = withBackup ? price.job + handOver(streamed) : 0;
    cost += join.startsAJvm(!option.needsAShare()) ? LOCAL_TASKS_JVM : 0;
    cost += join.isVectorized() ? 0 : price.slowScan(streamed);
    cost += lostTasks(join, option) + lostSharedScans(join, streamed);
    for (Candidate hashed : option.hashedInputs()) {
      cost += price.scanAlone(hashed) + handOver(hashed) + lostMerge(join, hashed);
      cost += rows(hashed) * (price.shipRow + (double) streamed.tasks() * price.build(hashed));
      cost +=
          rows(streamed)
              * (HashTableLoad.memory(hashed) > CACHE_BYTES ? UNCACHED_PROBE : CACHED_PROBE);
    }
    return cost;
  }

  /**
   * Hive scans a table once for both sides of a shuffle, but no vertex can wait for a hash table
   * made of its own rows.
   */
  private static double lostSharedScans(Join join, Candidate streamed) {
    return join.hivesChoice().streamed < 0
        ? Prices.OPEN_PARTITION * join.partitionsShared(join.inputs().indexOf(streamed))
        : 0;
  }

  /** Ending the job of an earlier map join, whose rows could have streamed on through this one. */
  private double handOver(Candidate input) {
    return input.load().holdsOurs() ? price.job + rows(input) * price.handOverRow : 0;
  }

  /** Hive would have streamed these rows on from its own map join, within one job. */
  private double lostMerge(Join join, Candidate hashed) {
    HivesChoice hives = join.hivesChoice();
    boolean merged =
        engine == Engine.MR
            && hives.isOutrightMapJoin()
            && join.inputs().get(hives.streamed).equals(hashed)
            && !hashed.load().holdsOurs()
            && hashed.followsHivesMapJoin();
    return merged ? price.ownJob(join, hashed) : 0;
  }

  private static String costs(MapJoinOption option, double broadcast, double shuffle, long budget) {
    return String.format(
        Locale.ROOT,
        "broadcast to %s task(s) costs %.2f s, shuffle %.2f s; %s",
        Words.count(option.streamedInput().tasks()),
        broadcast,
        shuffle,
        option.sizes(budget));
  }
}
