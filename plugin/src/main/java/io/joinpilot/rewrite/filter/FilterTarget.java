package io.joinpilot.rewrite.filter;

import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.read.JoinInput;
import io.joinpilot.hive.read.JoinSites;
import io.joinpilot.hive.read.Origin;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;

/** The scan and the column on which a runtime filter would drop one input's rows. */
final class FilterTarget {
  /** Hive's bloom filters have missed rows of other types. */
  private static final Pattern SAFE_TYPES = Pattern.compile("\\w*int|string|date");

  final TableScanOperator scan;

  /** A column, or an integer column cast to a wider integer. */
  final ExprNodeDesc key;

  private FilterTarget(TableScanOperator scan, ExprNodeDesc key) {
    this.scan = scan;
    this.key = key;
  }

  /** Empty unless the expression is a column, whose value it keeps exactly. */
  static Optional<ExprNodeColumnDesc> columnOf(ExprNodeDesc key) {
    List<String> integers = Arrays.asList("tinyint", "smallint", "int", "bigint");
    ExprNodeDesc inner = FunctionRegistry.isOpCast(key) ? Operators.arguments(key).get(0) : key;
    boolean widens =
        integers.contains(inner.getTypeString())
            && integers.indexOf(inner.getTypeString()) < integers.indexOf(key.getTypeString());
    return Optional.of(widens ? inner : key)
        .filter(ExprNodeColumnDesc.class::isInstance)
        .map(ExprNodeColumnDesc.class::cast);
  }

  /** Empty unless this column of the key comes unchanged from one scan that nothing else reads. */
  static Optional<FilterTarget> of(JoinSites sites, JoinInput input, int key) {
    ExprNodeDesc expression = input.joinKeys().keys.get(key);
    List<Origin> origins = input.joinKeys().origins(Collections.singletonList(expression));
    if (whyNotByKey(input, key).isPresent() || origins.size() != 1) {
      return Optional.empty();
    }
    Table table = sites.plan.table(origins.get(0).scan).table;
    Operator<?> scan = sites.plan.operator(origins.get(0).scan);
    ExprNodeDesc atScan = origins.get(0).expressions.get(0);
    return columnOf(atScan)
        .filter(column -> atScan.getTypeString().equals(expression.getTypeString()))
        .filter(
            column ->
                table.getCols().stream().anyMatch(c -> c.getName().equals(column.getColumn())))
        .filter(
            column ->
                !table.isNonNative()
                    && ScanPath.feedsOnly(sites.graph, scan, input.edges.get(0).feeder))
        .map(column -> new FilterTarget((TableScanOperator) scan, atScan));
  }

  /** For a column of the key that has no target. */
  static String whyNone(JoinSites sites, JoinInput input, int key) {
    List<Origin> origins =
        input.joinKeys().origins(Collections.singletonList(input.joinKeys().keys.get(key)));
    if (whyNotByKey(input, key).isPresent()) {
      return whyNotByKey(input, key).get();
    } else if (origins.size() != 1) {
      return "its key does not come straight from one table's files";
    } else if (!ScanPath.feedsOnly(
        sites.graph, sites.plan.operator(origins.get(0).scan), input.edges.get(0).feeder)) {
      return "a LIMIT, a window or another insert needs all rows of its scan";
    }
    return columnOf(origins.get(0).expressions.get(0)).isPresent()
        ? "its key is not stored in its table's own files"
        : "its key is computed, or cast other than to a wider integer";
  }

  private static Optional<String> whyNotByKey(JoinInput input, int key) {
    String type = input.joinKeys().keys.get(key).getTypeString();
    if (input.joinKeys().nullSafe()[key]) {
      return Optional.of("its key is null-safe, and a filter would drop the NULLs");
    }
    return SAFE_TYPES.matcher(type).matches()
        ? Optional.empty()
        : Optional.of("its key is compared as " + type + ", and not as an integer, string or date");
  }
}
