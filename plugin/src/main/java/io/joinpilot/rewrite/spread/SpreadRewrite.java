package io.joinpilot.rewrite.spread;

import static java.util.stream.Collectors.toList;

import io.joinpilot.decide.Choice;
import io.joinpilot.decide.Outcome;
import io.joinpilot.decide.Prices;
import io.joinpilot.decide.Request;
import io.joinpilot.decide.Skew;
import io.joinpilot.decide.Verdict;
import io.joinpilot.hive.read.FiguresAtHand;
import io.joinpilot.hive.read.JoinInput;
import io.joinpilot.hive.steer.Change;
import io.joinpilot.hive.steer.Rewrite;
import io.joinpilot.hive.steer.Terms;
import io.joinpilot.join.Action;
import io.joinpilot.join.Engine;
import io.joinpilot.join.Strategy;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** {@code spread}: shares the rows of a shuffle join's NULL and hot keys among its reducers. */
public final class SpreadRewrite implements Rewrite {
  /** Salting each row, and reading the copied side row by row. */
  private static final double SALTED_COST = 1.15;

  /** The salts are as many as are expected to fill the budget. */
  private static final long ROOM_FOR_ERROR = 2;

  private static final long LEAST_LIMIT = 1 << 20;

  @Override
  public double skewedCost(Terms terms, double wait) {
    return plan(terms, new SpreadLimits(terms.site), ofAuto(terms)).spread().isPresent()
        ? SALTED_COST
        : wait;
  }

  @Override
  public Optional<Change> propose(Terms terms, Choice choice) {
    List<Request> asked = terms.asking(Action.SPREAD);
    SpreadChange change = new SpreadChange(this, mostCopied(terms));
    Optional<String> failed = terms.failureOf(this);
    if (choice.kind == Choice.Kind.BROADCAST) {
      asked.forEach(
          request ->
              change.verdicts.add(
                  new Verdict(
                      request, Outcome.OVERRIDDEN, "by " + choice.source + ": nothing shuffles")));
    } else if (failed.isPresent()) {
      (asked.isEmpty() ? ofAuto(terms) : asked)
          .forEach(
              request -> change.verdicts.add(new Verdict(request, Outcome.REFUSED, failed.get())));
    } else if (!asked.isEmpty() || terms.isAutosShuffle(choice)) {
      SpreadPlanner planner =
          plan(terms, new SpreadLimits(terms.site), asked.isEmpty() ? ofAuto(terms) : asked);
      if (!asked.isEmpty() || planner.spread().isPresent()) {
        change.take(planner);
      }
    }
    return change.verdicts.isEmpty() ? Optional.empty() : Optional.of(change);
  }

  /**
   * Copies cannot end halfway, as the other side has its salts already. So they are only cut off
   * where Hive then tries the statement again.
   */
  private static long mostCopied(Terms terms) {
    return terms.site.sites.engine == Engine.TEZ && !terms.site.whyNoGuard().isPresent()
        ? Math.max(LEAST_LIMIT, ROOM_FOR_ERROR * terms.budget)
        : Long.MAX_VALUE;
  }

  static SpreadPlanner plan(Terms terms, SpreadLimits limits, List<Request> requests) {
    return new SpreadPlanner(terms.site, limits, requests, terms.budget, terms.canAwait);
  }

  /** For the inputs that have a key too large for one reducer, or that may turn out to. */
  static List<Request> ofAuto(Terms terms) {
    List<Integer> skewed = Skew.skewedInputs(terms.site);
    List<JoinInput> inputs = terms.site.inputs();
    double all = inputs.stream().mapToDouble(Prices::rows).sum();
    return IntStream.range(0, inputs.size())
        .filter(
            input ->
                skewed.contains(input)
                    || (terms.canAwait
                        && inputs.get(input).awaitsSample()
                        && Skew.couldMatter(
                            terms.site.reducers(), Prices.rows(inputs.get(input)), all)))
        .mapToObj(input -> new Request(Request.AUTO, Action.SPREAD, input, ""))
        .collect(toList());
  }

  @Override
  public Optional<Advice> advise(FiguresAtHand figures, Strategy strategy, Set<Integer> refused) {
    return strategy == Strategy.SHUFFLE
        ? Optional.of(new SkewWarnings(figures, refused))
        : Optional.empty();
  }
}
