package io.joinpilot.hive.read;

import static java.util.stream.Collectors.toSet;

import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.plan.Expr;
import io.joinpilot.plan.FilterNode;
import io.joinpilot.plan.JoinNode;
import io.joinpilot.plan.PlanNode;
import io.joinpilot.plan.ScanNode;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;

/**
 * Of {@code s.day = d.day AND d.day = 3} Hive makes a filter on each side, and a join with no key.
 * Only the statement's text tells that from a cross join of two filtered tables.
 */
final class ConstantKeys {
  private ConstantKeys() {}

  static boolean tie(JoinSites sites, JoinNode join) {
    List<PlanNode> second = JoinSites.beneath(join.inputs.get(1).source);
    List<PlanNode> first = JoinSites.beneath(join.inputs.get(0).source);
    Map<String, Set<String>> one = constants(sites, first);
    Map<String, Set<String>> other = constants(sites, second);
    if (one.isEmpty() || other.isEmpty()) {
      return false;
    }
    List<List<Set<String>>> equalities = sites.surroundings.equatedColumns();
    for (List<Set<String>> sides : equalities) {
      for (int side = 0; side < 2; side++) {
        if (!Collections.disjoint(sides.get(side), one.keySet())
            && !Collections.disjoint(sides.get(1 - side), other.keySet())) {
          return true;
        }
      }
    }
    // A subquery may have renamed the columns, and a view's text is not the statement's.
    boolean sameValue =
        one.values().stream().anyMatch(values -> !values.isEmpty() && other.containsValue(values));
    return sameValue
        && (!equalities.isEmpty()
            || Stream.concat(first.stream(), second.stream())
                .anyMatch(node -> isInAView(sites, node)));
  }

  private static boolean isInAView(JoinSites sites, PlanNode node) {
    Operator<?> scan = node instanceof ScanNode ? sites.plan.operator((ScanNode) node) : null;
    return scan instanceof TableScanOperator && ((TableScanOperator) scan).isInsideView();
  }

  /** The columns that have at most one value, with that value. */
  private static Map<String, Set<String>> constants(JoinSites sites, List<PlanNode> nodes) {
    Map<String, Set<String>> constants = new HashMap<>();
    for (PlanNode node : nodes) {
      if (node instanceof FilterNode) {
        ((FilterNode) node)
            .predicate.conjuncts().stream()
                .filter(each -> each.name.matches("equal(ns)?") && each.kind == Expr.Kind.CALL)
                .forEach(equality -> add(equality, constants));
      } else if (node instanceof ScanNode) {
        TableRead read = sites.plan.table((ScanNode) node);
        for (FieldSchema key : read.table.getPartCols()) {
          Set<String> values =
              read.partitions().stream()
                  .map(partition -> partition.getSpec().get(key.getName()))
                  .distinct()
                  .limit(2)
                  .collect(toSet());
          if (values.size() < 2) {
            constants.put(key.getName(), values);
          }
        }
      }
    }
    return constants;
  }

  private static void add(Expr equality, Map<String, Set<String>> constants) {
    for (Expr literal : equality.arguments) {
      for (Expr part :
          Operators.reach(
              literal.isLiteral() ? equality.arguments : Collections.<Expr>emptyList(),
              each -> each.arguments)) {
        if (part.kind == Expr.Kind.COLUMN) {
          constants.put(part.name, Collections.singleton(String.valueOf(literal.value)));
        }
      }
    }
  }
}
