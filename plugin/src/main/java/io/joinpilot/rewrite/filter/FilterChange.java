package io.joinpilot.rewrite.filter;

import static java.util.stream.Collectors.toList;

import io.joinpilot.decide.Choice;
import io.joinpilot.decide.Outcome;
import io.joinpilot.decide.Request;
import io.joinpilot.decide.Verdict;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.read.FinalPlan;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.read.PlanGraph;
import io.joinpilot.hive.read.PlannedJoin;
import io.joinpilot.hive.steer.Change;
import io.joinpilot.hive.steer.Rewrite;
import io.joinpilot.hive.steer.Terms;
import io.joinpilot.join.Words;
import io.joinpilot.log.PlanRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.parse.ParseContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.FilterDesc;

/** The runtime filters of one join on Tez. */
final class FilterChange extends Change {
  private final List<RuntimeFilter> filters = new ArrayList<>();
  private final Map<RuntimeFilter, Optional<FilterTarget>> targets = new HashMap<>();

  /** The name in the plan of each filter that was added, by the input that it filters. */
  private final Map<Integer, String> names = new TreeMap<>();

  private final Set<Integer> inPlan = new TreeSet<>();

  FilterChange(Rewrite rewrite) {
    super(rewrite);
  }

  void serve(Request request, FilterLimits limits, Terms terms, Choice choice) {
    Optional<String> obstacle = limits.whyNot(request.input);
    if (obstacle.isPresent()) {
      settle(request, Outcome.REFUSED, obstacle.get());
      return;
    }
    List<RuntimeFilter> small =
        limits.filters(request.input).stream()
            .filter(filter -> filter.fits(terms.site, terms.budget))
            .collect(toList());
    Optional<RuntimeFilter> best =
        small.stream()
            // The input that streams cannot start before the others are hashed.
            .filter(filter -> filter.source != choice.streamed)
            .filter(filter -> filters.stream().noneMatch(other -> other.target == filter.source))
            .min(Comparator.comparingDouble(filter -> filter.passing));
    if (best.isPresent()) {
      add(terms.site, best.get(), request);
    } else {
      settle(
          request,
          Outcome.REFUSED,
          small.isEmpty()
              ? "the other input may have too many keys for a filter within a quarter of the budget"
              : "the other input waits for this one, so its keys come too late");
    }
  }

  void add(JoinSite join, RuntimeFilter filter, Request request) {
    if (filters.stream().noneMatch(other -> other.target == filter.target)) {
      filters.add(filter);
    }
    settle(
        request,
        Outcome.APPLIED,
        "by the keys of "
            + join.inputs().get(filter.source).alias()
            + (Double.isNaN(filter.passing)
                ? ""
                : ", which leaves about " + Words.percent(filter.passing) + " of its rows"));
  }

  @Override
  public boolean altersPlan() {
    return !filters.isEmpty();
  }

  @Override
  public void prepare(JoinSite site) {
    names.clear();
    filters.forEach(
        filter -> targets.put(filter, new FilterLimits(site).target(filter.target, filter.key)));
  }

  @Override
  public void beforeRemedies(Operator<?> join, JoinSite site, ParseContext parse)
      throws SemanticException {
    for (RuntimeFilter filter : filters) {
      new RuntimeFilters(parse)
          .add(join, site, targets.getOrDefault(filter, Optional.empty()), filter)
          .ifPresent(name -> names.put(filter.target, name));
    }
  }

  @Override
  public List<PlanRecord.Rewrite> findIn(FinalPlan plan, PlannedJoin join, JoinSite site) {
    inPlan.clear();
    names.forEach(
        (input, name) -> {
          if (isApplied(plan, plan.inputs(join.operator).get(input), name)) {
            inPlan.add(input);
          }
        });
    return inPlan.stream()
        .map(input -> PlanRecord.Rewrite.of("filter", site.inputs().get(input).alias(), "filtered"))
        .collect(toList());
  }

  private static boolean isApplied(PlanGraph graph, List<Operator<?>> feeders, String name) {
    return Operators.descs(Operators.reach(feeders, graph::upstream), FilterDesc.class)
        .map(filter -> Collections.singletonList(filter.getPredicate()))
        .anyMatch(predicate -> Operators.runtimeValues(predicate).contains(name));
  }

  @Override
  public Verdict checked(Verdict verdict, PlannedJoin join, List<PlanRecord.Rewrite> found) {
    return inPlan.contains(verdict.request.input)
        ? verdict
        : new Verdict(
            verdict.request,
            Outcome.REFUSED,
            "in Hive's plan, the other input's keys do not come in time");
  }

  @Override
  public void describe(PlanRecord.Join record) {
    inPlan.forEach(input -> record.inputs.get(input).filtered = true);
  }
}
