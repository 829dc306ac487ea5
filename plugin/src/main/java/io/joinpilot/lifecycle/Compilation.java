package io.joinpilot.lifecycle;

import io.joinpilot.config.Settings;
import io.joinpilot.hive.compat.ConfSwitch;
import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.hive.expr.NullConditions;
import io.joinpilot.hive.mr.MapReducePlan;
import io.joinpilot.hive.read.Compiled;
import io.joinpilot.hive.read.FinalPlan;
import io.joinpilot.hive.read.PlannedJoin;
import io.joinpilot.hive.sql.Ast;
import io.joinpilot.hive.sql.Hints;
import io.joinpilot.hive.steer.Change;
import io.joinpilot.hive.steer.DecidedJoin;
import io.joinpilot.hive.steer.FaultBarrier;
import io.joinpilot.hive.steer.GuardSupport;
import io.joinpilot.hive.steer.Steering;
import io.joinpilot.hive.table.Tables;
import io.joinpilot.hive.tez.FunctionVertices;
import io.joinpilot.hive.tez.TezPlan;
import io.joinpilot.join.Engine;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.jspecify.annotations.Nullable;

/** One attempt at a statement, from before its analysis to the end of its run. */
public final class Compilation {
  /** Why a statement is compiled. Only a run is logged. */
  enum Purpose {
    RUN,
    PREVIEW,
    PREVIEW_WITHOUT_US,
    /** Another compilation of the same statement tries out its plan. */
    REHEARSAL
  }

  private enum Phase {
    PLANNED,
    RUNNING,
    ENDED
  }

  private static final AtomicBoolean TOLD_OF_LACK = new AtomicBoolean();

  public final Statement statement;
  final String ticket = UUID.randomUUID().toString();
  final FaultBarrier faults;
  @Nullable Steering steering;

  private final ASTNode tree;
  private final Purpose purpose;
  private volatile Phase phase = Phase.PLANNED;
  private final ConfSwitch switched;
  private final Tables tables;
  private final boolean active;
  private Hints hints;
  private int attempt = 1;
  private boolean analyzed;
  private final Decisions decisions;
  private @Nullable FinalJoins finalJoins;
  private @Nullable RunReporter run;

  Compilation(Statement statement, ASTNode tree, FaultBarrier faults, Purpose purpose) {
    this.statement = statement;
    this.tree = tree;
    this.faults = faults;
    this.purpose = purpose;
    hints =
        Hints.take(
            tree,
            statement.sql,
            statement.settings.hints && statement.settings.mode == Settings.Mode.ENFORCE);
    switched = new ConfSwitch(statement.conf);
    tables =
        new Tables(
            statement.conf,
            statement.timeLimit,
            statement.reader,
            name -> Hints.cteSources(statement.sql, statement.conf, name));
    decisions = new Decisions(statement, faults, new Rehearsal(this));
    decisions.heldOut =
        purpose == Purpose.RUN
            && statement.settings.mode == Settings.Mode.ENFORCE
            && !Ast.kind(tree).equals("TOK_EXPLAIN")
            && ThreadLocalRandom.current().nextDouble() < statement.settings.holdout;
    decisions.canAwait =
        purpose == Purpose.RUN
            && statement.settings.mode == Settings.Mode.ENFORCE
            && statement.hasLifetimeHook();
    active =
        statement.hasKnownEngine()
            && Ast.mayJoin(tree)
            && (statement.settings.mode != Settings.Mode.OFF || purpose != Purpose.RUN);
  }

  /** Hive compiles a statement again, with the same hook object, after some failures. */
  void follow(Compilation earlier) {
    if (earlier.statement.sql.equals(statement.sql) && !earlier.succeeded()) {
      boolean ran = earlier.run != null && earlier.run.hasStarted();
      attempt = earlier.attempt + (ran ? 1 : 0);
      decisions.follow(
          earlier.decisions,
          attempt,
          earlier.run == null ? Collections.emptyMap() : earlier.run.notToTryAgain());
    }
  }

  /** For the query that EXPLAIN ANALYZE runs. */
  void nestIn(Compilation outer) {
    decisions.allowNoRetry();
    decisions.heldOut = false;
    hints = outer.hints;
  }

  /** Takes over all that the other's decisions go by. */
  void rehearse(Compilation real) {
    decisions.rehearse(real.decisions);
  }

  void arm() {
    if (purpose == Purpose.RUN) {
      faults.guard(() -> Connection.current().tidy(statement.conf, ""));
    }
    if (!active
        || purpose == Purpose.PREVIEW_WITHOUT_US
        || statement.settings.mode == Settings.Mode.OFF) {
      return;
    }
    if (purpose != Purpose.REHEARSAL) {
      decisions.gather(hints);
    }
    if (decisions.maySizeEveryInput()) {
      tables.checkTogether();
    }
    new SteeringChoice(statement, tree, hints, decisions)
        .choose(switched, tables, ticket)
        .ifPresent(
            chosen -> {
              if (faults.guard(chosen::arm)) {
                steering = chosen;
              } else {
                switched.close();
              }
            });
  }

