package io.joinpilot.rewrite.spread;

import io.joinpilot.decide.Candidate;
import io.joinpilot.decide.Join;
import io.joinpilot.decide.Outcome;
import io.joinpilot.decide.Request;
import io.joinpilot.decide.Verdict;
import io.joinpilot.estimate.KeyShares;
import io.joinpilot.join.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Chooses the keys to spread in one shuffle join, for the requests that ask for it. */
final class SpreadPlanner {
  /** Salts fall on reducers by chance, so it takes many for each to even them out. */
  private static final int SALTS_PER_REDUCER = 16;

  private static final int MOST_SALTS = 4096;
  private static final int LEAST_SALTS = 4;

  /** For a listed key of which no sample tells how many rows would be copied. */
  private static final int SALTS_UNSEEN = 16;

  // A key is hot from half of a reducer's even share on, within these limits.
  private static final double ALWAYS_HOT = 0.05;
  private static final double NEVER_HOT = 0.005;

  final List<Verdict> verdicts = new ArrayList<>();

  private final Join join;
  private final Limits limits;
  private final boolean canAwait;
  private final Set<Integer> awaited = new TreeSet<>();
  private final long budget;
  private final Map<Integer, Set<Long>> hot = new TreeMap<>();
  private int salts;
  private boolean listed;

  /** What each salt costs in copied rows, for the keys of all inputs together. */
  private double bytesPerSalt;

  /** What the join's plan allows. */
  interface Limits {
    /** Why not even the NULL keys of this input can be spread. */
    default Optional<String> whyNotSpread(int input) {
      return Optional.empty();
    }

    /** Why the other inputs' rows may not be copied to meet the hot keys of this one. */
    default Optional<String> whyNotCopied(int input) {
      return Optional.empty();
    }

    /** The digests of the keys that its table names in SKEWED BY. */
    default Set<Long> declaredHotKeys(int input) {
      return Collections.emptySet();
    }

    /**
     * The digest of a key that a rule lists; empty for NULL, which needs no listing.
     *
     * @throws IllegalArgumentException if it does not fit the key's types
     */
    default OptionalLong digest(int input, List<String> value) {
      return OptionalLong.empty();
    }
  }

  /** {@code canAwait} is whether the keys can still be filled in just before the run. */
  SpreadPlanner(Join join, Limits limits, List<Request> requests, long budget, boolean canAwait) {
    this.join = join;
    this.limits = limits;
    this.canAwait = canAwait;
    this.budget = budget;
    salts = (int) Math.min(MOST_SALTS, SALTS_PER_REDUCER * join.reducers());
    // A key that is hot in two inputs is shared in the one that has more rows of it.
    List<Request> largestFirst = new ArrayList<>(requests);
    if (requests.size() > 1) {
      largestFirst.sort(Comparator.comparingDouble(request -> -hottestRows(request.input)));
    }
    largestFirst.forEach(request -> verdicts.add(serve(request)));
  }

  Optional<Spread> spread() {
    int keys = 0;
    double share = Double.NaN;
    for (int input : hot.keySet()) {
      keys += keys(input);
      share = Double.isNaN(share) || share(input) > share ? share(input) : share;
    }
    Spread spread = new Spread(hot, salts, keys, share);
    spread.awaited.addAll(awaited);
    for (int input : awaited) {
      IntStream.range(0, join.inputs().size())
          .filter(other -> other != input && !limits.whyNotCopied(input).isPresent())
          .forEach(spread.mayHaveToCopy::add);
    }
    return hot.isEmpty() && awaited.isEmpty() ? Optional.empty() : Optional.of(spread);
  }

  /** The share of its input's rows from which on a key is hot. */
  static double hotShare(Join join) {
    return Math.max(NEVER_HOT, Math.min(ALWAYS_HOT, 0.5 / (double) join.reducers()));
  }

