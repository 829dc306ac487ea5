package io.joinpilot.lifecycle;

import io.joinpilot.config.RuleLocation;
import io.joinpilot.config.Settings;
import io.joinpilot.decide.Choice;
import io.joinpilot.decide.CostModel;
import io.joinpilot.decide.Decider;
import io.joinpilot.decide.Decision;
import io.joinpilot.decide.Outcome;
import io.joinpilot.decide.Request;
import io.joinpilot.feedback.InputKey;
import io.joinpilot.hive.compat.AddedJar;
import io.joinpilot.hive.compat.ConfSwitch;
import io.joinpilot.hive.expr.Keeper;
import io.joinpilot.hive.read.JoinInput;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.sql.Ast;
import io.joinpilot.hive.sql.Hints;
import io.joinpilot.hive.steer.Change;
import io.joinpilot.hive.steer.DecidedJoin;
import io.joinpilot.hive.steer.FaultBarrier;
import io.joinpilot.hive.steer.GuardSupport;
import io.joinpilot.hive.steer.JoinDecider;
import io.joinpilot.hive.steer.Terms;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.join.Action;
import io.joinpilot.join.SizedBy;
import io.joinpilot.join.Words;
import io.joinpilot.rewrite.Rewrites;
import io.joinpilot.rules.Loaded;
import io.joinpilot.rules.RuleSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Everything that is asked of one statement's joins, and the decisions made so far. */
final class Decisions implements JoinDecider {
  /** A hash table of this many bytes at most. */
  private static final long CHEAPER_THAN_A_SAMPLE = 10_000_000;

  private static final List<Action> NEVER_HELD_OUT =
      Arrays.asList(Action.STREAM, Action.REJECT, Action.WARN);

  final List<String> warnings = new ArrayList<>();
  final RequestSources sources;

  private final Statement statement;
  private final Settings settings;
  private final FaultBarrier faults;
  private final Rehearsal rehearsal;
  private final Map<Object, DecidedJoin> carriedOut = new HashMap<>();

  private int retriesUsed;
  private final ConfSwitch runSettings;
  private boolean gathered;

  /** Whether this run was drawn to have Hive's own plan. */
  boolean heldOut;

  /** Whether a look-up that ends after compiling can still reach the plan. */
  boolean canAwait;

  /** Decided at the first join, as it may wait for a file. */
  private @Nullable Boolean auto;

  Decisions(Statement statement, FaultBarrier faults, Rehearsal rehearsal) {
    this.rehearsal = rehearsal;
    this.statement = statement;
    this.settings = statement.settings;
    this.faults = faults;
    this.sources = new RequestSources(statement);
    this.runSettings = new ConfSwitch(statement.conf);
  }

  void gather(Hints written) {
    if (settings.hints) {
      sources.hints.addAll(written.resolve());
    }
    warnings.addAll(settings.problems);
    for (RuleLocation file : settings.ruleFiles) {
      Loaded loaded = file.load(statement.timeLimit);
      loaded.problem().ifPresent(warnings::add);
      sources.ruleSets.add(loaded.rules());
    }
    gathered = true;
    heldOut =
        heldOut
            && mayAskAnything()
            && statement.history().mayHoldOut(fingerprint(), Words.of(statement.engine()));
  }

  boolean mayAskAnything() {
    return gathered && (settings.auto || !sources.areEmpty());
  }

  boolean maySizeEveryInput() {
    return settings.auto || sources.ruleSets.stream().anyMatch(RuleSet::sizesAnyTable);
  }

  @Override
  public boolean sizesEveryInput() {
    return settings.auto || sources.ruleSets.stream().anyMatch(RuleSet::sizesEveryInput);
  }

  /** Hive runs the statement again after a failure. */
  void follow(Decisions earlier, int attempt, Map<String, String> failedInputs) {
    retriesUsed = attempt - 1;
    heldOut = earlier.heldOut;
    sources.avoided.putAll(earlier.sources.avoided);
    sources.avoided.putAll(failedInputs);
  }

  /** In place of {@link #gather}, for a compilation that tries out the other's plan. */
  void rehearse(Decisions real) {
    sources.hints.addAll(real.sources.hints);
    sources.ruleSets.addAll(real.sources.ruleSets);
    sources.avoided.putAll(real.sources.avoided);
    canAwait = real.canAwait;
    retriesUsed = real.retriesUsed;
    heldOut = real.heldOut;
    auto = real.auto;
    gathered = true;
    rehearsal.follow(real.rehearsal);
  }

  /** Hive runs the query of EXPLAIN ANALYZE once, whatever becomes of it. */
  void allowNoRetry() {
    retriesUsed = Integer.MAX_VALUE;
  }

  @Override
  public DecidedJoin decide(JoinSite join) {
    if (!mayAskAnything()) {
      return new DecidedJoin(join, Decision.NONE);
    }
    DecidedJoin decided = decideOnce(join);
    Set<Integer> doubted = guessesThatMatter(decided);
    return doubted.isEmpty() ? decided : decideOnce(join.sampling(doubted));
  }

  @Override
  public DecidedJoin decideToSteer(JoinSite join) {
    DecidedJoin decided = decide(join);
    if (decided.steers() && rehearsal.forbids(join.graph(), carriedOut.values())) {
      return decide(join);
    }
    DecidedJoin rehearsed = rehearsal.asRehearsed(decided);
    if (rehearsed.steers()) {
      AddedJar.prepareForPlan();
    }
    rehearsed.alterations().forEach(change -> change.prepare(join));
    return rehearsed;
  }

