package io.joinpilot.hive.steer;

import io.joinpilot.decide.Choice;
import io.joinpilot.decide.Decision;
import io.joinpilot.decide.HashTableLoad;
import io.joinpilot.decide.MapJoinOption;
import io.joinpilot.decide.Verdict;
import io.joinpilot.estimate.Column;
import io.joinpilot.estimate.InputEstimate;
import io.joinpilot.hive.read.FiguresAtHand;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.log.PlanRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A join and its decision, described at once: Hive goes on to take the operator tree apart. */
public final class DecidedJoin {

  private static final double EXACT_IN_A_DOUBLE = 1e15;

  public final JoinSite site;
  public final Decision decision;
  public final List<PlanRecord.Input> inputs = new ArrayList<>();
  public final List<String> keys = new ArrayList<>();

  /** Keys that lose precision on their way to a common type. */
  public final List<String> keyWarnings = new ArrayList<>();

  public final List<Change> changes;

  /** As far as they are known without a look at a file; NaN if not at all. */
  public final double outputRows;

  public DecidedJoin(JoinSite site, Decision decision) {
    this(site, decision, Collections.emptyList());
  }

  public DecidedJoin(JoinSite site, Decision decision, List<Change> changes) {
    this.changes = changes;
    FiguresAtHand figures = new FiguresAtHand(site);
    outputRows = figures.outputRows();
    this.site = site;
    this.decision = decision;
    for (int input = 0; input < figures.inputs.size(); input++) {
      inputs.add(figures.describe(input));
    }
    List<List<Column>> columns =
        figures.inputs.stream().map(InputEstimate::keys).collect(Collectors.toList());
    for (int key = 0; key < columns.stream().mapToInt(List::size).min().orElse(0); key++) {
      List<Column> matched = new ArrayList<>();
      for (List<Column> ofInput : columns) {
        matched.add(ofInput.get(key));
      }
      keys.add(matched.stream().map(DecidedJoin::name).collect(Collectors.joining(" = ")));
      if (site.keyType(key).equals("double")) {
        warnOfRounding(matched);
      }
    }
  }

  /** The map join that was decided on. */
  public MapJoinOption broadcast() {
    return new MapJoinOption(site, decision.choice.streamed);
  }

  /** What JoinPilot would then have hashed where this join's output is made. */
  public HashTableLoad loadIfCarriedOut(long budget) {
    if (!isBroadcast()) {
      return decision.crowdedBy;
    }
    HashTableLoad before = site.inputs().get(decision.choice.streamed).load();
    return before.and(HashTableLoad.ours(broadcast().hashedInputs(), budget));
  }

  /** Whether the join may come out otherwise than Hive would have planned it. */
  public boolean steers() {
    return isBroadcast()
        || decision.is(Choice.Kind.SHUFFLE)
        || !decision.neverHashed.isEmpty()
        || !alterations().isEmpty();
  }

  public List<Change> alterations() {
    return changes.stream().filter(Change::altersPlan).collect(Collectors.toList());
  }

  public Stream<Verdict> verdicts() {
    return Stream.concat(
        decision.verdicts.stream(), changes.stream().flatMap(change -> change.verdicts.stream()));
  }

  public boolean isBroadcast() {
    return decision.is(Choice.Kind.BROADCAST);
  }

  private void warnOfRounding(List<Column> matched) {
    boolean mixed = matched.stream().map(column -> column.originType).distinct().count() > 1;
    boolean text = matched.stream().anyMatch(c -> c.originType.matches("string|(var)?char.*"));
    boolean tooLong =
        text
            || matched.stream()
                .anyMatch(
                    c ->
                        c.originType.matches("bigint|decimal\\((1[6-9]|[23]\\d),.*")
                            && !(Math.max(-c.values.min, c.values.max) < EXACT_IN_A_DOUBLE
                                && c.originType.equals("bigint")));
    if (mixed && tooLong) {
      keyWarnings.add(
          matched.stream()
                  .map(column -> name(column) + " (" + column.originType + ")")
                  .collect(Collectors.joining(" and "))
              + " are compared as DOUBLE. That matters if a value has over 15 digits, as it then matches its neighbours"
              + (text
                  ? ", or if a text is no number, as it then becomes NULL and matches nothing; CAST one side to the other's type in the ON clause"
                  : "; CAST both sides to DECIMAL in the ON clause"));
    }
  }

  private static String name(Column column) {
    return column.origin.isEmpty() ? "(computed)" : column.origin;
  }
}
