package io.joinpilot.hive.read;

import io.joinpilot.hive.compat.Functions;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.join.Strategy;
import io.joinpilot.log.RunRecord;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.LimitDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.UDTFDesc;

/** A join as it stands in the final plan. */
public abstract class PlannedJoin {
  public final Operator<?> operator;
  public final String stage;
  public final Strategy strategy;

  /** The inputs that are hashed, or that a conditional may choose to hash. */
  public final Set<Integer> hashed;

  protected PlannedJoin(
      Operator<?> operator, String stage, Strategy strategy, Set<Integer> hashed) {
    this.operator = operator;
    this.stage = stage;
    this.strategy = strategy;
    this.hashed = hashed;
  }

  /** What has become of it so far, without its id and its inputs' aliases. */
  public abstract RunRecord.Join outcome();

  /** Adds what the engine tells of the tasks that did it, which may take a call to the cluster. */
  public abstract void describeTasks(RunRecord.Join outcome, Configuration conf);

  /** Whether its hash tables are cut off at the budget. */
  public boolean isGuarded() {
    return false;
  }

  /**
   * The operator and each copy of it that may run: in the branches of a union, or of a conditional
   * stage.
   */
  public List<Operator<?>> copies() {
    return Collections.singletonList(operator);
  }

  /**
   * The operator whose output is the rows that this one feeds to a join, without any copies that a
   * rewrite makes.
   */
  protected static Operator<?> withoutCopies(Operator<?> feeder) {
    Operator<?> before = Operators.isShuffle(feeder) ? Operators.parents(feeder).get(0) : feeder;
    return before.getConf() instanceof UDTFDesc
            && Functions.isOurs(((UDTFDesc) before.getConf()).getGenericUDTF())
        ? Operators.parents(before).get(0)
        : feeder;
  }

  /**
   * Whether all rows of an input were sure to pass these operators. A task stops reading once a
   * LIMIT is met, and pruning leaves a scan only the rows that one run's other input has keys for.
   */
  protected static boolean countsAllRows(PlanGraph graph, List<Operator<?>> feeders) {
    List<Operator<?>> after = Operators.untilShuffle(feeders, Operators::children);
    return after.stream().noneMatch(operator -> operator.getConf() instanceof LimitDesc)
        && Operators.reach(feeders, graph::upstream).stream()
            .noneMatch(
                operator -> operator.getName().equals("TNK") || graph.isPrunedAtRunTime(operator));
  }

  /** The inputs that this branch of its conditional hashes; none for any other stage. */
  public Set<Integer> hashedInBranch(String branch) {
    return Collections.emptySet();
  }

  /** The inputs that a join operator of this strategy hashes. */
  public static Set<Integer> hashedBy(Operator<?> join, Strategy strategy) {
    if (strategy == Strategy.SHUFFLE || strategy == Strategy.SORT_MERGE_BUCKET) {
      return Collections.emptySet();
    }
    Set<Integer> hashed = new TreeSet<>();
    for (int position = 0; position < inputCount(join); position++) {
      hashed.add(position);
    }
    hashed.remove(((MapJoinDesc) join.getConf()).getPosBigTable());
    return hashed;
  }

  public static int inputCount(Operator<?> join) {
    return ((JoinDesc) join.getConf()).getConds().length + 1;
  }

  /** The counter of the rows that an operator put out. */
  protected static String rowCounter(Operator<?> operator) {
    return "RECORDS_OUT_OPERATOR_" + operator.getOperatorId();
  }

  protected static boolean tellsOfMemoryFailure(String diagnostics) {
    return diagnostics.contains("OutOfMemoryError")
        || diagnostics.contains("MapJoinMemoryExhaustion")
        || diagnostics.contains("Java heap space")
        || diagnostics.contains("GC overhead limit");
  }
}
