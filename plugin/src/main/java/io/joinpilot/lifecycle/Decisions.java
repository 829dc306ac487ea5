package io.joinpilot.lifecycle;

import io.joinpilot.config.RuleLocation;
import io.joinpilot.config.Settings;
import io.joinpilot.decide.CostModel;
import io.joinpilot.decide.Decider;
import io.joinpilot.decide.Decision;
import io.joinpilot.decide.Request;
import io.joinpilot.feedback.History;
import io.joinpilot.feedback.InputKey;
import io.joinpilot.hive.compat.ConfSwitch;
import io.joinpilot.hive.expr.Keeper;
import io.joinpilot.hive.read.JoinInput;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.sql.Hint;
import io.joinpilot.hive.sql.Hints;
import io.joinpilot.hive.steer.DecidedJoin;
import io.joinpilot.hive.steer.FaultBarrier;
import io.joinpilot.hive.steer.GuardSupport;
import io.joinpilot.hive.steer.JoinDecider;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.join.Action;
import io.joinpilot.join.SizedBy;
import io.joinpilot.join.Words;
import io.joinpilot.rules.Loaded;
import io.joinpilot.rules.RuleMatch;
import io.joinpilot.rules.RuleSet;
import io.joinpilot.rules.TableGlobs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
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
  final List<Hint> hints = new ArrayList<>();
  final List<RuleSet> ruleSets = new ArrayList<>();

  private final Statement statement;
  private final Settings settings;
  private final FaultBarrier faults;
  private final Rehearsal rehearsal;
  private final Map<Object, DecidedJoin> carriedOut = new HashMap<>();
  private final IdentityHashMap<DecidedJoin, List<Runnable>> matchCounts = new IdentityHashMap<>();

  /**
   * The inputs that an earlier attempt showed should not be hashed, by signature, with the reason.
   */
  private final Map<String, String> avoided = new HashMap<>();

  private int retriesUsed;
  private final ConfSwitch runSettings;
  private boolean gathered;

  /** Whether this run was drawn to have Hive's own plan. */
  boolean heldOut;

  /** Decided at the first join, as it may wait for a file. */
  private @Nullable Boolean auto;

  Decisions(Statement statement, FaultBarrier faults, Rehearsal rehearsal) {
    this.rehearsal = rehearsal;
    this.statement = statement;
    this.settings = statement.settings;
    this.faults = faults;
    this.runSettings = new ConfSwitch(statement.conf);
  }

  void gather(Hints written) {
    if (settings.hints) {
      hints.addAll(written.resolve());
    }
    warnings.addAll(settings.problems);
    for (RuleLocation file : settings.ruleFiles) {
      Loaded loaded = file.load(statement.timeLimit);
      loaded.problem().ifPresent(warnings::add);
      ruleSets.add(loaded.rules());
    }
    gathered = true;
    if (mayAskAnything()) {
      History history = statement.history(); // Starts loading, which nothing waits for.
      heldOut = heldOut && !history.hasFailedHeldOut(fingerprint(), Words.of(statement.engine()));
    }
  }

  boolean mayAskAnything() {
    return gathered
        && (settings.auto
            || !hints.isEmpty()
            || !settings.tableRequests.isEmpty()
            || ruleSets.stream().anyMatch(rules -> !rules.rules().isEmpty()));
  }

  boolean maySizeEveryInput() {
    return settings.auto || ruleSets.stream().anyMatch(RuleSet::sizesAnyTable);
  }

  @Override
  public boolean sizesEveryInput() {
    return settings.auto || ruleSets.stream().anyMatch(RuleSet::sizesEveryInput);
  }

  boolean mayForbidHashing() {
    List<Action> forbidding = Arrays.asList(Action.SHUFFLE, Action.STREAM);
    return settings.tableRequests.containsKey(Action.SHUFFLE)
        || hints.stream().anyMatch(hint -> forbidding.contains(hint.action))
        || ruleSets.stream()
            .flatMap(rules -> rules.rules().stream())
            .anyMatch(rule -> forbidding.contains(rule.action()));
  }

  /** Hive runs the statement again after a failure. */
  void follow(Decisions earlier, int attempt, Map<String, String> failedInputs) {
    retriesUsed = attempt - 1;
    heldOut = earlier.heldOut;
    avoided.putAll(earlier.avoided);
    avoided.putAll(failedInputs);
  }

  /** In place of {@link #gather}, for a compilation that tries out the other's plan. */
  void rehearse(Decisions real) {
    hints.addAll(real.hints);
    ruleSets.addAll(real.ruleSets);
    avoided.putAll(real.avoided);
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
    matchCounts.put(rehearsed, matchCounts.getOrDefault(decided, new ArrayList<>()));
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
          decided.decision.verdicts.stream()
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
    List<Request> requests = new ArrayList<>();
    // Hints for several uses of one CTE each name them all.
    Set<List<Object>> hinted = new HashSet<>();
    for (Hint hint : hints) {
      for (int input : hint.inputsOf(join)) {
        if (hinted.add(Arrays.asList(hint.action, input))) {
          requests.add(new Request(Request.HINT, hint.action, input, ""));
        }
      }
    }
    settings.tableRequests.forEach((action, globs) -> ask(requests, join, globs, action));
    List<Runnable> counts = new ArrayList<>();
    for (int file = 0; file < ruleSets.size(); file++) {
      // A connection's own reject rule on rows could read out a denied table's count.
      if (!settings.ruleFiles.get(file).isServers && !isWhollyVisible(join)) {
        continue;
      }
      RuleSet rules = ruleSets.get(file);
      List<RuleMatch> matches = rules.match(statement, join);
      counts.add(() -> rules.count(matches));
      for (RuleMatch match : matches) {
        requests.add(
            new Request(
                match.rule().name(),
                match.rule().action(),
                match.input(),
                match.rule().message(),
                match.rule().values()));
      }
    }
    List<Request> passedOver = new ArrayList<>(heldOut ? requests : Collections.emptyList());
    passedOver.removeIf(request -> NEVER_HELD_OUT.contains(request.action));
    requests.removeAll(passedOver);
    if (isAuto() || requests.stream().anyMatch(request -> request.action != Action.WARN)) {
      requests.addAll(0, bans(join));
    }
    Decision decision =
        Decider.decide(
            join, requests, settings.budget, isAuto() ? CostModel.of(statement.engine()) : null);
    DecidedJoin decided =
        new DecidedJoin(join, decision.passingOver(passedOver, "by " + Settings.HOLDOUT));
    matchCounts.put(decided, counts);
    return decided;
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

  /** One for each input whose broadcast failed before. */
  private List<Request> bans(JoinSite join) {
    List<Request> bans = new ArrayList<>();
    for (int position = 0; position < join.inputs().size(); position++) {
      JoinInput input = join.inputs().get(position);
      Optional<String> why =
          avoided.containsKey(input.signature())
              ? Optional.of(avoided.get(input.signature()))
              : statement.history().whyNotBroadcast(input.key(), settings.budget);
      if (why.isPresent()) {
        bans.add(new Request(Request.HISTORY, Action.STREAM, position, why.get()));
      }
    }
    return bans;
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

  private boolean isWhollyVisible(JoinSite join) {
    return join.reads().allMatch(statement.access::maySee);
  }

  private static void ask(List<Request> requests, JoinSite join, TableGlobs globs, Action action) {
    for (int position = 0; position < join.inputs().size(); position++) {
      if (join.inputs().get(position).ownNames().stream().anyMatch(globs::matches)) {
        requests.add(new Request(Settings.nameOf(action), action, position, ""));
      }
    }
  }

  @Override
  public void carriedOut(Object identity, DecidedJoin decided) {
    carriedOut.put(identity, decided);
  }

  Optional<DecidedJoin> of(Object identity) {
    return Optional.ofNullable(carriedOut.get(identity));
  }

  /** Only for a join of the final plan: some are decided twice, and some then merged away. */
  void countMatches(DecidedJoin decided) {
    matchCounts.getOrDefault(decided, new ArrayList<>()).forEach(Runnable::run);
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
