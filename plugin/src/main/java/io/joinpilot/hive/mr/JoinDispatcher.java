package io.joinpilot.hive.mr;

import io.joinpilot.decide.Choice;
import io.joinpilot.decide.HashTableLoad;
import io.joinpilot.decide.MapJoinOption;
import io.joinpilot.hive.compat.ConfSwitch;
import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.read.JoinInput;
import io.joinpilot.hive.steer.DecidedJoin;
import io.joinpilot.hive.steer.JoinDecider;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.ContentSummary;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.exec.ConditionalTask;
import org.apache.hadoop.hive.ql.exec.JoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.mr.MapRedTask;
import org.apache.hadoop.hive.ql.optimizer.GenMapRedUtils;
import org.apache.hadoop.hive.ql.optimizer.physical.CommonJoinTaskDispatcher;
import org.apache.hadoop.hive.ql.optimizer.physical.PhysicalContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.ConditionalResolverCommonJoin.ConditionalResolverCommonJoinCtx;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MapredLocalWork;
import org.apache.hadoop.hive.ql.plan.MapredWork;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.jspecify.annotations.Nullable;

/**
 * Hive's own join conversion, shown for each join the sizes that lead it to our decision. Hive
 * takes later joins first, and merges each map join into the stage after it if both are small.
 */
final class JoinDispatcher extends CommonJoinTaskDispatcher {
  private static final long TOO_LARGE = 1L << 50;

  private final Map<Operator<?>, DecidedJoin> decisions;
  private final JoinDecider decider;
  private final boolean autoConvert;
  private final HiveConf conf;
  private final Map<Task<?>, HashTableLoad> loads = new HashMap<>();
  private final List<ConditionalResolverCommonJoinCtx> conditionals = new ArrayList<>();

  /** Bytes on disk by alias, as Hive would have them. */
  private final Map<String, Long> trueSizes = new HashMap<>();

  /** What Hive is shown instead, for the join at hand. */
  private final Map<String, Long> claimedSizes = new HashMap<>();

  /** Whether a converted join may hash more than is proven to be tiny. */
  boolean mayHashMuch;

  JoinDispatcher(
      PhysicalContext physical,
      Map<Operator<?>, DecidedJoin> decisions,
      JoinDecider decider,
      boolean autoConvert) {
    super(physical);
    this.decisions = decisions;
    this.decider = decider;
    this.autoConvert = autoConvert;
    this.conf = physical.getConf();
  }

  @Override
  public @Nullable Task<?> processCurrentTask(
      MapRedTask task, @Nullable ConditionalTask parent, Context context) throws SemanticException {
    ReduceWork reduce = task.getWork().getReduceWork();
    if (reduce == null || !(reduce.getReducer() instanceof JoinOperator)) {
      return null;
    }
    JoinOperator join = (JoinOperator) reduce.getReducer();
    DecidedJoin decided = decisions.get(join);
    if (decided != null && decided.decision.is(Choice.Kind.SHUFFLE)) {
      join.getConf().setFixedAsSorted(true); // Keeps the skew optimizer's map joins away too.
      return null;
    }
    if (!autoConvert && (decided == null || !decided.isBroadcast())) {
      return null;
    }
    claimedSizes.clear();
    try (ConfSwitch settings = new ConfSwitch(conf)) {
      List<Consumer<Task<?>>> followUp = new ArrayList<>();
      if (!decider.faults().guard(() -> followUp.add(prepare(task, context, decided, settings)))) {
        claimedSizes.clear();
        settings.restoreIn(conf);
      }
      Task<?> converted = convert(task, parent, context, join);
      if (converted != null) {
        decider.faults().guard(() -> followUp.forEach(step -> step.accept(converted)));
      }
      return converted;
    }
  }

