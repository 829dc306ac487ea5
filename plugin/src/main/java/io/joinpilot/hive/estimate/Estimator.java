package io.joinpilot.hive.estimate;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.JoinTypes;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.read.JoinEdge;
import io.joinpilot.hive.read.PlanGraph;
import io.joinpilot.hive.table.ColumnStats;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.hive.table.TableSize;
import io.joinpilot.join.StatsState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.optimizer.MapJoinProcessor;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.LimitDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;

/**
 * Carries tables' sizes up through a plan. Hive's own estimates will not do: they start from the
 * statistics that may be stale, and on MapReduce exist only under EXPLAIN.
 */
public final class Estimator {
  /** Operators that add no rows. Any other, such as a table function or a script, may add many. */
  private static final List<String> PASS_THROUGH =
      Arrays.asList("TS", "UNION", "FOR", "PTF", "TNK", "DUMMY_STORE", "MUX", "DEMUX");

  private final PlanGraph graph;
  private final boolean look;
  private final IdentityHashMap<Operator<?>, Flow> flows = new IdentityHashMap<>();

  /** {@code look} is whether to hold the metastore's figures against the files. */
  public Estimator(PlanGraph graph, boolean look) {
    this.graph = graph;
    this.look = look;
  }

  public Side side(List<JoinEdge> feeds) {
    return new Side(
        Flow.union(feeds.stream().map(feed -> flow(feed.source)).collect(Collectors.toList())),
        feeds);
  }

  /** Whether this is a filter whose estimate would differ for other literals. */
  public boolean judgesLiterals(Operator<?> operator) {
    return operator.getConf() instanceof FilterDesc
        && Selectivity.judgesLiterals(
            ((FilterDesc) operator.getConf()).getPredicate(), input(operator));
  }

  private Flow input(Operator<?> operator) {
    return Flow.union(
        graph.parents(operator).stream().map(this::flow).collect(Collectors.toList()));
  }

  private Flow flow(Operator<?> operator) {
    Flow flow = flows.get(operator);
    if (flow == null) {
      flow = Operators.isJoin(operator) ? join(operator) : step(operator);
      flows.put(operator, flow);
    }
    return flow;
  }

  private Flow step(Operator<?> operator) {
    Optional<TableRead> table = graph.table(operator);
    if (table.isPresent()) {
      return scan(table.get(), look);
    }
    Flow input = input(operator);
    Object desc = operator.getConf();
    if (desc instanceof FilterDesc) {
      return Selectivity.filter(((FilterDesc) desc).getPredicate(), input);
    }
    if (desc instanceof SelectDesc) {
      SelectDesc select = (SelectDesc) desc;
      return select.isSelStarNoCompute()
          ? input
          : input.withColumns(
              name -> named(name, select.getOutputColumnNames(), select.getColList(), input));
    }
    if (desc instanceof ReduceSinkDesc) {
      return input.withColumns(name -> shuffled(name, (ReduceSinkDesc) desc, input));
    }
    if (desc instanceof GroupByDesc) {
      return groups((GroupByDesc) desc, input);
    }
    if (desc instanceof LimitDesc && ((LimitDesc) desc).getLimit() >= 0) {
      double limit = ((LimitDesc) desc).getLimit();
      return input.withRows(
          Math.min(limit, input.rows), Math.min(limit, input.ceiling), input.likely);
    }
    return PASS_THROUGH.contains(operator.getName()) ? input : Flow.UNKNOWN;
  }

  static Flow scan(TableRead read, boolean look) {
    TableSize size = read.size(look);
    double ceiling = size.state == StatsState.FRESH ? size.rows : Double.POSITIVE_INFINITY;
    return new Flow(
        size.rows,
        ceiling,
        name -> {
          for (FieldSchema column : read.table.getAllCols()) {
            if (column.getName().equalsIgnoreCase(name)) {
              return new Column(
                  read.alias + "." + column.getName(),
                  column.getType(),
                  read.stats(column.getName(), look),
                  size.rows,
                  () -> read.width(column.getName(), look),
                  false);
            }
          }
          return Column.UNKNOWN;
        });
  }

