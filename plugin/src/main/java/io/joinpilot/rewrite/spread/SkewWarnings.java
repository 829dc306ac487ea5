package io.joinpilot.rewrite.spread;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.joinpilot.decide.Skew;
import io.joinpilot.estimate.InputEstimate;
import io.joinpilot.estimate.KeyShares;
import io.joinpilot.hive.read.FiguresAtHand;
import io.joinpilot.hive.read.JoinInput;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.steer.Rewrite;
import io.joinpilot.join.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Warns of a shuffle join that one reducer will hold up, and names the remedy. */
final class SkewWarnings implements Rewrite.Advice {
  /** Statistics tell this at no cost, so it is said of a join of any size. */
  private static final double MANY_NULLS = 0.5;

  private final JoinSite join;
  private final List<InputEstimate> estimates;
  private final Set<Integer> refused;
  private final long reducers;
  private final double[] rows;
  private final double allRows;

  /** The inputs that are large enough to be worth a sample, with the remedy for a NULL key. */
  private final Map<Integer, String> suspects = new TreeMap<>();

  private final Map<Integer, String> byStatistics = new TreeMap<>();
  private final Set<Integer> told = new HashSet<>();

  /** While the statement compiles. Reads no file. */
  SkewWarnings(FiguresAtHand figures, Set<Integer> refused) {
    this.join = figures.join;
    this.estimates = figures.inputs;
    this.refused = refused;
    reducers = figures.reducers();
    rows =
        estimates.stream()
            .mapToDouble(input -> input.rows.likely)
            .map(each -> Double.isFinite(each) ? each : 0)
            .toArray();
    allRows = Arrays.stream(rows).sum();
    for (int position = 0; position < rows.length; position++) {
      InputEstimate input = estimates.get(position);
      if (!input.keys().isEmpty() && Skew.couldMatter(reducers, rows[position], allRows)) {
        suspects.put(position, remedy(position));
      }
      double nulls = join.preserves(position) ? input.nullsOnOneKey() : 0;
      if (nulls >= MANY_NULLS) {
        String key =
            Collections.max(
                    input.keys(),
                    Comparator.comparingDouble(
                        each -> each.values.nullShare > 0 ? each.values.nullShare : 0))
                .origin;
        byStatistics.put(
            position,
            (key.isEmpty() ? "a key of " + join.inputs().get(position).alias() : key)
                + " is NULL in "
                + Words.percent(nulls)
                + " of rows, and a shuffle sends them all to one reducer"
                + remedy(position));
      }
    }
  }

  @Override
  public List<String> atHand() {
    List<String> warnings = bySamples(JoinInput::keySharesAtHand);
    byStatistics.forEach(
        (position, warning) -> {
          if (told.add(position)) {
            warnings.add(warning);
          }
        });
    return warnings;
  }

  @Override
  public List<String> later() {
    return bySamples(JoinInput::keyShares);
  }

  private List<String> bySamples(Function<JoinInput, KeyShares> sample) {
    List<String> warnings = new ArrayList<>();
    suspects.forEach(
        (position, remedy) -> {
          JoinInput input = join.inputs().get(position);
          KeyShares shares = sample.apply(input);
          if (Skew.isTooLarge(shares.skew(), reducers, rows[position], allRows)
              && told.add(position)) {
            boolean isNull = shares.nulls >= shares.skew();
            warnings.add(
                Words.percent(shares.skew())
                    + " of the rows of "
                    + input.alias()
                    + " have "
                    + (isNull ? "a NULL key" : "one key")
                    + ", so one reducer gets them all"
                    + (isNull || join.mayBeDivided(position) ? remedy : ""));
          }
        });
    if (suspects.size() == rows.length && told.isEmpty()) {
      byOutput(sample).ifPresent(warnings::add);
    }
    return warnings;
  }

  private Optional<String> byOutput(Function<JoinInput, KeyShares> sample) {
    Map<Long, Double> byKey =
        join.output.byKey(estimates, join.inputs().stream().map(sample).collect(toList()));
    double hottest = byKey.values().stream().reduce(0.0, Math::max);
    double share =
        hottest
            / (byKey.values().stream().mapToDouble(Double::doubleValue).sum()
                + Arrays.stream(rows).max().orElse(0));
    Optional<Integer> divided = suspects.keySet().stream().filter(join::mayBeDivided).findFirst();
    if (!Skew.isTooLarge(share, reducers, 1, 1)) {
      return Optional.empty();
    }
    told.addAll(suspects.keySet());
    return Optional.of(
        "one key is frequent in "
            + join.inputs().stream().map(JoinInput::alias).collect(joining(" and "))
            + ", so one reducer makes "
            + Words.percent(share)
            + " of the result"
            + divided.map(suspects::get).orElse(""));
  }

  private String remedy(int position) {
    if (refused.contains(position) || new SpreadLimits(join).whyNotSpread(position).isPresent()) {
      return "";
    }
    return join.inputs()
        .get(position)
        .table()
        .map(table -> "; SET joinpilot.spread=" + table)
        .orElse("; use a 'then: spread' rule");
  }
}
