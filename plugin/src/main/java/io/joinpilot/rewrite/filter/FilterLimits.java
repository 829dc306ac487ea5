package io.joinpilot.rewrite.filter;

import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.read.JoinInput;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.read.Origin;
import io.joinpilot.join.JoinType;
import io.joinpilot.plan.Expr;
import io.joinpilot.plan.JoinNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDescUtils;
import org.apache.hadoop.hive.ql.plan.SelectDesc;

/** Which inputs of one join can be filtered on Tez, and by what. */
final class FilterLimits {
  private final JoinSite join;
  private final JoinNode node;

  FilterLimits(JoinSite join) {
    this.join = join;
    this.node = join.node;
  }

  Optional<String> whyNot(int input) {

    for (String setting : HiveKeys.RUNTIME_FILTERS) {
      if (!join.sites.conf.getBoolean(setting, true)) {
        return Optional.of(setting + " is off");
      }
    }
    Optional<String> why = whyNotByJoin(join, input);
    if (why.isPresent()) {
      return why;
    }
    return filters(input).isEmpty()
        ? Optional.of(whyNone(input))
        : join.sites.counters.whyNoMoreOperators();
  }

  private String whyNone(int input) {
    int keys = node.inputs.get(input).keys.size();
    if (join.inputs().stream().anyMatch(JoinInput::followsUnion)) {
      return "Hive cannot filter to or from the rows of a UNION";
    }
    return IntStream.range(0, keys).anyMatch(key -> target(input, key).isPresent())
        ? "the other side's key is computed, a partition column, or cast other than to a wider integer"
        : FilterTarget.whyNone(join.sites, join.inputs().get(input), 0);
  }

  /** On either engine. */
  static Optional<String> whyNotByJoin(JoinSite join, int input) {
    if (join.preserves(input)) {
      return Optional.of(
          join.inputs().get(input).alias()
              + " is a preserved side, whose rows are kept without a match");
    } else if (!join.node.hasKeys()) {
      return Optional.of("this join has no key");
    }
    return join.inputs().size() == 2 || join.node.types.stream().allMatch(JoinType.INNER::equals)
        ? Optional.empty()
        : Optional.of("Hive has merged it with an outer, semi or anti join");
  }

  List<RuntimeFilter> filters(int input) {
    List<RuntimeFilter> filters = new ArrayList<>();
    for (int key = 0; key < node.inputs.get(input).keys.size(); key++) {
      for (int source = 0; source < join.inputs().size(); source++) {
        Expr theirs = node.inputs.get(source).keys.get(key);
        if (source != input
            && !join.inputs().get(source).followsUnion()
            && theirs.type.equals(node.inputs.get(input).keys.get(key).type)
            && canCollect(join.inputs().get(source), key)
            && target(input, key).isPresent()) {
          filters.add(
              new RuntimeFilter(
                  input,
                  source,
                  key,
                  join.inputs()
                      .get(input)
                      .sized()
                      .shareMatchedBy(join.inputs().get(source).sized(), key)));
        }
      }
    }
    return filters;
  }

  /** Hive collects no keys that the last step has computed, and none of a partition column. */
  private boolean canCollect(JoinInput source, int key) {
    Operator<?> last = source.edges.get(0).source;
    Optional<ExprNodeColumnDesc> column = FilterTarget.columnOf(source.joinKeys().keys.get(key));
    if (!column.isPresent()
        || !(last.getConf() instanceof SelectDesc)
        || last.getColumnExprMap() == null) {
      return column.isPresent();
    }
    ExprNodeDesc selected = last.getColumnExprMap().get(column.get().getColumn());
    return selected == null
        || (ExprNodeDescUtils.getColumnExpr(selected) != null
            && source.joinKeys().origins(Collections.singletonList(column.get())).stream()
                .noneMatch(this::isPartitionColumn));
  }

  private boolean isPartitionColumn(Origin origin) {
    Table table = join.sites.plan.table(origin.scan).table;
    return origin.column().filter(column -> table.isPartitionKey(column.getColumn())).isPresent();
  }

  Optional<FilterTarget> target(int input, int key) {
    return FilterTarget.of(join.sites, join.inputs().get(input), key);
  }
}
