package io.joinpilot.rewrite;

import io.joinpilot.decide.Candidate;
import io.joinpilot.decide.Choice;
import io.joinpilot.decide.Request;
import io.joinpilot.decide.Savings;
import io.joinpilot.hive.steer.Change;
import io.joinpilot.hive.steer.Rewrite;
import io.joinpilot.hive.steer.Terms;
import io.joinpilot.rewrite.filter.FilterRewrite;
import io.joinpilot.rewrite.index.IndexRewrite;
import io.joinpilot.rewrite.scanjob.ScanJobRewrite;
import io.joinpilot.rewrite.spread.SpreadRewrite;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Every rewrite, in the order in which they are proposed, applied and logged. */
public final class Rewrites implements Savings {
  public static final List<Rewrite> ALL =
      Collections.unmodifiableList(
          Arrays.asList(
              new SpreadRewrite(), new FilterRewrite(), new ScanJobRewrite(), new IndexRewrite()));

  private final Terms terms;

  public Rewrites(Terms terms) {
    this.terms = terms;
  }

  public Optional<Request> wish() {
    return ALL.stream()
        .map(rewrite -> rewrite.wish(terms))
        .filter(Optional::isPresent)
        .map(Optional::get)
        .findFirst();
  }

  @Override
  public double skewedCost(double wait) {
    return ALL.stream().mapToDouble(rewrite -> rewrite.skewedCost(terms, wait)).min().orElse(wait);
  }

  @Override
  public double ifShuffled() {
    return ALL.stream().mapToDouble(rewrite -> rewrite.savingIfShuffled(terms)).sum();
  }

  @Override
  public double ifHashed(Candidate hashed) {
    return ALL.stream().mapToDouble(rewrite -> rewrite.savingIfHashed(terms, hashed)).sum();
  }

  public List<Change> propose(Choice choice) {
    List<Change> changes = new ArrayList<>();
    ALL.forEach(rewrite -> rewrite.propose(terms, choice).ifPresent(changes::add));
    return changes;
  }
}