  @Override
  public Optional<Keeper> keeper() {
    return rehearsal.keeper();
  }

  @Override
  public Optional<String> whyLeftToHive() {
    return rehearsal.whyLeftToHive();
  }

  /** The inputs whose size is a guess, and which could be too large to hash. */
  private Set<Integer> guessesThatMatter(DecidedJoin decided) {
    Set<Integer> doubted = new HashSet<>();
    List<JoinInput> inputs = decided.site.inputs();
    for (int position = 0; position < inputs.size(); position++) {
      int index = position;
      JoinInput input = inputs.get(position);
      boolean requested =
          decided
              .verdicts()
              .anyMatch(
                  verdict ->
                      verdict.request.input == index && verdict.request.action != Action.KEEP);
      double harmless =
          isAuto() ? Math.min(settings.budget, CHEAPER_THAN_A_SAMPLE) : settings.budget;
      if (input.wasSized()
          && (isAuto() || requested)
          && input.sizedBy() == SizedBy.GUESS
          && input.maxMemory() > harmless
          // The strategy would tell whether rows of a denied table pass the user's filter.
          && input.reads().stream().allMatch(statement.access::maySee)) {
        doubted.add(position);
      }
    }
    return doubted;
  }

  private DecidedJoin decideOnce(JoinSite join) {
    List<Request> requests = sources.of(join);
    List<Request> passedOver = new ArrayList<>(heldOut ? requests : Collections.emptyList());
    passedOver.removeIf(request -> NEVER_HELD_OUT.contains(request.action));
    requests.removeAll(passedOver);
    if (isAuto() || requests.stream().anyMatch(request -> request.action != Action.WARN)) {
      requests.addAll(0, sources.bans(join));
    }
    Rewrites rewrites =
        new Rewrites(
            new Terms(join, requests, settings.budget, isAuto(), canAwait, sources.avoided));
    Decision decision =
        Decider.decide(
            join,
            requests,
            settings.budget,
            isAuto() ? new CostModel(statement.engine(), rewrites) : null);
    List<Change> changes = Collections.emptyList();
    if ((isAuto() || !requests.isEmpty())
        && !decision.is(Choice.Kind.REJECT)
        && !join.whyLeftToHive().isPresent()) {
      decision = granting(rewrites, decision, join, requests);
      changes = rewrites.propose(decision.choice);
    }
    return new DecidedJoin(
        join, decision.passingOver(passedOver, "by " + Settings.HOLDOUT), changes);
  }

  /** A rewrite's wish for a strategy comes after every request, and before {@code auto}. */
  private Decision granting(
      Rewrites rewrites, Decision decision, JoinSite join, List<Request> requests) {
    Optional<Request> wish =
        decision.choice.source.equals(Request.HIVE) || decision.choice.source.equals(Request.AUTO)
            ? rewrites.wish()
            : Optional.empty();
    if (!wish.isPresent()) {
      return decision;
    }
    List<Request> all = new ArrayList<>(requests);
    all.add(wish.get());
    Decision granted = Decider.decide(join, all, settings.budget, null);
    return granted.verdicts.stream()
            .anyMatch(
                verdict -> verdict.request.equals(wish.get()) && verdict.outcome == Outcome.APPLIED)
        ? granted.without(wish.get())
        : decision;
  }

  /** Just before the run, with the samples that have ended since. */
  void complete(DecidedJoin decided) {
    for (Change change : decided.changes) {
      if (change.awaitsLookUp()) {
        change.beforeRun(
            new Terms(
                decided.site,
                sources.of(decided.site),
                settings.budget,
                isAuto(),
                false,
                sources.avoided),
            decided.decision.choice,
            runSettings);
      }
    }
  }

  private boolean isAuto() {
    if (auto == null) {
      Optional<String> whyNot =
          settings.auto && !heldOut
              ? new PlanEffects(statement).whyAutoGoesBack()
              : Optional.empty();
      whyNot.ifPresent(warnings::add);
      auto = settings.auto && !heldOut && !whyNot.isPresent();
    }
    return auto;
  }

  @Override
  public String fingerprint() {
    return statement.fingerprint();
  }

  @Override
  public OptionalLong countedRows(InputKey input) {
    return mayAskAnything() ? statement.history().countedRows(input) : OptionalLong.empty();
  }

  @Override
  public List<List<Set<String>>> equatedColumns() {
    return Ast.equatedColumns(Ast.parse(statement.sql, statement.conf));
  }

  @Override
  public Optional<String> whyNoGuard() {
    return GuardSupport.whyNot(statement.engine(), statement.conf, retriesUsed);
  }

  @Override
  public Optional<String> whyNotInTasks() {
    return GuardSupport.whyNotInTasks(statement.engine(), statement.conf);
  }

  @Override
  public boolean maySee(TableRead read) {
    return statement.access.maySee(read);
  }

  @Override
  public void carriedOut(Object identity, DecidedJoin decided) {
    carriedOut.put(identity, decided);
  }

  boolean steerAnyJoin() {
    return carriedOut.values().stream().anyMatch(DecidedJoin::steers);
  }

  Optional<DecidedJoin> of(Object identity) {
    return Optional.ofNullable(carriedOut.get(identity));
  }

  @Override
  public long budget() {
    return settings.budget;
  }

  @Override
  public ConfSwitch runSettings() {
    return runSettings;
  }

  @Override
  public FaultBarrier faults() {
    return faults;
  }
}
