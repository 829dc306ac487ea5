package io.joinpilot.rewrite.spread;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.joinpilot.decide.Choice;
import io.joinpilot.decide.Outcome;
import io.joinpilot.decide.Request;
import io.joinpilot.decide.Verdict;
import io.joinpilot.hive.compat.ConfSwitch;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.read.FinalPlan;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.read.PlannedJoin;
import io.joinpilot.hive.steer.Change;
import io.joinpilot.hive.steer.Rewrite;
import io.joinpilot.hive.steer.Terms;
import io.joinpilot.join.Action;
import io.joinpilot.join.Strategy;
import io.joinpilot.join.Words;
import io.joinpilot.log.PlanRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.jspecify.annotations.Nullable;

/**
 * The salts of one join. If a sample ends after compiling, they get their keys just before the run.
 */
final class SpreadChange extends Change {
  private final String lateSetting = "joinpilot.internal.salts." + UUID.randomUUID() + ".";
  private final List<Salter> salters = new ArrayList<>();
  private final List<List<ExprNodeDesc>> stableColumns = new ArrayList<>();
  private Optional<Spread> spread = Optional.empty();
  private @Nullable SpreadLimits limits;
  private boolean salted;

  /** Of the copies that one task makes. */
  private final long mostBytes;

  private final List<String> sinks = new ArrayList<>();

  SpreadChange(Rewrite rewrite, long mostBytes) {
    super(rewrite);
    this.mostBytes = mostBytes;
  }

  void take(SpreadPlanner planner) {
    spread = planner.spread();
    verdicts.clear();
    verdicts.addAll(planner.verdicts);
  }

  @Override
  public boolean altersPlan() {
    return salted || spread.isPresent();
  }

  @Override
  public void prepare(JoinSite site) {
    SpreadLimits found = new SpreadLimits(site);
    for (int position = 0; awaitsLookUp() && position < site.inputs().size(); position++) {
      found.whyNotSpread(position);
      found.declaredHotKeys(position);
    }
    limits = found;
  }

  @Override
  public void afterRemedies(Operator<?> join, JoinSite site) {
    Spread keys = spread.orElseThrow(IllegalStateException::new);
    salters.clear();
    stableColumns.clear();
    for (int position = 0; position < site.inputs().size(); position++) {
      SaltSource source = new SaltSource(site, position);
      SaltMode mode = source.mode().orElse(SaltMode.KEY_ONLY);
      salters.add(
          new Salter(keys, position, site.inputs().get(position).joinKeys().nullSafe(), mode)
              .awaiting(awaitsLookUp() ? lateSetting + position : ""));
      stableColumns.add(
          mode == SaltMode.BY_VALUES && keys.spreads(position)
              ? source.stableColumns()
              : Collections.emptyList());
    }
    Salting.apply(join, keys, salters, stableColumns, mostBytes);
    Operators.parents(join).forEach(sink -> sinks.add(sink.getOperatorId()));
    salted = true;
  }

  @Override
  public boolean awaitsLookUp() {
    return spread.filter(keys -> !keys.awaited.isEmpty()).isPresent();
  }

  @Override
  public void beforeRun(Terms terms, Choice choice, ConfSwitch settings) {
    Spread planned = spread.orElseThrow(IllegalStateException::new);
    List<Verdict> before = new ArrayList<>(verdicts);
    boolean byAuto = before.get(0).request.source.equals(Request.AUTO);
    List<Request> requests = byAuto ? SpreadRewrite.ofAuto(terms) : terms.asking(Action.SPREAD);
    SpreadPlanner planner = SpreadRewrite.plan(terms, requireNonNull(limits), requests);
    Spread late =
        planner.spread().orElseGet(() -> new Spread(Collections.emptyMap(), 1, 0, Double.NaN));
    int inputs = terms.site.inputs().size();
    // Only what the plan has operators for can be done.
    if (IntStream.range(0, inputs)
        .anyMatch(
            input ->
                (late.spreads(input) && !planned.spreads(input))
                    || (late.copies(input) && !planned.copies(input)))) {
      return;
    }
    List<String> texts =
        IntStream.range(0, inputs)
            .mapToObj(input -> new Salter(late, input, new boolean[0], SaltMode.KEY_ONLY).asText())
            .collect(toList());
    IntStream.range(0, inputs)
        .forEach(input -> settings.set(lateSetting + input, texts.get(input)));
    take(planner);
    if (verdicts.isEmpty()) {
      settle(
          before.get(0).request,
          Outcome.REFUSED,
          "the sample ended after compiling, and showed no need for it");
    }
  }

  @Override
  public List<PlanRecord.Rewrite> findIn(FinalPlan plan, PlannedJoin join, JoinSite site) {
    int keys = spread.map(each -> each.keys).orElse(0);
    return keys > 0 && Salting.isIn(plan, join.operator)
        ? Collections.singletonList(
            PlanRecord.Rewrite.of(
                "spread", null, keys + (keys == 1 ? " key" : " keys") + " spread"))
        : Collections.emptyList();
  }

  @Override
  public Optional<String> whyNotAgain(String failure) {
    return sinks.stream()
        .map(CopyFunction::cutOff)
        .filter(failure::contains)
        .findAny()
        .map(unused -> "its copies of the other side's rows passed the budget in the last attempt");
  }

  @Override
  public Verdict checked(Verdict verdict, PlannedJoin join, List<PlanRecord.Rewrite> found) {
    if (!found.isEmpty()) {
      return verdict;
    }
    return join.strategy == Strategy.SHUFFLE || join.strategy == Strategy.CONDITIONAL
        ? new Verdict(verdict.request, Outcome.REFUSED, "Hive kept its own shuffle for this join")
        : new Verdict(
            verdict.request,
            Outcome.OVERRIDDEN,
            "by hive: this is a " + Words.of(join.strategy).replace('_', ' ') + " join");
  }

  @Override
  public void describe(PlanRecord.Join record) {
    spread.ifPresent(
        keys -> {
          PlanRecord.SpreadKeys described = new PlanRecord.SpreadKeys();
          described.keys = keys.keys;
          described.share = Words.rounded(keys.share);
          record.spread = described;
        });
  }
}
