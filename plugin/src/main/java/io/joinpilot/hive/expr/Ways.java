package io.joinpilot.hive.expr;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.joinpilot.hive.compat.Operators;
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
import org.apache.hadoop.hive.ql.plan.MapredLocalWork;

/** How each doubtful call of one compiled plan is evaluated. */
public final class Ways {
  private final Map<String, List<Use>> byText = new HashMap<>();
  private final Map<String, List<Use>> byKind = new HashMap<>();
  private final List<Use> all = new ArrayList<>();

  /** One place where a call stands. */
  private static final class Use {
    final Doubt doubt;
    final Way way;
    final Chain chain;
    final String place;

    Use(Doubt doubt, Way way, Chain chain, String place) {
      this.doubt = doubt;
      this.way = way;
      this.chain = chain;
      this.place = way + " in " + place;
    }
  }

  /**
   * {@code steered} are the ids of the stages whose join we steered: a conditional among them may
   * choose another branch than Hive's own would.
   */
  public Ways(List<Task<?>> roots, Set<String> steered, HiveConf conf) {
    Doubts doubts = new Doubts(conf);
    Set<Task<?>> ourBranches = branches(roots, steered);
    for (Chain chain : Chain.of(roots)) {
      String place = chain.place() + (ourBranches.contains(chain.stage) ? ", steered" : "");
      Way ofChain = chain.vectorized ? Way.VECTORIZED : Way.ROW_BY_ROW;
      for (Operator<?> operator : chain.operators) {
        doubts.ofItself(operator).forEach(doubt -> add(new Use(doubt, ofChain, chain, place)));
        for (ExprNodeDesc expression : Operands.of(operator)) {
          for (Doubt doubt : doubts.in(expression, Operands.filter(operator))) {
            add(new Use(doubt, Way.of(chain, operator, expression), chain, place));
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
          branches.add(branch);
          if (branch.getWork() instanceof MapredLocalWork) {
            branches.addAll(branch.getChildTasks());
          }
        }
      }
    }
    return branches;
  }

  private void add(Use use) {
    all.add(use);
    byText.computeIfAbsent(use.doubt.text, key -> new ArrayList<>()).add(use);
    byKind.computeIfAbsent(use.doubt.kind, key -> new ArrayList<>()).add(use);
  }

  /** Converting a join renames the columns in its conditions, so the text may not be found. */
  private List<Use> uses(Doubt doubt) {
    return byText.getOrDefault(
        doubt.text, byKind.getOrDefault(doubt.kind, Collections.emptyList()));
  }

  /** The one way in which this plan evaluates all of these, if there is one. */
  Optional<Way> ofAll(List<Doubt> doubts) {
    Set<Way> ways = EnumSet.noneOf(Way.class);
    doubts.forEach(doubt -> uses(doubt).forEach(use -> ways.add(use.way)));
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
    for (Use ours : steered.all) {
      List<Use> hives = uses(ours.doubt);
      Set<Way> ways = hives.stream().map(use -> use.way).collect(toSet());
      if (ways.size() == 1 && !ways.contains(ours.way)) {
        return Optional.of(
            ours.doubt.name
                + " runs "
                + hives.get(0).way
                + " in Hive's plan, and could give other values "
                + ours.way);
      }
      if (ways.size() > 1 && !places(hives).equals(places(steered.uses(ours.doubt)))) {
        return Optional.of(
            ours.doubt.name
                + " runs both vectorized and row by row in Hive's plan, and could give other"
                + " values if either changed");
      }
    }
    return Optional.empty();
  }

  private static List<String> places(List<Use> uses) {
    return uses.stream().map(use -> use.place).sorted().collect(toList());
  }
}
