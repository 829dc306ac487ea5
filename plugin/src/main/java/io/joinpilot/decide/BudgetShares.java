package io.joinpilot.decide;

import static java.util.stream.Collectors.toList;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Divides the budget among the hash tables of one vertex or stage, which are checked one by one.
 */
public final class BudgetShares {
  private BudgetShares() {}

  /**
   * A limit for each join's tables. Each gets what it is likely to need, and what is left goes
   * evenly to those that may need more or, if none may, to all.
   */
  public static List<Double> of(List<HashTableLoad> joins, long budget) {
    double likely = joins.stream().mapToDouble(HashTableLoad::bytes).sum();
    // If guesses have overbooked it, they give way first.
    double guessed =
        joins.stream()
            .filter(join -> Double.isInfinite(join.maxBytes()))
            .mapToDouble(HashTableLoad::bytes)
            .sum();
    double ofBounded = Math.min(1, (double) budget / (likely - guessed));
    double ofGuesses =
        guessed == 0 ? 1 : Math.min(1, Math.max(0, (double) budget - likely + guessed) / guessed);
    double spare = Math.max(0, (double) budget - likely);
    List<Integer> leastRoomFirst = IntStream.range(0, joins.size()).boxed().collect(toList());
    leastRoomFirst.sort(Comparator.comparingDouble(index -> room(joins.get(index))));
    Double[] limits = new Double[joins.size()];
    int waiting = joins.size();
    for (int index : leastRoomFirst) {
      double extra = Math.min(room(joins.get(index)), spare / waiting--);
      spare -= extra;
      double scale = Double.isInfinite(joins.get(index).maxBytes()) ? ofGuesses : ofBounded;
      limits[index] = scale * joins.get(index).bytes() + extra;
    }
    double unneeded = spare / joins.size();
    return Arrays.stream(limits).map(limit -> limit + unneeded).collect(toList());
  }

  private static double room(HashTableLoad join) {
    return join.maxBytes() - join.bytes();
  }

  /** A join of several hashed inputs has one limit for all of them. */
  public static double ofEachInput(List<? extends Candidate> hashed, double ofJoin) {
    double even = ofJoin / Math.max(1, hashed.size());
    double others =
        hashed.stream()
            .mapToDouble(input -> Math.min(even, input.maxMemory()))
            .sorted()
            .limit(Math.max(0, hashed.size() - 1))
            .sum();
    return ofJoin - others;
  }
}
