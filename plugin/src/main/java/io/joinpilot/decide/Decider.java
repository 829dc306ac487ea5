package io.joinpilot.decide;

import io.joinpilot.decide.Choice.Kind;
import io.joinpilot.join.Action;
import io.joinpilot.join.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Facts and requests in, decision out: legality, then the budget, in order of precedence. */
public final class Decider {
  private final Join join;
  private final List<Request> requests;
  private final long budget;
  private final IdentityHashMap<Request, Verdict> verdicts = new IdentityHashMap<>();

  /** Inputs that nobody may hash, each with the choice to fall back on if that forces a shuffle. */
  private final TreeMap<Integer, Choice> bans = new TreeMap<>();

  private boolean overBudget;
  private HashTableLoad crowdedBy = HashTableLoad.NONE;

  private Decider(Join join, List<Request> requests, long budget) {
    this.join = join;
    this.requests = requests;
    this.budget = budget;
  }

  /**
   * Decides one join's strategy. A request for a rewrite gets its verdict here only if no rewrite
   * may be made.
   *
   * @param requests in order of precedence, those of one source next to each other
   * @param auto decides what the requests leave open; null leaves that to Hive
   */
  public static Decision decide(
      Join join, List<Request> requests, long budget, @Nullable CostModel auto) {
    if (requests.isEmpty() && auto == null && !followsOurHashTable(join)) {
      return Decision.NONE;
    }
    Decider decider = new Decider(join, requests, budget);
    Optional<String> leftToHive = join.whyLeftToHive();
    Choice choice = decider.choose(leftToHive, auto);
    boolean settled = choice.kind == Kind.REJECT || leftToHive.isPresent();

    List<Verdict> verdicts = new ArrayList<>();
    for (Request request : requests) {
      if (request.action == Action.WARN) {
        verdicts.add(new Verdict(request, Outcome.APPLIED, request.message));
      } else if (settled || !request.action.combines()) {
        verdicts.add(decider.verdicts.getOrDefault(request, unreached(request, choice)));
      }
    }

    return new Decision(choice, new TreeSet<>(decider.bans.keySet()), verdicts, decider.crowdedBy);
  }

  private static boolean followsOurHashTable(Join join) {
    return join.inputs().stream().anyMatch(input -> input.load().holdsOurs());
  }

  private static Verdict unreached(Request request, Choice choice) {
    return new Verdict(request, Outcome.OVERRIDDEN, "by " + choice.source);
  }

  private Choice choose(Optional<String> leftToHive, @Nullable CostModel auto) {
    for (Request request : requests) {
      if (request.action == Action.REJECT) {
        settle(request, Outcome.APPLIED, request.message);
        return Choice.of(Kind.REJECT, request.source, request.message);
      }
    }
    if (leftToHive.isPresent()) {
      for (Request request : requests) {
        settle(
            request,
            request.action == Action.KEEP ? Outcome.APPLIED : Outcome.REFUSED,
            leftToHive.get());
      }
      return Choice.HIVES_OWN;
    }
    for (Request request : requests) {
      if (request.action == Action.STREAM) {
        String why = request.message.isEmpty() ? "" : ": " + request.message;
        String reason = alias(request.input) + " is never hashed" + why;
        settle(request, Outcome.APPLIED, reason);
        ban(request.input, request.source, reason);
      }
    }
    for (Request request : requests) {
      if (request.action == Action.BROADCAST) {
        banWhatWouldFail(request.source);
      }
    }
    if (auto != null) {
      banWhatWouldFail(Request.AUTO);
    }
    Optional<Choice> choice = firstThatCanBeDone();
    if (!choice.isPresent() && auto != null) {
      choice = auto.choose(join, permitted(), budget);
    }
    Choice chosen = choice.orElse(Choice.HIVES_OWN);
    return chosen.kind == Kind.HIVES_OWN ? withinLimits(chosen) : chosen;
  }

  /** Refusing to hash it is not enough, where Hive would go on to do so. */
  private void banWhatWouldFail(String source) {
    for (int position = 0; position < join.inputs().size(); position++) {
      Candidate input = join.inputs().get(position);
      if (input.failsIfHashed()) {
        ban(position, source, input.whyNotHashed().orElse(""));
      }
    }
  }

  private Optional<Choice> firstThatCanBeDone() {
    for (Request request : requests) {
      if (verdicts.containsKey(request) || request.action.combines()) {
        continue;
      }
      List<Request> alike =
          requests.stream()
              .filter(other -> other.source.equals(request.source))
              .filter(other -> other.action == request.action)
              .collect(Collectors.toList());
      Optional<Choice> choice =
          request.action == Action.BROADCAST ? broadcast(alike) : Optional.of(plain(alike));
      if (choice.isPresent()) {
        return choice;
      }
    }
    return Optional.empty();
  }

  private Choice plain(List<Request> alike) {
    Request first = alike.get(0);
    boolean shuffle = first.action == Action.SHUFFLE;
    String reason =
        (shuffle ? "shuffle" : "Hive's own choice") + " asked for " + alias(first.input);
    alike.forEach(request -> settle(request, Outcome.APPLIED, reason));
    return Choice.of(shuffle ? Kind.SHUFFLE : Kind.HIVES_OWN, first.source, reason);
  }

  /** Carries out what one source asks to broadcast, or as much of it as can be done. */
  private Optional<Choice> broadcast(List<Request> wanted) {
    String source = wanted.get(0).source;
    for (MapJoinOption option : byPreference(wanted)) {
      List<Request> served =
          wanted.stream()
              .filter(request -> request.input != option.streamed)
              .collect(Collectors.toList());
      if (!served.isEmpty() && canServe(option, served)) {
        String sizes = option.sizes(budget);
        served.forEach(r -> verdicts.put(r, new Verdict(r, Outcome.APPLIED, sizes)));
        String streams =
            alias(option.streamed) + " streams, as a map join hashes all but one input";
        wanted.forEach(request -> settle(request, Outcome.OVERRIDDEN, streams));
        return Optional.of(Choice.broadcast(option.streamed, source, sizes));
      }
    }
    return Optional.empty();
  }

