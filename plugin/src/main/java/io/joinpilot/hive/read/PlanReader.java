package io.joinpilot.hive.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.Functions;
import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.JoinTypes;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.join.JoinType;
import io.joinpilot.plan.AggregateNode;
import io.joinpilot.plan.ExpandNode;
import io.joinpilot.plan.Expr;
import io.joinpilot.plan.FilterNode;
import io.joinpilot.plan.JoinNode;
import io.joinpilot.plan.LimitNode;
import io.joinpilot.plan.PlanNode;
import io.joinpilot.plan.ProjectNode;
import io.joinpilot.plan.ScanNode;
import io.joinpilot.plan.UnionNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hive.ql.exec.ColumnInfo;
import org.apache.hadoop.hive.ql.exec.LateralViewJoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.LateralViewJoinDesc;
import org.apache.hadoop.hive.ql.plan.LimitDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.plan.UDTFDesc;

/** Turns Hive's operators into our plan, each once. */
public final class PlanReader {
  /** Operators that add no rows. Any other that is not known here may add many. */
  private static final List<String> PASS_THROUGH =
      Arrays.asList(
          "TS", "UNION", "FOR", "LVF", "PTF", "TNK", "DUMMY_STORE", "MUX", "DEMUX", "SEL", "LIM");

  final ExpressionReader expressions = new ExpressionReader();
  private final PlanGraph graph;
  private final IdentityHashMap<Operator<?>, PlanNode> nodes = new IdentityHashMap<>();
  private final IdentityHashMap<ScanNode, TableRead> tables = new IdentityHashMap<>();
  private final IdentityHashMap<ScanNode, Operator<?>> scans = new IdentityHashMap<>();
  private final Map<Object, JoinNode> joins = new HashMap<>();
  private final Map<String, Integer> twins = new HashMap<>();
  private final Map<Long, Integer> uses = new HashMap<>();

  PlanReader(PlanGraph graph) {
    this.graph = graph;
  }

  public ExprNodeDesc original(Expr expression) {
    return expressions.original(expression);
  }

  public TableRead table(ScanNode scan) {
    return requireNonNull(tables.get(scan));
  }

  public Operator<?> operator(ScanNode scan) {
    return requireNonNull(scans.get(scan));
  }

  /** How many inputs of the joins read so far have these same rows, under the same keys. */
  int uses(JoinNode.Input input) {
    return uses.getOrDefault(input.work(), 1);
  }

  JoinNode join(Operator<?> join) {
    JoinNode node = joins.get(graph.identity(join));
    if (node == null) {
      node = readJoin(join);
      joins.put(graph.identity(join), node);
    }
    return node;
  }

  private PlanNode node(Operator<?> operator) {
    PlanNode node = nodes.get(operator);
    if (node == null) {
      node = Operators.isJoin(operator) ? join(operator) : step(operator);
      nodes.put(operator, node);
    }
    return node;
  }

  private PlanNode union(List<Operator<?>> branches) {
    return branches.size() == 1
        ? node(branches.get(0))
        : new UnionNode(branches.stream().map(this::node).collect(toList()));
  }

  private PlanNode step(Operator<?> operator) {
    Optional<TableRead> table = graph.table(operator);
    if (table.isPresent()) {
      ScanNode scan = scan(table.get());
      scans.put(scan, operator);
      return scan;
    }
    Object desc = operator.getConf();
    if (desc instanceof LateralViewJoinDesc) {
      return lateralView((LateralViewJoinDesc) desc, graph.parents(operator));
    }
    PlanNode input = union(graph.parents(operator));
    if (desc instanceof FilterDesc) {
      return expressions
          .predicate(((FilterDesc) desc).getPredicate())
          .<PlanNode>map(predicate -> new FilterNode(input, predicate))
          .orElse(input);
    } else if (desc instanceof SelectDesc && !((SelectDesc) desc).isSelStarNoCompute()) {
      SelectDesc select = (SelectDesc) desc;
      return new ProjectNode(
          input,
          expressions.named(
              "",
              Operators.copy(select.getOutputColumnNames()),
              Operators.copy(select.getColList())));
    } else if (desc instanceof ReduceSinkDesc) {
      // A map join names the columns before its shuffle; everything else, those after it.
      ReduceSinkDesc sink = (ReduceSinkDesc) desc;
      Map<String, Expr> columns =
          expressions.named("KEY.", HiveApi.keyNames(sink), HiveApi.keyCols(sink));
      columns.putAll(
          expressions.named("VALUE.", HiveApi.valueNames(sink), HiveApi.valueCols(sink)));
      return new ProjectNode(input, columns);
    } else if (desc instanceof GroupByDesc) {
      return aggregate((GroupByDesc) desc, input);
    } else if (desc instanceof LimitDesc && ((LimitDesc) desc).getLimit() >= 0) {
      LimitDesc limit = (LimitDesc) desc;
      return new LimitNode(
          input, (long) limit.getLimit() + (limit.getOffset() == null ? 0 : limit.getOffset()));
    }
    return PASS_THROUGH.contains(operator.getName())
        ? input
        : new ExpandNode(input, tableFunction(operator), Collections.emptyMap());
  }