  private static Column named(
      String name, List<String> names, List<ExprNodeDesc> expressions, Flow input) {
    int index = names.indexOf(name);
    return index < 0 || index >= expressions.size()
        ? Column.UNKNOWN
        : Expressions.column(expressions.get(index), input);
  }

  /** A map join names the columns before its shuffle; everything else, those after it. */
  private static Column shuffled(String name, ReduceSinkDesc sink, Flow input) {
    if (name.startsWith("KEY.")) {
      return named(name.substring(4), HiveApi.keyNames(sink), HiveApi.keyCols(sink), input);
    }
    return name.startsWith("VALUE.")
        ? named(name.substring(6), HiveApi.valueNames(sink), HiveApi.valueCols(sink), input)
        : input.column(name);
  }

  private static Flow groups(GroupByDesc group, Flow input) {
    List<ExprNodeDesc> keys = HiveApi.keys(group);
    int sets = group.isGroupingSetsPresent() ? group.getListGroupingSets().size() : 1;
    double combinations = 1;
    for (ExprNodeDesc key : keys) {
      ColumnStats stats = Expressions.column(key, input).stats;
      combinations *= stats.mostDistinct + (stats.nullShare == 0 ? 0 : 1);
    }
    double rows = keys.isEmpty() ? 1 : sets * Math.min(input.rows, combinations);
    double ceiling = keys.isEmpty() ? 1 : sets * Math.min(input.ceiling, combinations);
    List<String> names = HiveApi.outputNames(group);
    List<AggregationDesc> aggregates = HiveApi.aggregators(group);
    return new Flow(
        rows,
        ceiling,
        sets * input.likely,
        name -> {
          int aggregate = names.indexOf(name) - (names.size() - aggregates.size());
          if (aggregate >= 0) {
            return aggregate(aggregates.get(aggregate), input);
          }
          Column key = named(name, names, keys, input);
          return sets > 1 ? key.with(ColumnStats.NONE) : key;
        });
  }

  /** Only these are as wide as what they aggregate; collect_list is as wide as its group. */
  private static Column aggregate(AggregationDesc aggregate, Flow input) {
    return Arrays.asList("min", "max").contains(aggregate.getGenericUDAFName())
        ? Column.computed(
            ColumnStats.NONE, Expressions.column(HiveApi.parameters(aggregate).get(0), input).width)
        : Column.UNKNOWN;
  }

  private Flow join(Operator<?> join) {
    JoinDesc desc = (JoinDesc) join.getConf();
    List<Side> sides = new ArrayList<>();
    List<Flow> feeders = new ArrayList<>();
    for (List<Operator<?>> input : graph.inputs(join)) {
      sides.add(side(JoinEdge.of(graph, join, sides.size())));
      feeders.add(Flow.union(input.stream().map(this::flow).collect(Collectors.toList())));
    }
    Flow joined = sides.get(0).flow;
    for (int i = 1; i < sides.size(); i++) {
      joined =
          JoinRows.of(JoinTypes.of(desc.getConds()[i - 1]), joined, sides.get(0), sides.get(i));
    }
    return joined.withColumns(name -> joined(name, desc, feeders));
  }

  /** A join's output columns are those of its inputs, one input after the other. */
  private static Column joined(String name, JoinDesc desc, List<Flow> feeders) {
    int index = desc.getOutputColumnNames().indexOf(name);
    for (int position = 0; index >= 0 && position < feeders.size(); position++) {
      List<ExprNodeDesc> columns = Operators.copy(desc.getExprs().get((byte) position));
      if (index < columns.size()) {
        Column column = Expressions.column(columns.get(index), feeders.get(position));
        boolean filled =
            !desc.isNoOuterJoin()
                && !MapJoinProcessor.getBigTableCandidates(desc.getConds()).contains(position);
        return filled ? column.with(column.stats.withAnyNulls()) : column;
      }
      index -= columns.size();
    }
    return Column.UNKNOWN;
  }
}