  /** Streams an input that was not asked for if there is one, and of those the largest. */
  private List<MapJoinOption> byPreference(List<Request> wanted) {
    Comparator<MapJoinOption> order =
        Comparator.<MapJoinOption, Boolean>comparing(o -> o.whyIllegal().isPresent())
            .thenComparing(o -> wanted.stream().anyMatch(request -> request.input == o.streamed))
            .thenComparing(o -> -HashTableLoad.memory(o.streamedInput()));
    return MapJoinOption.all(join).stream().sorted(order).collect(Collectors.toList());
  }

  private boolean canServe(MapJoinOption option, List<Request> served) {
    Optional<String> illegal = option.whyIllegal();
    if (illegal.isPresent()) {
      served.forEach(request -> settle(request, Outcome.REFUSED, illegal.get()));
      return false;
    }
    if (option.isSized() && !option.mayFit(budget) && !isBanned(option)) {
      refuseOverBudget(option, served);
      return false;
    }
    for (int position : option.hashedPositions()) {
      Choice ban = bans.get(position);
      if (ban != null) {
        Outcome outcome = isStreamRequested(position) ? Outcome.OVERRIDDEN : Outcome.REFUSED;
        String by = outcome == Outcome.OVERRIDDEN ? "by " + ban.source + ": " : "";
        served.forEach(request -> settle(request, outcome, by + ban.reason));
        return false;
      }
    }
    // No ban here: not knowing is no reason to take from Hive a map join that it would make.
    Optional<String> doubt = option.whyNotForced(budget);
    doubt.ifPresent(why -> served.forEach(request -> settle(request, Outcome.REFUSED, why)));
    return !doubt.isPresent();
  }

  private boolean isStreamRequested(int position) {
    return requests.stream().anyMatch(r -> r.action == Action.STREAM && r.input == position);
  }

  private void refuseOverBudget(MapJoinOption option, List<Request> served) {
    String sizes = option.sizes(budget);
    String source = served.get(0).source;
    overBudget = true;
    served.forEach(request -> settle(request, Outcome.REFUSED, sizes));
    List<Integer> tooLarge =
        option.hashedPositions().stream()
            .filter(
                position ->
                    MapJoinOption.leastMemory(join.inputs().get(position)) > (double) budget)
            .collect(Collectors.toList());
    if (tooLarge.isEmpty()) {
      served.forEach(request -> ban(request.input, source, sizes));
      crowdedBy = option.streamedInput().load();
    }
    tooLarge.forEach(position -> ban(position, source, sizes));
  }

  /** Hive's own choice, less whatever would hash a banned input or overfill a vertex of ours. */
  private Choice withinLimits(Choice hives) {
    if (bans.isEmpty() && !followsOurHashTable(join)) {
      return hives;
    }
    for (MapJoinOption option : permitted()) {
      if (option.streamedInput().load().holdsOurs() && option.isSized() && !option.mayFit(budget)) {
        String sizes = option.sizes(budget);
        option.hashedPositions().forEach(input -> ban(input, Request.BUDGET, sizes));
      }
    }
    if (bans.isEmpty()) {
      return hives;
    }
    Choice firstBan = bans.firstEntry().getValue();
    int hivesStreamed = join.hivesChoice().streamed;
    for (int position = 0; position < join.inputs().size(); position++) {
      Candidate input = join.inputs().get(position);
      // A ban must not lead Hive to hash what we would not, and it otherwise does not.
      if ((hivesStreamed < 0 || hivesStreamed == position)
          && (input.whyNotHashed().isPresent() || input.mustBeScannedAhead())) {
        bans.putIfAbsent(position, firstBan);
      }
    }
    // Around a ban, Hive may come to plan a conditional where it would have had none.
    boolean mayStillHash =
        !join.whyNoBackup().isPresent()
            && MapJoinOption.all(join).stream()
                .filter(o -> !isBanned(o))
                .anyMatch(
                    o ->
                        o.streamed == hivesStreamed
                            || !join.whyNotStreamed(o.streamed).isPresent());
    boolean overrulesHive = hivesStreamed >= 0 && isBanned(new MapJoinOption(join, hivesStreamed));
    // A refused broadcast of one side has not asked for one of the other.
    String cause =
        overBudget && !isStreamRequested(bans.firstKey()) ? Request.BUDGET : firstBan.source;
    return mayStillHash
        ? Choice.of(Kind.HIVES_OWN, overrulesHive ? cause : hives.source, firstBan.reason)
        : firstBan;
  }

  private List<MapJoinOption> permitted() {
    return MapJoinOption.all(join).stream()
        .filter(option -> !option.whyIllegal().isPresent() && !isBanned(option))
        .collect(Collectors.toList());
  }

  private boolean isBanned(MapJoinOption option) {
    return option.hashedPositions().stream().anyMatch(bans::containsKey);
  }

  private void ban(int input, String source, String reason) {
    bans.putIfAbsent(input, Choice.of(Kind.SHUFFLE, source, reason));
  }

  /** The first reason found for a request is the one that counts. */
  private void settle(Request request, Outcome outcome, String reason) {
    verdicts.putIfAbsent(request, new Verdict(request, outcome, reason));
  }

  private String alias(int input) {
    return Words.oneLine(join.inputs().get(input).alias());
  }
}