  /** After analysis. Returns the message to fail the statement with, if a rule rejects it. */
  public Optional<String> finish(List<Task<?>> rootTasks, Collection<ReadEntity> inputs) {
    analyzed = true;
    restoreSettings();
    if (!statement.functionRows.isEmpty()) {
      FunctionVertices.runInContainers(new Compiled(rootTasks).roots);
    }
    if (!active) {
      return Optional.empty();
    }
    Compiled compiled = new Compiled(rootTasks);
    tables.use(inputs);
    Steering steered = steering;
    if (steered != null) {
      faults.guard(() -> steered.finish(compiled));
      faults.guard(() -> keepExpressions(compiled));
    }
    if (faults.hivesFailure().isPresent()) {
      return Optional.empty();
    }
    FinalPlan plan = rewritten(compiled);
    if (plan.joins().isEmpty()) {
      return Optional.empty();
    }
    HiveFeatures.lacks()
        .filter(member -> purpose == Purpose.RUN && !TOLD_OF_LACK.getAndSet(true))
        .ifPresent(
            member -> decisions.warnings.add("no join will be steered: this Hive lacks " + member));
    FinalJoins found = new FinalJoins(statement, attempt, compiled, plan, decisions);
    finalJoins = found;
    if (purpose != Purpose.RUN) {
      return Optional.empty();
    }
    found.findUnmatched();
    FaultBarrier.Step announce =
        () -> {
          RunReporter next = new RunReporter(statement, found, tables, faults);
          next.announce();
          run = next;
        };
    if (!found.rejection().isPresent()
        && found.joins.stream()
            .flatMap(join -> join.decided.changes.stream())
            .anyMatch(Change::awaitsLookUp)) {
      found.joins.forEach(join -> statement.beforeRun(() -> decisions.complete(join.decided)));
      statement.beforeRun(announce);
    } else {
      faults.guard(announce);
    }
    return found.rejection();
  }

  private void keepExpressions(Compiled compiled) {
    decisions
        .keeper()
        .filter(
            unused -> GuardSupport.loadsOurClassesEverywhere(statement.engine(), statement.conf))
        .ifPresent(keeper -> keeper.keepVectorized(compiled.roots));
    // It changes no value, so a rehearsal compares the plans without it.
    if (purpose != Purpose.REHEARSAL && decisions.steerAnyJoin()) {
      NullConditions.stopAtThem(compiled.roots, statement.conf);
    }
  }

  private FinalPlan rewritten(Compiled compiled) {
    FinalPlan plan = read(compiled);
    AtomicBoolean replaced = new AtomicBoolean();
    for (PlannedJoin join :
        steering == null ? Collections.<PlannedJoin>emptyList() : plan.joins()) {
      for (Change change :
          decisions
              .of(plan.identity(join.operator))
              .map(DecidedJoin::alterations)
              .orElseGet(ArrayList::new)) {
        faults.guard(() -> replaced.compareAndSet(false, change.inFinalPlan(join, compiled.roots)));
      }
    }
    return replaced.get() ? read(compiled) : plan;
  }

  private FinalPlan read(Compiled compiled) {
    return statement.engine() == Engine.TEZ
        ? new TezPlan(compiled.roots, statement.conf, tables)
        : new MapReducePlan(compiled.roots, statement.conf, tables);
  }

  /** Whether two string literals stand with nothing between them, as in {@code 'it''s'}. */
  public boolean hasTouchingLiterals() {
    return Ast.hasTouchingLiterals(tree);
  }

  /** Whether a look-up that runs out of time now gets another turn before the run. */
  public boolean canStillWait() {
    return !analyzed && statement.hasLifetimeHook();
  }

  /** The hook may be listed twice. */
  public void runBegins() {
    if (phase == Phase.RUNNING) {
      return;
    }
    phase = Phase.RUNNING;
    statement.finishLookUps(faults);
    if (run != null) {
      run.begin();
    }
  }

  public void runEnded(boolean failed) {
    if (phase == Phase.ENDED) {
      return;
    }
    phase = Phase.ENDED;
    if (run != null) {
      run.end(failed);
    }
    Connection.current().tidy(statement.conf, ticket);
  }

  public void restoreSettings() {
    switched.close();
  }

  /** Before Hive compiles the statement again. */
  void abandon() {
    restoreSettings();
    decisions.runSettings().close();
  }

  void restoreSettingsIn(Configuration copy) {
    decisions.runSettings().restoreIn(copy);
    switched.restoreIn(copy);
  }

  Optional<FinalJoins> finalJoins() {
    return Optional.ofNullable(finalJoins);
  }

  boolean isUnderAnalysis() {
    return !analyzed && statement.isOfThisSession();
  }

  boolean isOf(ASTNode other) {
    return tree.equals(other);
  }

  private boolean succeeded() {
    return run != null && run.hasSucceeded();
  }
}
