package io.joinpilot.hive.faults;

import io.joinpilot.join.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.hive.ql.exec.JoinOperator;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/** Applies the table of known faults on one engine. */
public final class Remedies {
  private final List<Remedy> remedies = new ArrayList<>();

  public Remedies(Engine engine) {
    for (KnownFault fault : KnownFault.values()) {
      if (fault.engines.contains(engine)) {
        remedies.add(fault.remedy);
      }
    }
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

  public Optional<String> whyNotStreamed(StreamShape stream) {
    return first(remedy -> remedy.whyNotStreamed(stream));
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
    for (Remedy remedy : remedies) {
      Optional<String> why = question.apply(remedy);
      if (why.isPresent()) {
        return why;
      }
    }
    return Optional.empty();
  }
}
