package io.joinpilot.rewrite.spread;

import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.Functions;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.expr.Operands;
import io.joinpilot.hive.read.JoinEdge;
import io.joinpilot.hive.read.JoinInput;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.read.JoinSites;
import io.joinpilot.hive.read.Origin;
import io.joinpilot.hive.table.ServerSafe;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/**
 * What an input's salts can be made of, so that a task that is run again gives each row the same.
 */
final class SaltSource {
  /** More would tell rows apart no better, and cost more. */
  private static final int MOST_STABLE_COLUMNS = 6;

  private static final List<String> KEEP_ORDER = Arrays.asList("TS", "FIL", "SEL", "UNION");

  private final JoinSites sites;
  private final JoinInput input;

  SaltSource(JoinSite join, int position) {
    this.sites = join.sites;
    this.input = join.inputs().get(position);
  }

  /** Empty if there is nothing. */
  Optional<SaltMode> mode() {
    if (comesInOrder()) {
      return Optional.of(SaltMode.IN_ORDER);
    }
    if (input.edges.get(0).values.isEmpty()) {
      return Optional.of(SaltMode.KEY_ONLY);
    }
    return stableColumns().isEmpty() ? Optional.empty() : Optional.of(SaltMode.BY_VALUES);
  }

  private boolean comesInOrder() {
    for (Operator<?> operator :
        Operators.reach(JoinEdge.sources(input.edges), sites.graph::upstream)) {
      if (!KEEP_ORDER.contains(operator.getName())
          || sites.graph.table(operator).filter(read -> read.table.isNonNative()).isPresent()
          // A filter may read a random value that an earlier step has computed.
          || !Functions.areRepeatable(Operands.of(operator))) {
        return false;
      }
    }
    return areRepeatable(input.joinKeys().keys);
  }

  /** Values that a row has from a table, and not from rand(), a sum or a window. */
  List<ExprNodeDesc> stableColumns() {
    return input.edges.get(0).values.stream()
        .filter(value -> value.getTypeInfo().getCategory() == ObjectInspector.Category.PRIMITIVE)
        .limit(10L * MOST_STABLE_COLUMNS)
        .filter(value -> areRepeatable(Collections.singletonList(value)))
        .limit(MOST_STABLE_COLUMNS)
        .collect(toList());
  }

  private boolean areRepeatable(List<ExprNodeDesc> expressions) {
    List<Origin> origins = input.joinKeys().origins(expressions);
    return !origins.isEmpty()
        && origins.stream()
            .allMatch(
                origin -> ServerSafe.over(sites.plan.table(origin.scan).table, origin.expressions));
  }
}