  private @Nullable Task<?> convert(
      MapRedTask task, @Nullable ConditionalTask parent, Context context, JoinOperator join) {
    try {
      return super.processCurrentTask(task, parent, context);
    } catch (SemanticException | RuntimeException failure) {
      boolean untouched =
          task.getWork().getReduceWork() != null
              && join.getNumParent() > 0
              && join.getNumChild() > 0;
      if (untouched) {
        decider.faults().note(failure);
      } else {
        decider.faults().hiveFailed(failure);
      }
      return null;
    }
  }

  /** Sets up Hive's conversion of one join, and returns what to do with the task that it makes. */
  private Consumer<Task<?>> prepare(
      MapRedTask task, Context context, @Nullable DecidedJoin decided, ConfSwitch settings)
      throws IOException {
    MapWork work = task.getWork().getMapWork();
    measure(context, work);
    List<Set<String>> aliases = new ArrayList<>();
    for (Operator<?> input : Operators.parents(task.getWork().getReduceWork().getReducer())) {
      aliases.add(GenMapRedUtils.findAliases(work, input));
    }
    Task<?> next = task.getNumChild() == 1 ? task.getChildTasks().get(0) : task;
    HashTableLoad own =
        decided == null ? HashTableLoad.NONE : claimSizes(decided, aliases, settings);
    HashTableLoad merged = own.and(loads.getOrDefault(next, HashTableLoad.NONE));
    if (merged.holdsOurs()) {
      double most = decided == null ? decider.budget() : decided.site.mostBytesWithoutBackup();
      allowMerge(next, aliases, merged.maxBytes() <= Math.min((double) decider.budget(), most));
    }
    int localBefore = localAliases(next).size();
    return converted -> {
      mayHashMuch |= decided == null || !isTiny(decided, converted);
      if (converted instanceof ConditionalTask) {
        restrict((ConditionalTask) converted, decided, aliases);
        if (decided != null && decided.isBroadcast() && !decided.site.whyNoGuard().isPresent()) {
          LocalTaskGuard.install(
              (ConditionalTask) converted, decided, aliases, decider.budget(), context);
        }
      } else {
        boolean wasMerged = localAliases(next).size() > localBefore && !next.equals(task);
        loads.put(wasMerged ? next : converted, wasMerged ? merged : own);
      }
    };
  }

  private static boolean isTiny(DecidedJoin decided, Task<?> converted) {
    if (decided.isBroadcast()) {
      return !decided.broadcast().needsAShare();
    }
    // Hive's choice is judged only by figures that are at hand.
    int streamed =
        decided.site.inputs().stream().allMatch(JoinInput::filesChecked)
                && !(converted instanceof ConditionalTask)
            ? decided.site.hivesChoice().streamed
            : -1;
    return streamed >= 0 && !new MapJoinOption(decided.site, streamed).needsAShare();
  }

  /** Lets each conditional measure earlier stages' output, which is in the session's folders. */
  void finish() {
    for (ConditionalResolverCommonJoinCtx choice : conditionals) {
      choice.setHdfsTmpDir(choice.getHdfsTmpDir().getParent());
      choice.setLocalTmpDir(choice.getLocalTmpDir().getParent());
    }
  }

  /** Returns what this join will hash if it becomes a map join outright. */
  private HashTableLoad claimSizes(
      DecidedJoin decided, List<Set<String>> aliases, ConfSwitch settings) {
    if (decided.isBroadcast()) {
      for (int position = 0; position < aliases.size(); position++) {
        claim(aliases.get(position), position == decided.decision.choice.streamed ? TOO_LARGE : 1);
      }
      long hashedAliases = claimedSizes.values().stream().filter(size -> size == 1).count();
      settings.set(HiveKeys.UNCONDITIONAL_SIZE, hashedAliases);
      settings.set(HiveKeys.SMALL_TABLE_SIZE, hashedAliases);
      // Only a conditional has a backup stage.
      settings.set(HiveKeys.UNCONDITIONAL, !decided.broadcast().needsBackup(decider.budget()));
      return HashTableLoad.ours(decided.broadcast().hashedInputs(), decider.budget());
    }
    decided.decision.neverHashed.forEach(position -> claim(aliases.get(position), TOO_LARGE));
    // Left to itself, Hive streams the largest input that may stream, or one of unknown size.
    return IntStream.range(0, aliases.size())
        .boxed()
        .filter(position -> !decided.site.whyHiveCannotStream(position).isPresent())
        .max(Comparator.comparingLong(position -> shownSize(aliases.get(position))))
        .map(
            streamed ->
                HashTableLoad.hives(
                    new MapJoinOption(decided.site, streamed).hashedInputs(), 1, decider.budget()))
        .orElse(HashTableLoad.NONE);
  }

