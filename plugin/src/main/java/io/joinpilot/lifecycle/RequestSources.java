package io.joinpilot.lifecycle;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.joinpilot.config.Settings;
import io.joinpilot.decide.Request;
import io.joinpilot.hive.read.JoinInput;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.sql.Hint;
import io.joinpilot.hive.steer.DecidedJoin;
import io.joinpilot.join.Action;
import io.joinpilot.rules.Rule;
import io.joinpilot.rules.RuleSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Where the requests for a statement's joins come from, in order of precedence. */
final class RequestSources {
  final List<Hint> hints = new ArrayList<>();
  final List<RuleSet> ruleSets = new ArrayList<>();

  /**
   * What an earlier attempt showed should not be tried again, with the reason: hashing an input, or
   * a rewrite of a join.
   */
  final Map<String, String> avoided = new HashMap<>();

  private final Statement statement;
  private final Settings settings;
  private final List<Function<JoinSite, List<Request>>> users =
      Arrays.asList(this::ofHints, this::ofSettings, this::ofRules);

  RequestSources(Statement statement) {
    this.statement = statement;
    this.settings = statement.settings;
  }

  boolean areEmpty() {
    return hints.isEmpty()
        && settings.tableRequests.isEmpty()
        && ruleSets.stream().allMatch(rules -> rules.rules().isEmpty());
  }

  boolean mayForbidHashing() {
    return actions().anyMatch(action -> action == Action.SHUFFLE || action == Action.STREAM);
  }

  /** All that may be asked of any join. */
  Stream<Action> actions() {
    return Stream.of(
            settings.tableRequests.keySet().stream(),
            hints.stream().map(hint -> hint.action),
            ruleSets.stream().flatMap(rules -> rules.rules().stream()).map(Rule::action))
        .flatMap(each -> each);
  }

  /** What hints, settings and rules ask. */
  List<Request> of(JoinSite join) {
    return users.stream().flatMap(source -> source.apply(join).stream()).collect(toList());
  }

  private List<Request> ofHints(JoinSite join) {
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
    return requests;
  }

  private List<Request> ofSettings(JoinSite join) {
    List<Request> requests = new ArrayList<>();
    settings.tableRequests.forEach(
        (action, globs) -> {
          for (int position = 0; position < join.inputs().size(); position++) {
            if (join.inputs().get(position).ownNames().stream().anyMatch(globs::matches)) {
              requests.add(new Request(Settings.nameOf(action), action, position, ""));
            }
          }
        });
    return requests;
  }

  private List<Request> ofRules(JoinSite join) {
    return rulesFor(join)
        .flatMap(rules -> rules.match(statement, join).stream())
        .map(
            match ->
                new Request(
                    match.rule().name(),
                    match.rule().action(),
                    match.input(),
                    match.rule().message(),
                    match.rule().values()))
        .collect(toList());
  }

  /** A connection's own reject rule on rows could read out a denied table's count. */
  private Stream<RuleSet> rulesFor(JoinSite join) {
    return IntStream.range(0, ruleSets.size())
        .filter(
            file ->
                settings.ruleFiles.get(file).isServers
                    || join.reads().allMatch(statement.access::maySee))
        .mapToObj(ruleSets::get);
  }

  /** Only for a join of the final plan: some are decided twice, and some then merged away. */
  void countMatches(DecidedJoin decided) {
    Set<String> named = decided.verdicts().map(verdict -> verdict.request.source).collect(toSet());
    rulesFor(decided.site).forEach(rules -> rules.count(named));
  }

  /** One for each input whose broadcast failed before. These come before all others. */
  List<Request> bans(JoinSite join) {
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
}
