package io.joinpilot.lifecycle;

import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.expr.Doubts;
import io.joinpilot.hive.expr.Keeper;
import io.joinpilot.hive.expr.Ways;
import io.joinpilot.hive.read.PlanGraph;
import io.joinpilot.hive.steer.DecidedJoin;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a steered statement's expressions as they are in Hive's own plan. Nothing short of
 * compiling tells which tasks Hive vectorizes. So before the first join is steered, a statement
 * with a doubtful call is compiled without us, and then as we would steer it.
 */
final class Rehearsal {
  private final Compilation compilation;
  private final HiveConf conf;
  private final Set<Object> graphsSeen = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Those of the plan that was found to keep every call, by the join's signature. */
  private final Map<String, DecidedJoin> rehearsed = new HashMap<>();

  private boolean held;
  private @Nullable Ways hives;
  private Optional<String> obstacle = Optional.empty();

  Rehearsal(Compilation compilation) {
    this.compilation = compilation;
    this.conf = compilation.statement.conf;
  }

  /** For the steered compilation within another's rehearsal. */
  void follow(Rehearsal outer) {
    held = true;
    hives = outer.hives;
  }

  /**
   * Before a join is steered. {@code earlier} were decided before it. Returns whether this call has
   * found that every join must be left to Hive.
   */
  boolean forbids(PlanGraph graph, Collection<DecidedJoin> earlier) {
    if (held || !graphsSeen.add(graph) || !conf.getBoolean(HiveKeys.VECTORIZED, true)) {
      return false;
    }
    Doubts doubts = new Doubts(conf);
    held = graph.operators().stream().anyMatch(doubts::anyIn);
    if (held) {
      // This stands if we meet a fault on the way.
      obstacle = Optional.of("left to Hive, as its expressions could not be checked");
      obstacle = hold(graph, earlier).map(why -> "left to Hive, as " + why);
    }
    return obstacle.isPresent();
  }

  private Optional<String> hold(PlanGraph graph, Collection<DecidedJoin> earlier) {
    try {
      Ways own =
          Preview.again(
              compilation,
              graph,
              Compilation.Purpose.PREVIEW_WITHOUT_US,
              (trial, roots) -> new Ways(roots, Collections.emptySet(), trial.statement.conf));
      hives = own;
      if (own.areAllRowByRow()) {
        return Optional.empty();
      }
      Optional<String> difference =
          own.difference(
              Preview.again(compilation, graph, Compilation.Purpose.REHEARSAL, this::steeredWays));
      boolean tooLate =
          earlier.stream().anyMatch(join -> !join.steers() && replayed(join).steers());
      return difference.isPresent() || !tooLate
          ? difference
          : Optional.of("the sizes of its inputs changed while the statement was compiled");
    } catch (SemanticException failure) {
      // The statement may be one that Hive fails to compile too, or compiles only at a second try.
      return Optional.of("it could not be compiled again to see which expressions Hive vectorizes");
    }
  }

  private Ways steeredWays(Compilation trial, List<Task<?>> roots) throws SemanticException {
    if (trial.faults.first().isPresent()) {
      throw new IllegalStateException("in a rehearsal: " + trial.faults.first().get());
    }
    if (trial.faults.hivesFailure().isPresent()) {
      throw new SemanticException(trial.faults.hivesFailure().get());
    }
    Set<String> steered = new HashSet<>();
    for (FinalJoin join : trial.finalJoins().map(all -> all.joins).orElseGet(ArrayList::new)) {
      rehearsed.put(join.decided.site.signatureWithLiterals(), join.decided);
      if (join.decided.steers()) {
        steered.add(join.planned.stage);
      }
    }
    return new Ways(roots, steered, trial.statement.conf);
  }

  Optional<String> whyLeftToHive() {
    return obstacle;
  }

  /** A sample that ended sooner or later could otherwise lead to a plan that was not rehearsed. */
  DecidedJoin asRehearsed(DecidedJoin decided) {
    return obstacle.isPresent() ? decided : replayed(decided);
  }

  private DecidedJoin replayed(DecidedJoin decided) {
    DecidedJoin tried = rehearsed.get(decided.site.signatureWithLiterals());
    return tried == null ? decided : new DecidedJoin(decided.site, tried.decision, tried.changes);
  }

  /** Empty if there is no call to keep. */
  Optional<Keeper> keeper() {
    return Optional.ofNullable(obstacle.isPresent() ? null : hives)
        .map(ways -> new Keeper(ways, conf));
  }
}
