package io.joinpilot.decide;

import io.joinpilot.decide.Choice.Kind;
import io.joinpilot.join.Action;
import io.joinpilot.join.Engine;
import io.joinpilot.join.SizedBy;
import io.joinpilot.join.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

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

  /** The share of its rows that a runtime filter or partition pruning is taken to leave. */
  private static final double LEFT_BY_PRUNING = 0.3;

  /** Salting each row, and reading the copied side row by row. */
  private static final double SPREAD_COST = 1.15;

  // Building a runtime filter, testing a row against it, and the vertex that merges it.
  private static final double FILTER_BUILD_ROW = 150e-9;
  private static final double FILTER_TEST_ROW = 60e-9;
  private static final double FILTER_VERTEX = 0.5;
  private static final double CLEAR_GAIN_BY_FILTER = 2;

  /** YARN starts a master and containers for it. */
  private static final double JOB_ON_CLUSTER = 15;

  /** Starting it, and loading Hive's classes there. */
 private static final double LOCAL_TASKS_JVM = 4;

 private final Engine engine;
  private final Prices price;

  private CostModel(Engine engine) {
    this.engine = engine;
    this.price = new Prices(engine);
  }

  public static CostModel of(Engine engine) {
    return new CostModel(engine);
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
    return wait == 1
        ? ifEven
        : choose(
            join, permitted, budget, wait, spread(join, budget).isPresent() ? SPREAD_COST : wait);
  }

  /** Hive's shuffle and ours cost these multiples of an even one. */
  private Optional<Choice> choose(
      Join join, List<MapJoinOption> permitted, long budget, double hivesSkew, double ourSkew) {
    if (permitted.isEmpty()
        || join.inputs().stream().noneMatch(input -> input.rows().isPresent())) {
      return Optional.empty();
    }
    double scans = sum(join, this::slowScan);
    double sorting = sortAndMerge(join);
    double shuffle = ourSkew * sorting + scans;
    Optional<MapJoinOption> best = Optional.empty();
    double cheapest = Double.POSITIVE_INFINITY;
    for (MapJoinOption option : permitted) {
      double cost =
          isPromising(join, option, budget)
              ? broadcast(join, option, option.needsBackup(budget))
                  - option.sum(hashed -> gainAhead(join, hashed))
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
            .orElse(hivesSkew * sorting + scans);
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

  static boolean endsInShuffle(Join join, Choice choice) {
    return choice.kind == Choice.Kind.SHUFFLE
        || (choice.kind == Choice.Kind.HIVES_OWN
            && join.hivesChoice().streamed < 0
            && join.inputs().stream().noneMatch(Candidate::bucketedOnKey));
  }

  /** For a join that shuffles, if its slowest task would hold up the others. */
  Optional<SpreadPlanner> spread(Join join, long budget) {
    List<Request> requests = new ArrayList<>();
    for (int input : Skew.skewedInputs(join)) {
      requests.add(new Request(Request.AUTO, Action.SPREAD, input, ""));
    }
    return Optional.of(new SpreadPlanner(join, requests, budget))
        .filter(planner -> planner.spread().isPresent());
  }

  /** For a join that shuffles, the runtime filter that saves clearly more than it costs. */
  Optional<RuntimeFilter> filter(Join join) {
    List<RuntimeFilter> filters = new ArrayList<>();
    for (int target = 0; engine == Engine.TEZ && target < join.inputs().size(); target++) {
      Candidate input = join.inputs().get(target);
      // A filter would part a shuffle that several joins share.
      if (shuffleCost(input) > FILTER_VERTEX
          && input.sharers() == 1
          && !input.isPrunedAtRunTime()
          && !join.whyNotFiltered(target).isPresent()) {
        filters.addAll(join.filters(target));
      }
    }
    return filters.stream()
        .filter(filter -> gain(join, filter) > 0)
        .max(Comparator.comparingDouble(filter -> gain(join, filter)));
  }

  private double gain(Join join, RuntimeFilter filter) {
    Candidate target = join.inputs().get(filter.target);
    Candidate source = join.inputs().get(filter.source);
    if (source.sizedBy() == SizedBy.GUESS || source.sharers() > 1) {
      return 0;
    }
    double cost =
        FILTER_VERTEX + FILTER_BUILD_ROW * rows(source) + FILTER_TEST_ROW * target.scannedRows();
    return (1 - filter.passing) * shuffleCost(target) - CLEAR_GAIN_BY_FILTER * cost;
  }

  /**
   * The hashed inputs whose table is better filtered by a job of its own than by the local task.
   */
  public List<Integer> scannedAhead(Join join, MapJoinOption option) {
    return option.hashedPositions().stream()
        .filter(position -> isScannedAhead(join, join.inputs().get(position)))
        .collect(Collectors.toList());
  }

  private boolean isScannedAhead(Join join, Candidate hashed) {
    return hashed.mustBeScannedAhead()
        || (join.isVectorized()
            && hashed.canBeScannedAhead()
            && ownJob(join, hashed) < CLEAR_GAIN_BY_GUESS * scanAlone(hashed));
  }

  private double gainAhead(Join join, Candidate hashed) {
    return isScannedAhead(join, hashed) ? scanAlone(hashed) - ownJob(join, hashed) : 0;
  }

  /** The local task scans alone, while the tasks that would have shared that work stand idle. */
  private double scanAlone(Candidate hashed) {
    return slowScan(hashed) * (double) hashed.tasks();
  }

  private boolean isPromising(Join join, MapJoinOption option, long budget) {
    // On Tez a shuffle of the larger side is little dearer than its hash table, and needs no
    // memory.
    boolean hashesTheLarger =
        engine == Engine.TEZ
            && option.hashedInputs().stream()
                .anyMatch(hashed -> rows(hashed) > 2 * rows(option.streamedInput()));
    // Hive's conditional stage measures those groups once they are written, and hashes them if few.
    boolean preemptsMeasuring =
        engine == Engine.MR
            && option.streamedInput().isGuessedGroups()
            && option.hashedPositions().stream()
                .anyMatch(other -> !join.whyNotStreamed(other).isPresent());
    return option.likelyFits(budget)
        && !option.whyNotForced(budget).isPresent()
        && !hashesTheLarger
        && !preemptsMeasuring;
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
    return price.reducePhase + sum(join, this::shuffleCost);
  }

  private static double sum(Join join, ToDoubleFunction<Candidate> cost) {
    double sum = 0;
    for (Candidate input : join.inputs()) {
      sum += cost.applyAsDouble(input);
    }
    return sum;
  }

  private double shuffleCost(Candidate input) {
    double rows = rows(input) * (input.isPrunedAtRunTime() ? LEFT_BY_PRUNING : 1);
    return rows * (price.shuffleRow + price.shuffleByte * input.rowBytes()) / input.sharers();
  }

  /** One with a backup shares no job with the steps before and after it. */
  private double broadcast(Join join, MapJoinOption option, boolean withBackup) {
    Candidate streamed = option.streamedInput();
    double cost = withBackup ? price.job + handOver(streamed) : 0;
    cost += join.startsAJvm(!option.needsAShare()) ? LOCAL_TASKS_JVM : 0; cost += join.isVectorized() ? 0 : slowScan(streamed);
    for (Candidate hashed : option.hashedInputs()) {
      double build = price.buildRow + price.buildByte * hashed.rowBytes();
      cost += scanAlone(hashed) + handOver(hashed) + lostMerge(join, hashed);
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

  /** Hive would have streamed these rows on from its own map join, within one job. */
  private double lostMerge(Join join, Candidate hashed) {
    HivesChoice hives = join.hivesChoice();
    boolean merged =
        engine == Engine.MR
            && hives.isOutrightMapJoin()
            && join.inputs().get(hives.streamed).equals(hashed)
            && !hashed.load().holdsOurs()
            && hashed.followsHivesMapJoin();
    return merged ? ownJob(join, hashed) : 0;
  }

  /** A job that Hive's plan lacks, and that writes these rows. */
  private double ownJob(Join join, Candidate input) {
    return (join.runsOnCluster() ? JOB_ON_CLUSTER : price.job) + rows(input) * price.handOverRow;
  }

  private double slowScan(Candidate input) {
    if (price.unvectorizedRow == 0) {
      return 0;
    }
    double scanned = input.scannedRows();
    return price.unvectorizedRow * (Double.isFinite(scanned) ? scanned : rows(input));
  }

  /** An input that cannot be sized is never hashed by us, and adds nothing to a shuffle's cost. */
  private static double rows(Candidate input) {
    return (double) input.rows().orElse(0);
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