  private Verdict serve(Request request) {
    Candidate input = join.inputs().get(request.input);
    Optional<String> obstacle = limits.whyNotSpread(request.input);
    if (obstacle.isPresent()) {
      return new Verdict(request, Outcome.REFUSED, obstacle.get());
    }
    Set<Long> keys = new HashSet<>();
    for (int index = 0; index < request.values.size(); index++) {
      try {
        limits.digest(request.input, request.values.get(index)).ifPresent(keys::add);
      } catch (IllegalArgumentException e) {
        return new Verdict(
            request, Outcome.REFUSED, "value " + (index + 1) + " of 'values' " + e.getMessage());
      }
    }
    listed |= !request.values.isEmpty();
    KeyShares shares = input.keyShares();
    if (request.values.isEmpty()) {
      keys.addAll(limits.declaredHotKeys(request.input));
      shares.frequent.keySet().stream()
          .filter(key -> shares.of(key) >= hotShare(join))
          .forEach(keys::add);
      if (!shares.frequent.isEmpty()) {
        double enough = hotShare(join) * join.outputRows();
        join.outputByKey().entrySet().stream()
            .filter(key -> key.getValue() >= enough)
            .forEach(key -> keys.add(key.getKey()));
      }
      if (canAwait && join.inputs().stream().anyMatch(Candidate::awaitsSample)) {
        awaited.add(request.input);
      }
    }
    String unsampled =
        input.awaitsSample()
            ? " were not sampled within joinpilot.lookup.timeout"
            : " cannot be sampled";
    Optional<String> whyNoKeys = keys.isEmpty() ? Optional.empty() : take(request.input, keys);
    if (hasManyNulls(request.input)) {
      hot.putIfAbsent(request.input, new HashSet<>());
    }
    if (hot.containsKey(request.input)) {
      return new Verdict(
          request,
          Outcome.APPLIED,
          describe(request.input)
              + whyNoKeys
                  .map(why -> "; no other key is, as " + why)
                  .orElse(
                      shares.sampled || !keys.isEmpty()
                          ? ""
                          : "; its other keys" + unsampled + ", so list hot ones under 'values'"));
    }
    String nothingFound =
        shares.sampled
            ? "no key of " + input.alias() + " is hot"
            : "the keys of " + input.alias() + unsampled + "; list them under 'values'";
    return new Verdict(request, Outcome.REFUSED, whyNoKeys.orElse(nothingFound));
  }

  /** Shares these keys of an input, or says why not. */
  private Optional<String> take(int input, Set<Long> keys) {
    if (limits.whyNotCopied(input).isPresent()) {
      return limits.whyNotCopied(input);
    }
    Set<Long> fresh = new HashSet<>(keys);
    hot.values().forEach(fresh::removeAll);
    if (fresh.isEmpty() && !hot.containsKey(input)) {
      return Optional.of("its hot keys are spread in another input, which has more rows of them");
    }
    double bytes = bytesPerSalt;

    boolean blind = false;
    for (int other = 0; other < join.inputs().size(); other++) {
      Candidate copied = join.inputs().get(other);
      if (other != input) {
        double share = fresh.stream().mapToDouble(copied.keyShares()::of).sum();
        bytes += share * (double) copied.rows().orElse(0) * copied.rowBytes();
        blind |= !copied.keyShares().sampled;
      }
    }
    double affordable = bytes == 0 ? MOST_SALTS : (double) budget / bytes;
    if (affordable < LEAST_SALTS) {
      return Optional.of(
          "the other side has "
              + Words.bytes((long) bytes)
              + " of rows for its hot keys, and copies of them do not fit the budget of "
              + Words.bytes(budget));
    }
    // Copies for a key that is truly hot are fewer than the rows that the join makes of them.
    boolean seenHot = join.inputs().get(input).keyShares().frequent.keySet().containsAll(fresh);
    salts = (int) Math.min(Math.min(salts, affordable), blind && !seenHot ? SALTS_UNSEEN : salts);
    bytesPerSalt = bytes;
    hot.computeIfAbsent(input, key -> new HashSet<>()).addAll(fresh);
    return Optional.empty();
  }

  /** Hive keeps rows with NULL keys only for a side whose rows the join preserves. */
  private boolean hasManyNulls(int input) {
    double nulls = join.inputs().get(input).keyShares().nulls;
    return Double.isNaN(nulls) ? join.preserves(input) : nulls >= hotShare(join);
  }

  private int keys(int input) {
    return hotKeys(input).size() + (hasManyNulls(input) ? 1 : 0);
  }

  private double share(int input) {
    KeyShares shares = join.inputs().get(input).keyShares();
    // The share of a key that a user has chosen could tell them of rows that a row filter hides.
    if (!shares.sampled || listed) {
      return hotKeys(input).isEmpty() ? shares.nulls : Double.NaN;
    }
    return hotKeys(input).stream().mapToDouble(shares::of).sum()
        + (Double.isNaN(shares.nulls) ? 0 : shares.nulls);
  }

  private Set<Long> hotKeys(int input) {
    return hot.getOrDefault(input, Collections.emptySet());
  }

  private double hottestRows(int position) {
    Candidate input = join.inputs().get(position);
    return (double) input.rows().orElse(0)
        * input.keyShares().frequent.values().stream().reduce(0.0, Math::max);
  }

  private String describe(int input) {
    int count = hotKeys(input).size();
    List<String> what = new ArrayList<>();
    if (count > 0) {
      what.add(count + (count == 1 ? " hot key" : " hot keys"));
    }
    if (hasManyNulls(input)) {
      what.add("NULL");
    }
    double share = share(input);
    return String.join(" and ", what)
        + (Double.isNaN(share) ? "" : ", " + Words.percent(share) + " of its rows,")
        + " shared among the reducers";
  }
}
