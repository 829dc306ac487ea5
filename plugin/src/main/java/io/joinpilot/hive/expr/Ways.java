package io.joinpilot.hive.expr;

import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Works;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.ConditionalTask;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;

/** How each doubtful call of one compiled plan is evaluated. */
public final class Ways {
  private final Map<String, Uses> byText = new HashMap<>();
  private final Map<String, Uses> byKind = new HashMap<>();
  private final List<Use> all = new ArrayList<>();

  /** One place where a call stands. */
  private static final class Use {
    final Doubt doubt;
    final Way way;
    final Chain chain;
    final String place;

    /** The calls that get its result before that is cut to its type. */
    final Set<String> uncutIn;

    Use(Doubt doubt, Way way, Chain chain, String place, Set<String> uncutIn) {
      this.uncutIn = uncutIn;
      this.doubt = doubt;
      this.way = way;
      this.chain = chain;
      this.place = way + " in " + place;
    }
  }

  /** The places where calls of one text, or of one kind, stand. */
  private static final class Uses {
    static final Uses NONE = new Uses();

    final Set<Way> ways = EnumSet.noneOf(Way.class);
    final Map<String, Integer> byPlace = new HashMap<>();
    final Set<Set<String>> uncutIn = new HashSet<>();
    int count;

    void add(Use use) {
      ways.add(use.way);
      byPlace.merge(use.place, 1, Integer::sum);
      uncutIn.add(use.uncutIn);
      count++;
    }
  }

  /**
   * {@code steered} are the ids of the stages whose join we steered: a conditional among them may
   * choose another branch than Hive's own would.
   */
  public Ways(List<Task<?>> roots, Set<String> steered, HiveConf conf) {
    Doubts doubts = new Doubts(conf);
    Set<Task<?>> ourBranches = branches(roots, steered);
    Set<Task<?>> idle = IdleStages.of(roots, steered, conf);
    List<Chain> chains = Chain.of(roots);
    chains.removeIf(chain -> idle.contains(chain.stage));
    for (Chain chain : chains) {
      String place = chain.place() + (ourBranches.contains(chain.stage) ? ", steered" : "");
      Way ofChain = chain.vectorized ? Way.VECTORIZED : Way.ROW_BY_ROW;
      for (Operator<?> operator : chain.operators) {
        doubts
            .ofItself(operator)
            .forEach(doubt -> add(new Use(doubt, ofChain, chain, place, Collections.emptySet())));
        for (ExprNodeDesc expression : Operands.of(operator)) {
          List<Doubt> found = doubts.in(operator, expression);
          if (!found.isEmpty()) {
            Way way = Way.of(chain, operator, expression);
            Set<String> uncutIn =
                way == Way.VECTORIZED_UNCUT
                    ? LaterUses.of(operator, expression)
                    : Collections.emptySet();
            found.forEach(doubt -> add(new Use(doubt, way, chain, place, uncutIn)));
          }
        }
      }
    }
  }

  private static Set<Task<?>> branches(List<Task<?>> roots, Set<String> conditionals) {
    Set<Task<?>> branches = new HashSet<>();
    for (Task<?> stage : Operators.tasks(roots)) {
      if (stage instanceof ConditionalTask && conditionals.contains(stage.getId())) {
        for (Task<?> branch : ((ConditionalTask) stage).getListTasks()) {
          Collections.addAll(branches, branch, Works.job(branch));
        }
      }
    }
    return branches;
  }

  private void add(Use use) {
    all.add(use);
    byText.computeIfAbsent(use.doubt.text, key -> new Uses()).add(use);
    byKind.computeIfAbsent(use.doubt.kind, key -> new Uses()).add(use);
  }

  private Uses ofText(Doubt doubt) {
    return byText.getOrDefault(doubt.text, Uses.NONE);
  }

  private Uses ofKind(Doubt doubt) {
    return byKind.getOrDefault(doubt.kind, Uses.NONE);
  }

  /** The one way in which this plan evaluates all of these, if there is one. */
  Optional<Way> ofAll(List<Doubt> doubts) {
    Set<Way> ways = EnumSet.noneOf(Way.class);
    doubts.forEach(
        doubt ->
            ways.addAll(
                (!doubt.mayBeRenamed && ofText(doubt).count > 0 ? ofText(doubt) : ofKind(doubt))
                    .ways));
    return ways.size() == 1 ? ways.stream().findFirst() : Optional.empty();
  }

  /** Whether keeping each call's row-by-row code is all that another plan needs, whatever it is. */
  public boolean areAllRowByRow() {
    return all.stream().allMatch(use -> use.way == Way.ROW_BY_ROW && !use.chain.scansOnTez);
  }

  boolean vectorizeNarrowResults() {
    return all.stream().anyMatch(use -> use.doubt.narrow && use.way != Way.ROW_BY_ROW);
  }

  /** The first call that the steered plan evaluates otherwise than this one, which is Hive's. */
  public Optional<String> difference(Ways steered) {
    Set<String> seen = new HashSet<>();
    for (Use use : steered.all) {
      Doubt doubt = use.doubt;
      // A text that has more uses than before may have been taken on by a renamed call.
      boolean sameText = !doubt.mayBeRenamed && steered.ofText(doubt).count <= ofText(doubt).count;
      Uses hives = sameText ? ofText(doubt) : ofKind(doubt);
      Uses ours = sameText ? steered.ofText(doubt) : steered.ofKind(doubt);
      if (hives.ways.isEmpty()) {
        return Optional.of(doubt.name + " was not found in Hive's plan, to see how it runs there");
      } else if (hives.ways.size() == 1 && !hives.ways.contains(use.way)) {
        return Optional.of(
            doubt.name
                + " runs "
                + hives.ways.iterator().next()
                + " in Hive's plan, and could give other values "
                + use.way);
      } else if (hives.ways.size() > 1
          && seen.add(sameText ? doubt.text : doubt.kind)
          && !hives.byPlace.equals(ours.byPlace)) {
        return Optional.of(
            doubt.name
                + " runs both vectorized and row by row in Hive's plan, and could give other"
                + " values if either changed");
      } else if (!hives.uncutIn.contains(use.uncutIn)) {
        return Optional.of(
            doubt.name
                + " may overflow its type, and would be cut to it at another step than in Hive's plan");
      }
    }
    return Optional.empty();
  }
}
