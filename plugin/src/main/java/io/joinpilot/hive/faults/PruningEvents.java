package io.joinpilot.hive.faults;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.hive.compat.Operators;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.plan.DynamicPruningEventDesc;

/** The faults of dynamic partition pruning. */
final class PruningEvents {
  private PruningEvents() {}

  /**
   * Hive copies a vertex for each branch of a union. Hive 3.1 then loses track of a scan in one
   * union that a copied vertex prunes, and fails to compile. Without the pruning the rows are the
   * same.
   */
  static void dropBetweenUnions(SteeredPlan plan) {
    events(plan).filter(PruningEvents::isBetweenUnions).forEach(HiveApi::removeBranch);
  }

  /** The set of wanted values fails when it compares the first second of 1970 with a NULL. */
  static void dropForTheFirstSecond(SteeredPlan plan) {
    events(plan).filter(event -> mayMeetTheFirstSecond(plan, event)).forEach(HiveApi::removeBranch);
  }

  /** One that has been dropped is still among the plan's operators, but no scan feeds it. */
  private static Stream<Operator<?>> events(SteeredPlan plan) {
    return plan.operators.stream()
        .filter(event -> event.getConf() instanceof DynamicPruningEventDesc)
        .filter(
            event ->
                Operators.reach(Collections.singletonList(event), Operators::parents).stream()
                    .anyMatch(TableScanOperator.class::isInstance));
  }

  private static boolean mayMeetTheFirstSecond(SteeredPlan plan, Operator<?> event) {
    return ((DynamicPruningEventDesc) event.getConf())
            .getPartKey()
            .getTypeString()
            .equals("timestamp")
        && plan.scans.stream()
            .flatMap(scan -> scan.partitions().stream())
            .flatMap(partition -> partition.getValues().stream())
            .anyMatch(value -> value.startsWith("1970-01-01"));
  }

  private static boolean isBetweenUnions(Operator<?> event) {
    return !HiveFeatures.hasAntiJoins()
        && meetsUnion(
            ((DynamicPruningEventDesc) event.getConf()).getTableScan(), Operators::children)
        && meetsUnion(event, Operators::parents);
  }

  /** Within its own vertex. */
  private static boolean meetsUnion(
      Operator<?> start, Function<Operator<?>, List<Operator<?>>> step) {
    return Operators.untilShuffle(Collections.singletonList(start), step).stream()
        .anyMatch(operator -> operator.getName().equals("UNION"));
  }
}