  private long shownSize(Set<String> aliases) {
    return aliases.stream()
        .mapToLong(
            alias -> claimedSizes.getOrDefault(alias, trueSizes.getOrDefault(alias, TOO_LARGE)))
        .sum();
  }

  /**
   * An alias that both stages use, as they do for intermediate results, stops a merge by itself.
   */
  private void allowMerge(Task<?> next, List<Set<String>> ownAliases, boolean fits) {
    Set<String> hashedNext = new HashSet<>(localAliases(next));
    ownAliases.forEach(hashedNext::removeAll);
    claim(hashedNext, fits ? 0 : TOO_LARGE);
  }

  private void claim(Set<String> aliases, long size) {
    aliases.forEach(alias -> claimedSizes.put(alias, size));
  }

  /** Takes out the branches that hash a banned input, and has a forced branch chosen. */
  private void restrict(
      ConditionalTask task, @Nullable DecidedJoin decided, List<Set<String>> aliases) {
    ConditionalResolverCommonJoinCtx choice =
        (ConditionalResolverCommonJoinCtx) task.getResolverCtx();
    conditionals.add(choice);
    HashMap<String, Long> sizes = new HashMap<>(trueSizes);
    if (decided != null && decided.isBroadcast()) {
      claimedSizes.forEach((alias, size) -> sizes.put(alias, size == TOO_LARGE ? size : 0));
    }
    choice.setAliasToKnownSize(sizes);
    for (int banned :
        decided == null ? Collections.<Integer>emptySet() : decided.decision.neverHashed) {
      for (Task<?> branch : new ArrayList<>(choice.getTaskToAliases().keySet())) {
        if (!aliases.get(banned).equals(choice.getTaskToAliases().get(branch))) {
          choice.getTaskToAliases().remove(branch);
          task.getListTasks().remove(branch);
          task.getWork().getListWorks().remove(branch.getWork());
          branch.removeFromChildrenTasks();
        }
      }
    }
  }

  private void measure(Context context, MapWork work) throws IOException {
    Utilities.getInputSummary(context, work, null);
    HiveApi.pathToAliases(work)
        .forEach(
            (path, aliases) -> {
              ContentSummary summary = context.getCS(path);
              if (summary != null) {
                aliases.forEach(alias -> trueSizes.merge(alias, summary.getLength(), Long::sum));
              }
            });
  }

  @Override
  public long getTotalKnownInputSize(
      Context context, MapWork work, Map<Path, List<String>> paths, Map<String, Long> shown) {
    shown.clear();
    shown.putAll(trueSizes);
    shown.putAll(claimedSizes);
    return paths.values().stream()
        .flatMap(List::stream)
        .distinct()
        .mapToLong(alias -> shown.getOrDefault(alias, 0L))
        .sum();
  }

  /** The same method as Hive 3.1 declares it. */
  @SuppressWarnings("NonApiType")
  public long getTotalKnownInputSize(
      Context context, MapWork work, Map<Path, List<String>> paths, HashMap<String, Long> shown) {
    return getTotalKnownInputSize(context, work, paths, (Map<String, Long>) shown);
  }

  private static Set<String> localAliases(Task<?> task) {
    MapredLocalWork local =
        task.getWork() instanceof MapredWork
            ? ((MapredWork) task.getWork()).getMapWork().getMapRedLocalWork()
            : null;
    return local == null ? Collections.emptySet() : HiveApi.aliasToWork(local).keySet();
  }
}
