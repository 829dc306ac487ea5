package io.joinpilot.rewrite.index;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.joinpilot.decide.Choice;
import io.joinpilot.decide.Request;
import io.joinpilot.estimate.InputEstimate;
import io.joinpilot.estimate.Rows;
import io.joinpilot.hive.read.FiguresAtHand;
import io.joinpilot.hive.read.JoinInput;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.steer.Change;
import io.joinpilot.hive.steer.Rewrite;
import io.joinpilot.hive.steer.Terms;
import io.joinpilot.join.Action;
import io.joinpilot.join.ConditionKind;
import io.joinpilot.join.Costly;
import io.joinpilot.join.Engine;
import io.joinpilot.join.SizedBy;
import io.joinpilot.join.Strategy;
import io.joinpilot.join.Words;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * {@code index}: a join on a range or an OR finds each row's matches in an index, where Hive tries
 * every pair.
 */
public final class IndexRewrite implements Rewrite {
  /** Of a nested loop that {@code auto} replaces. */
  private static final double LEAST_PAIRS = 2_000_000;

  /** So that a small budget does not cut an input into a great many blocks. */
  private static final long LEAST_BYTES = 1 << 20;

  @Override
  public Optional<Request> wish(Terms terms) {
    List<Request> requests = requests(terms, Choice.HIVES_OWN);
    IndexLimits limits = new IndexLimits(terms.site);
    if (requests.isEmpty() || limits.whyNot().isPresent()) {
      return Optional.empty();
    }
    int input = toIndex(terms.site, requests, limits, terms.budget);
    boolean fits = fitsBesideItsHashTable(terms.site.inputs().get(input), terms.budget);
    // Without a key, a shuffle has one task. With one, Hive's choice stands unless the index would
    // not fit.
    if (fits ? terms.site.node.hasKeys() : terms.site.hivesChoice().streamed < 0) {
      return Optional.empty();
    }
    return Optional.of(
        new Request(requests.get(0).source, fits ? Action.BROADCAST : Action.SHUFFLE, input, ""));
  }

  private static List<Request> requests(Terms terms, Choice choice) {
    List<Request> asked = terms.asking(Action.INDEX);
    JoinSite join = terms.site;
    if (!asked.isEmpty()
        || !terms.isOpenToAuto(choice)
        || join.node.pairs.branches.isEmpty()
        || !pays(join.sizedInputs(), join.output.pairs(), LEAST_PAIRS)) {
      return asked;
    }
    return IntStream.range(0, 2)
        .mapToObj(input -> new Request(Request.AUTO, Action.INDEX, input, ""))
        .collect(toList());
  }

  private static boolean pays(List<InputEstimate> inputs, Rows pairs, double least) {
    double rows = inputs.stream().mapToDouble(input -> input.rows.likely).sum();
    return Costly.isNestedLoop(pairs.likely, rows, least);
  }

  /** Of the inputs that may be, one that fits, then one that was named, then the smaller. */
  private static int toIndex(
      JoinSite join, List<Request> requests, IndexLimits limits, long budget) {
    return IntStream.range(0, 2)
        .filter(input -> input != limits.preserved())
        .boxed()
        .min(
            Comparator.<Integer, Boolean>comparing(
                    input -> !fitsBesideItsHashTable(join.inputs().get(input), budget))
                .thenComparing(
                    input -> requests.stream().noneMatch(request -> request.input == input))
                .thenComparingDouble(input -> indexBytes(join.inputs().get(input))))
        .orElse(1);
  }

  /** It holds each row as objects, as MapReduce's hash table does. */
  private static double indexBytes(JoinInput input) {
    return input.sized().memory(Engine.MR);
  }

  private static boolean fitsBesideItsHashTable(JoinInput input, long budget) {
    return input.sized().memory(input.layout) + indexBytes(input) <= (double) budget;
  }

  @Override
  public Optional<Change> propose(Terms terms, Choice choice) {
    List<Request> requests = requests(terms, choice);
    if (requests.isEmpty()) {
      return Optional.empty();
    }
    JoinSite join = terms.site;
    IndexLimits limits = new IndexLimits(join);
    Optional<String> obstacle = limits.whyNot();
    int streamed =
        choice.kind == Choice.Kind.BROADCAST
            ? choice.streamed
            : choice.kind == Choice.Kind.SHUFFLE || obstacle.isPresent()
                ? -1
                : join.hivesChoice().streamed;
    int input =
        obstacle.isPresent()
            ? requests.get(0).input
            : streamed >= 0 ? 1 - streamed : toIndex(join, requests, limits, terms.budget);
    JoinInput indexed = join.inputs().get(input);
    double room =
        Math.max(
            LEAST_BYTES,
            (double) terms.budget - (streamed < 0 ? 0 : indexed.sized().memory(indexed.layout)));
    if (!obstacle.isPresent()
        && (streamed >= 0 || limits.preserved() >= 0)
        && indexBytes(indexed) > room
        && indexed.sizedBy() != SizedBy.GUESS) {
      obstacle =
          Optional.of(
              "an index of "
                  + indexed.alias()
                  + " takes about "
                  + Words.bytes((long) indexBytes(indexed))
                  + (streamed < 0 ? "" : " beside its hash table")
                  + ", which does not fit the budget of "
                  + Words.bytes(terms.budget));
    }
    boolean byAuto = requests.get(0).source.equals(Request.AUTO);
    if (byAuto && obstacle.isPresent()) {
      return Optional.empty();
    }
    IndexChange change =
        new IndexChange(this, obstacle.isPresent() ? null : limits.plan((long) room));
    Request served =
        requests.stream()
            .filter(request -> request.input == input)
            .findFirst()
            .orElse(requests.get(0));
    for (Request request : byAuto ? Collections.singletonList(served) : requests) {
      change.judge(
          request,
          obstacle,
          served,
          served.input == input ? "" : indexed.alias(),
          join.output.pairs().likely);
    }
    return Optional.of(change);
  }

  @Override
  public Optional<Advice> advise(FiguresAtHand figures, Strategy strategy, Set<Integer> refused) {
    JoinSite join = figures.join;
    Rows pairs = figures.pairs();
    if (join.condition() == ConditionKind.EQUALITY
        || join.condition() == ConditionKind.NONE
        || !pays(figures.inputs, pairs, Costly.MANY_PAIRS)) {
      return Optional.empty();
    }
    IndexLimits limits = new IndexLimits(join);
    String smaller =
        IntStream.range(0, 2)
            .filter(input -> input != limits.preserved())
            .boxed()
            .min(Comparator.comparingDouble(input -> figures.inputs.get(input).rows.likely))
            .map(input -> join.inputs().get(input).alias())
            .orElse("");
    String remedy =
        "; use "
            + (smaller.matches("\\w+") ? "/*+ RANGE_JOIN(" + smaller + ") */, " : "")
            + "a 'then: index' rule or joinpilot.auto";
    String warning =
        join.inputs().stream().map(JoinInput::alias).collect(joining(" and "))
            + " are joined in a nested loop, which tries about "
            + Words.count(Math.round(pairs.likely))
            + " pairs of rows"
            + limits
                .whyNot()
                .map(why -> "; it cannot be indexed, as " + why)
                .orElse(refused.isEmpty() ? remedy : "");
    return Optional.of(() -> Collections.singletonList(warning));
  }
}
