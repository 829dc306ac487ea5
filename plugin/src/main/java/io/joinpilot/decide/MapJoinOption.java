package io.joinpilot.decide;

import io.joinpilot.join.SizedBy;
import io.joinpilot.join.StatsState;
import io.joinpilot.join.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** One way to make a join a map join: stream one input and hash all the others. */
public final class MapJoinOption {
  /** A guess that is more than this many times the budget is not worth a try. */
  private static final double WORST_GUESS = 10;

  public final int streamed;
  private final Join join;
  private final List<Candidate> hashed = new ArrayList<>();
  private final List<Integer> hashedPositions = new ArrayList<>();

  public MapJoinOption(Join join, int streamed) {
    this.join = join;
    this.streamed = streamed;
    for (int position = 0; position < join.inputs().size(); position++) {
      if (position != streamed) {
        hashed.add(join.inputs().get(position));
        hashedPositions.add(position);
      }
    }
  }

  static List<MapJoinOption> all(Join join) {
    List<MapJoinOption> all = new ArrayList<>();
    for (int streamed = 0; streamed < join.inputs().size(); streamed++) {
      all.add(new MapJoinOption(join, streamed));
    }
    return all;
  }

  Candidate streamedInput() {
    return join.inputs().get(streamed);
  }

  public List<Candidate> hashedInputs() {
    return hashed;
  }

  public List<Integer> hashedPositions() {
    return hashedPositions;
  }

  Optional<String> whyIllegal() {
    Optional<String> why = join.whyNotStreamed(streamed);
    for (Candidate input : hashed) {
      why = why.isPresent() ? why : input.whyNotHashed();
    }
    return why;
  }

  boolean isSized() {
    return hashedInputs().stream().allMatch(input -> input.memory().isPresent());
  }

  boolean likelyFits(long budget) {
    return streamedInput().load().bytes() + memory() <= (double) budget;
  }

  /** Whether it is likely to fit, or might if a guess is too high. */
  boolean mayFit(long budget) {
    double load = streamedInput().load().bytes();
    return load + sum(MapJoinOption::leastMemory) <= (double) budget;
  }

  static double leastMemory(Candidate input) {
    return HashTableLoad.memory(input) / (input.sizedBy() == SizedBy.GUESS ? WORST_GUESS : 1);
  }

  /** Whether the files prove that it fits, even if every estimate and statistic is wrong. */
  boolean isBounded(long budget) {
    return maxMemory() <= (double) budget;
  }

  /** On MapReduce. Without fresh statistics it keeps one even if it has a bound, where it can. */
  public boolean needsBackup(long budget) {
    boolean fresh = hashedInputs().stream().allMatch(input -> input.stats() == StatsState.FRESH);
    return !isBounded(budget)
        || needsAShare()
        || meetsHeapCheck()
        || !(fresh || join.whyNoBackup().isPresent());
  }

  /** Whether it is too large to be hashed in the server without asking for room. */
  public boolean needsAShare() {
    return maxMemory() > join.mostBytesWithoutBackup();
  }

  private boolean meetsHeapCheck() {
    return sum(Candidate::maxRows) > join.rowsAtHeapCheck();
  }

  /** Why we must not force it, although Hive may choose it. */
  Optional<String> whyNotForced(long budget) {
    if (!isSized()) {
      return Optional.of(hashedSizes());
    }
    if (meetsHeapCheck() && join.whyNoBackup().isPresent()) {
      return Optional.of(
          hashedSizes()
              + ", but Hive may stop a hash table of so many rows, and "
              + join.whyNoBackup().get());
    }
    if (isBounded(budget)
        && needsAShare()
        && join.hashesInServer()
        && join.whyNoBackup().isPresent()) {
      return Optional.of(
          hashedSizes()
              + ", but the server may have no room for it, and "
              + join.whyNoBackup().get());
    }
    boolean safe = streamedInput().load().maxBytes() + maxMemory() <= (double) budget;
    return safe
        ? Optional.empty()
        : join.whyNoGuard()
            .map(
                why ->
                    hashedSizes()
                        + ", but may be larger, and cannot be cut off at the budget: "
                        + why);
  }

  /** The sizes, beside the budget. */
  String sizes(long budget) {
    double load = streamedInput().load().bytes();
    String beside =
        load == 0 ? "" : ", beside " + Words.bytes((long) load) + " already hashed for these rows";
    String verdict =
        likelyFits(budget)
            ? ", within the budget"
            : mayFit(budget) ? ", so it may fit the budget" : Request.OVER_BUDGET;
    return hashedSizes()
        + beside
        + verdict
        + " of "
        + Words.bytes(budget)
        + (mayFit(budget) ? "" : blame());
  }

  private String blame() {
    return hashedInputs().stream()
        .max(Comparator.comparingDouble(HashTableLoad::memory))
        .flatMap(Candidate::widestColumn)
        .map(column -> "; most of each row is " + column)
        .orElse("");
  }

  private double memory() {
    return sum(HashTableLoad::memory);
  }

  private double maxMemory() {
    return sum(Candidate::maxMemory);
  }

  /** Over the hashed inputs. */
  double sum(ToDoubleFunction<Candidate> figure) {
    double sum = 0;
    for (Candidate input : hashed) {
      sum += figure.applyAsDouble(input);
    }
    return sum;
  }

  private String hashedSizes() {
    return hashedInputs().stream().map(MapJoinOption::size).collect(Collectors.joining(" and "));
  }

  private static String size(Candidate input) {
    if (!input.memory().isPresent()) {
      return input.alias() + " is of unknown size";
    }
    return input.alias()
        + (input.sizedBy() == SizedBy.GUESS ? " is guessed to be " : " is about ")
        + Words.bytes(input.memory().getAsLong())
        + " hashed"
        + (input.size().isPresent()
            ? " (" + Words.bytes(input.size().getAsLong()) + " on disk)"
            : "");
  }
}
