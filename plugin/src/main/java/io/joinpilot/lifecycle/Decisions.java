package io.joinpilot.lifecycle;

import io.joinpilot.config.RuleLocation;
import io.joinpilot.config.Settings;
import io.joinpilot.decide.CostModel;
import io.joinpilot.decide.Decider;
import io.joinpilot.decide.Decision;
import io.joinpilot.decide.Request;
import io.joinpilot.feedback.History;
import io.joinpilot.hive.compat.ConfSwitch;
import io.joinpilot.hive.read.JoinInput;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.sql.Hint;
import io.joinpilot.hive.sql.Hints;
import io.joinpilot.hive.steer.DecidedJoin;
import io.joinpilot.hive.steer.FaultBarrier;
import io.joinpilot.hive.steer.JoinDecider;
import io.joinpilot.join.Action;
import io.joinpilot.rules.Loaded;
import io.joinpilot.rules.RuleMatch;
import io.joinpilot.rules.RuleSet;
import io.joinpilot.rules.TableGlobs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Everything that is asked of one statement's joins, and the decisions made so far. */
final class Decisions implements JoinDecider {
  final List<String> warnings = new ArrayList<>();
  final List<Hint> hints = new ArrayList<>();
  final List<RuleSet> ruleSets = new ArrayList<>();

  private final Statement statement;
  private final Settings settings;
  private final FaultBarrier faults;
  private final Map<Object, DecidedJoin> carriedOut = new HashMap<>();
  private final IdentityHashMap<DecidedJoin, List<Runnable>> matchCounts = new IdentityHashMap<>();

  /** Signatures of the inputs whose hash tables ran out of memory in an earlier attempt. */
  private final Set<String> avoided = new HashSet<>();

  private final ConfSwitch runSettings;
  private boolean gathered;

  Decisions(Statement statement, FaultBarrier faults) {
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
      Loaded loaded = file.load();
      loaded.problem().ifPresent(warnings::add);
      ruleSets.add(loaded.rules());
    }
    gathered = true;
    if (mayAskAnything()) {
      statement.history(); // Starts loading, which nothing waits for.
    }
  }

  boolean mayAskAnything() {
    return gathered
        && (settings.auto
            || !hints.isEmpty()
            || !settings.broadcast.isEmpty()
            || !settings.shuffle.isEmpty()
            || ruleSets.stream().anyMatch(rules -> !rules.rules().isEmpty()));
  }

  boolean mayForbidHashing() {
    List<Action> forbidding = Arrays.asList(Action.SHUFFLE, Action.STREAM);
    return !settings.shuffle.isEmpty()
        || hints.stream().anyMatch(hint -> forbidding.contains(hint.action))
        || ruleSets.stream()
            .flatMap(rules -> rules.rules().stream())
            .anyMatch(rule -> forbidding.contains(rule.action()));
  }

  void avoid(Collection<String> inputSignatures) {
    avoided.addAll(inputSignatures);
  }

  Set<String> avoided() {
    return avoided;
  }

  @Override
  public DecidedJoin decide(JoinSite join) {
    if (!mayAskAnything()) {
      return new DecidedJoin(join, Decision.NONE);
    }
    List<Request> failures = recall(join);
    List<Request> requests = new ArrayList<>();
    for (Hint hint : hints) {
      hint.inputsOf(join)
          .forEach(in -> requests.add(new Request(Request.HINT, hint.action, in, "")));
    }
    ask(requests, join, Settings.SHUFFLE, settings.shuffle, Action.SHUFFLE);
    ask(requests, join, Settings.BROADCAST, settings.broadcast, Action.BROADCAST);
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
                match.rule().name(), match.rule().action(), match.input(), match.rule().message()));
      }
    }
    if (settings.auto || !requests.isEmpty()) {
      requests.addAll(0, failures);
    }
    CostModel auto = settings.auto ? CostModel.of(statement.engine()) : null;
    DecidedJoin decided =
        new DecidedJoin(join, Decider.decide(join, requests, settings.budget, auto));
    matchCounts.put(decided, counts);
    return decided;
  }

  /** Applies the row counts of earlier runs, and returns a ban for each broadcast that failed. */
  private List<Request> recall(JoinSite join) {
    History history = statement.history();
    String fingerprint = statement.fingerprint();
    String signature = join.signature();
    boolean known = history.knows(fingerprint, signature);
    List<Request> bans = new ArrayList<>();
    for (int position = 0; position < join.inputs().size(); position++) {
      JoinInput input = join.inputs().get(position);
      if (!avoided.isEmpty() && avoided.contains(input.signature())) {
        bans.add(ban(position, "its hash table ran out of memory in the last attempt"));
      } else if (known && history.broadcastFailed(fingerprint, signature, position, input.size())) {
        bans.add(ban(position, "its broadcast failed in an earlier run, at about this size"));
      }
      if (known && settings.auto) {
        input.learn(history.actualRows(fingerprint, signature, position, input.size()));
      }
    }
    return bans;
  }

  private boolean isWhollyVisible(JoinSite join) {
    return join.reads().allMatch(statement.access::maySee);
  }

  private static Request ban(int position, String why) {
    return new Request(Request.HISTORY, Action.STREAM, position, why);
  }

  private static void ask(
      List<Request> requests, JoinSite join, String source, TableGlobs globs, Action action) {
    for (int position = 0; position < join.inputs().size(); position++) {
      if (join.inputs().get(position).table().filter(globs::matches).isPresent()) {
        requests.add(new Request(source, action, position, ""));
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