  private ScanNode scan(TableRead read) {
    List<String> partitions =
        read.partitions().stream().map(p -> p.getValues().toString()).sorted().collect(toList());
    ScanNode scan = new ScanNode(read.alias, read.name(), partitions);
    tables.put(scan, read);
    return scan;
  }

  /** Its arguments are the columns that it is given. */
  private Expr tableFunction(Operator<?> operator) {
    Object desc = operator.getConf();
    List<Operator<?>> parents = graph.parents(operator);
    if (!(desc instanceof UDTFDesc)
        || parents.size() != 1
        || !(parents.get(0).getConf() instanceof SelectDesc)) {
      return Expr.call(Expr.USERS_FUNCTION, "void", Collections.emptyList());
    }
    return Expr.call(
        Functions.name(((UDTFDesc) desc).getGenericUDTF()),
        "void",
        expressions.read(((SelectDesc) parents.get(0).getConf()).getColList()));
  }

  /** Hive forks the rows, and puts each together again with what the function makes of it. */
  private PlanNode lateralView(LateralViewJoinDesc view, List<Operator<?>> branches) {
    Operator<?> kept = branches.get(LateralViewJoinOperator.SELECT_TAG);
    Operator<?> function = branches.get(LateralViewJoinOperator.UDTF_TAG);
    while (function.getConf() instanceof FilterDesc) {
      function = graph.parents(function).get(0);
    }
    List<String> names = HiveApi.outputNames(view);
    List<ColumnInfo> columns = HiveApi.columns(kept);
    Map<String, Expr> repeated = new HashMap<>();
    for (int index = 0;
        index < Math.min(view.getNumSelColumns(), Math.min(names.size(), columns.size()));
        index++) {
      repeated.put(
          names.get(index),
          Expr.column(columns.get(index).getInternalName(), columns.get(index).getTypeName()));
    }
    return new ExpandNode(node(kept), tableFunction(function), repeated);
  }

  private AggregateNode aggregate(GroupByDesc group, PlanNode input) {
    List<String> names = HiveApi.outputNames(group);
    List<AggregationDesc> calls = HiveApi.aggregators(group);
    Map<String, Expr> aggregates = new HashMap<>();
    for (int index = 0; index < calls.size(); index++) {
      AggregationDesc call = calls.get(index);
      aggregates.put(
          names.get(names.size() - calls.size() + index),
          Expr.call(
              call.getGenericUDAFName().toLowerCase(Locale.ROOT),
              "void",
              expressions.read(HiveApi.parameters(call))));
    }
    return new AggregateNode(
        input,
        expressions.named("", names.subList(0, names.size() - calls.size()), HiveApi.keys(group)),
        aggregates,
        group.isGroupingSetsPresent() ? group.getListGroupingSets().size() : 1,
        group.getMode() == GroupByDesc.Mode.HASH);
  }

  private JoinNode readJoin(Operator<?> join) {
    JoinDesc desc = (JoinDesc) join.getConf();
    List<JoinNode.Input> inputs = new ArrayList<>();
    List<Expr> conditions = expressions.read(desc.getResidualFilterExprs());
    List<Expr> onOutput = new ArrayList<>(conditions);
    // A join's output columns are those of its inputs, one input after the other.
    List<String> names = desc.getOutputColumnNames();
    for (byte position = 0; position <= desc.getConds().length; position++) {
      List<ExprNodeDesc> outputs = Operators.copy(desc.getExprs().get(position));
      inputs.add(input(JoinEdge.of(graph, join, position), expressions.named("", names, outputs)));
      names = names.subList(Math.min(outputs.size(), names.size()), names.size());
      conditions.addAll(
          expressions.read(desc.getFilters() == null ? null : desc.getFilters().get(position)));
    }
    List<JoinType> types = Arrays.stream(desc.getConds()).map(JoinTypes::of).collect(toList());
    if (types.stream().allMatch(JoinType.INNER::equals)) {
      for (Operator<?> last = join;
          last.getNumChild() == 1
              && Operators.children(last).get(0).getConf() instanceof FilterDesc; ) {
        last = Operators.children(last).get(0);
        onOutput.add(expressions.read(((FilterDesc) last.getConf()).getPredicate()));
      }
    }
    JoinNode first = new JoinNode(inputs, types, conditions, onOutput, 0);
    inputs.forEach(input -> uses.merge(input.work(), 1, Integer::sum));
    int earlier = twins.merge(first.signature.id(), 1, Integer::sum) - 1;
    return earlier == 0 ? first : new JoinNode(inputs, types, conditions, onOutput, earlier);
  }

  /** The branches of a union name their columns alike, so the first speaks for all. */
  private JoinNode.Input input(List<JoinEdge> edges, Map<String, Expr> outputs) {
    return new JoinNode.Input(
        union(edges.stream().map(edge -> edge.feeder).collect(toList())),
        expressions.read(edges.isEmpty() ? null : edges.get(0).keys),
        expressions.read(edges.isEmpty() ? null : edges.get(0).values),
        outputs);
  }
}
