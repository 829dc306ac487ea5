package io.joinpilot.hive.faults;

import static java.util.stream.Collectors.toList;

import io.joinpilot.join.Engine;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.hive.ql.exec.JoinOperator;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/** Applies the table of known faults on one engine. */
public final class Remedies {
  private final List<Remedy> remedies;

  public Remedies(Engine engine) {
    remedies =
        Arrays.stream(KnownFault.values())
            .filter(fault -> fault.engines.contains(engine))
            .map(fault -> fault.remedy)
            .collect(toList());
  }

  /** Why the rows would depend on the strategy, so that not even a shuffle may be forced. */
  public Optional<String> whyLeftToHive(JoinShape join) {
    return first(remedy -> remedy.whyLeftToHive(join));
  }

  public Optional<String> whyNoMapJoin(JoinShape join) {
    return first(remedy -> remedy.whyNoMapJoin(join));
  }

  public Optional<String> whyNotHashed(InputShape input) {
    return first(remedy -> remedy.whyNotHashed(input));
  }

  /** For a join that we steer, before Hive converts it. */
  public void prepare(JoinOperator join) throws SemanticException {
    for (Remedy remedy : remedies) {
      remedy.prepare(join);
    }
  }

  /**
   * Once the joins are converted. It takes in the joins that were left to Hive, as ours change what
   * shares their vertex or stage.
   */
  public void mend(SteeredPlan plan) throws SemanticException {
    for (Remedy remedy : remedies) {
      remedy.mend(plan);
    }
  }

  /** After analysis. */
  public void finish(SteeredPlan plan) {
    remedies.forEach(remedy -> remedy.finish(plan));
  }

  private Optional<String> first(Function<Remedy, Optional<String>> question) {
    return remedies.stream()
        .map(question)
        .filter(Optional::isPresent)
        .map(Optional::get)
        .findFirst();
  }
}
