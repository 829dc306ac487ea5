package io.joinpilot.rewrite.filter;

import io.joinpilot.decide.Candidate;
import io.joinpilot.decide.Choice;
import io.joinpilot.decide.Prices;
import io.joinpilot.decide.Request;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.steer.Change;
import io.joinpilot.hive.steer.Rewrite;
import io.joinpilot.hive.steer.Terms;
import io.joinpilot.join.Action;
import io.joinpilot.join.Engine;
import io.joinpilot.join.SizedBy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * {@code filter}: one input's scan drops the rows, or on MapReduce the partitions, for which
 * another input has no key.
 */
public final class FilterRewrite implements Rewrite {
  // Seconds for building a runtime filter, testing a row against it, and the vertex that merges it.
  private static final double BUILD_ROW = 150e-9;
  private static final double TEST_ROW = 60e-9;
  private static final double VERTEX = 0.5;
  private static final double CLEAR_GAIN = 2;
  private static final Prices PRICES = new Prices(Engine.TEZ);

  @Override
  public double savingIfShuffled(Terms terms) {
    return terms.site.sites.engine == Engine.TEZ
        ? best(terms, new FilterLimits(terms.site))
            .map(best -> saving(terms.site, best) - cost(terms.site, best))
            .orElse(0.0)
        : 0;
  }

  @Override
  public Optional<Change> propose(Terms terms, Choice choice) {
    Change change =
        terms.site.sites.engine == Engine.TEZ ? ofRows(terms, choice) : ofPartitions(terms, choice);
    return change.verdicts.isEmpty() ? Optional.empty() : Optional.of(change);
  }

  private Change ofPartitions(Terms terms, Choice choice) {
    List<Request> requests = terms.asking(Action.FILTER);
    PartitionChange change = new PartitionChange(this);
    PartitionPlanner planner = new PartitionPlanner(terms.site, choice);
    requests.forEach(request -> change.serve(request, planner, terms.site));
    if (requests.isEmpty() && terms.isOpenToAuto(choice)) {
      IntStream.range(0, terms.site.inputs().size())
          .filter(input -> !planner.whyNot(input).isPresent())
          .mapToObj(planner::best)
          .filter(filter -> planner.gain(filter) > 0)
          .max(Comparator.comparingDouble(planner::gain))
          .ifPresent(
              best ->
                  change.serve(
                      new Request(Request.AUTO, Action.FILTER, best.target, ""),
                      planner,
                      terms.site));
    }
    return change;
  }

  private Change ofRows(Terms terms, Choice choice) {
    List<Request> requests = terms.asking(Action.FILTER);
    FilterChange change = new FilterChange(this);
    FilterLimits limits = new FilterLimits(terms.site);
    requests.forEach(request -> change.serve(request, limits, terms, choice));
    if (requests.isEmpty() && terms.isAutosShuffle(choice)) {
      best(terms, limits)
          .ifPresent(
              best ->
                  change.add(
                      terms.site, best, new Request(Request.AUTO, Action.FILTER, best.target, "")));
    }
    return change;
  }

  /** The one that saves clearly more than it costs. */
  private static Optional<RuntimeFilter> best(Terms terms, FilterLimits limits) {
    JoinSite join = terms.site;
    List<RuntimeFilter> filters = new ArrayList<>();
    for (int target = 0; target < join.inputs().size(); target++) {
      Candidate input = join.inputs().get(target);
      // A filter would split a shuffle that several joins share.
      if (PRICES.shuffle(input) > VERTEX
          && input.sharers() == 1
          && !input.isPrunedAtRunTime()
          && !limits.whyNot(target).isPresent()) {
        filters.addAll(limits.filters(target));
      }
    }
    return filters.stream()
        .filter(filter -> gain(join, filter) > 0)
        .max(Comparator.comparingDouble(filter -> gain(join, filter)))
        .filter(best -> best.fits(join, terms.budget));
  }

  private static double gain(JoinSite join, RuntimeFilter filter) {
    Candidate source = join.inputs().get(filter.source);
    return source.sizedBy() == SizedBy.GUESS || source.sharers() > 1
        ? 0
        : saving(join, filter) - CLEAR_GAIN * cost(join, filter);
  }

  private static double saving(JoinSite join, RuntimeFilter filter) {
    return (1 - filter.passing) * PRICES.shuffle(join.inputs().get(filter.target));
  }

  private static double cost(JoinSite join, RuntimeFilter filter) {
    return VERTEX
        + BUILD_ROW * Prices.rows(join.inputs().get(filter.source))
        + TEST_ROW * join.inputs().get(filter.target).scannedRows();
  }
}
