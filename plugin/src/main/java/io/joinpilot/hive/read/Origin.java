package io.joinpilot.hive.read;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.plan.AggregateNode;
import io.joinpilot.plan.ExpandNode;
import io.joinpilot.plan.Expr;
import io.joinpilot.plan.FilterNode;
import io.joinpilot.plan.JoinNode;
import io.joinpilot.plan.PlanNode;
import io.joinpilot.plan.ProjectNode;
import io.joinpilot.plan.ScanNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeFieldDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;

/** Expressions over a node's rows, written over the columns of the one scan that they come from. */
public final class Origin {
  /** Expressions that read each other several times would otherwise grow without end. */
  private static final int MOST_PARTS = 200;

  public final ScanNode scan;
  public final List<ExprNodeDesc> expressions;

  /** Of the filter right after the scan. */
  final List<ExprNodeDesc> conditions = new ArrayList<>();

  /** Whether an outer join on the way may have made the columns NULL. */
  public boolean padded;

  /** Whether a GROUP BY on the way has merged the scan's rows. */
  boolean grouped;

  private Origin(ScanNode scan, List<ExprNodeDesc> expressions) {
    this.scan = scan;
    this.expressions = expressions;
  }

  /** One for each branch of a union; none unless every branch has one. */
  static List<Origin> of(PlanNode node, List<ExprNodeDesc> expressions, ExpressionReader reader) {
    if (node instanceof ScanNode) {
      return new ArrayList<>(Collections.singletonList(new Origin((ScanNode) node, expressions)));
    } else if (node instanceof ProjectNode) {
      Map<String, Expr> columns = ((ProjectNode) node).columns;
      return beneath(((ProjectNode) node).input, expressions, columns, reader);
    } else if (node instanceof JoinNode) {
      return ofJoin((JoinNode) node, expressions, reader);
    } else if (node instanceof AggregateNode) {
      AggregateNode groups = (AggregateNode) node;
      List<Origin> found =
          groups.keys.keySet().containsAll(Expressions.columns(expressions).keySet())
              ? beneath(groups.input, expressions, groups.keys, reader)
              : new ArrayList<>();
      found.forEach(origin -> origin.grouped = true);
      return found;
    }
    List<Origin> all = new ArrayList<>();
    for (PlanNode source :
        node instanceof ExpandNode ? Collections.<PlanNode>emptyList() : node.sources()) {
      List<Origin> found = of(source, expressions, reader);
      if (found.isEmpty()) {
        return found;
      }
      if (node instanceof FilterNode && source instanceof ScanNode) {
        ((FilterNode) node)
            .predicate
            .conjuncts()
            .forEach(c -> found.get(0).conditions.add(reader.original(c)));
      }
      all.addAll(found);
    }
    return all;
  }

  private static List<Origin> ofJoin(
      JoinNode join, List<ExprNodeDesc> expressions, ExpressionReader reader) {
    for (int position = 0; position < join.inputs.size(); position++) {
      JoinNode.Input input = join.inputs.get(position);
      if (input.outputs.keySet().containsAll(Expressions.columns(expressions).keySet())) {
        List<Origin> found = beneath(input.source, expressions, input.outputs, reader);
        boolean padded = join.fillsWithNulls(position);
        found.forEach(origin -> origin.padded |= padded);
        return found;
      }
    }
    return Collections.emptyList();
  }

  private static List<Origin> beneath(
      PlanNode input,
      List<ExprNodeDesc> expressions,
      Map<String, Expr> columns,
      ExpressionReader reader) {
    List<ExprNodeDesc> rewritten = new ArrayList<>();
    int[] partsLeft = {MOST_PARTS};
    for (ExprNodeDesc expression : expressions) {
      rewritten.add(
          copy(
              expression,
              name -> Optional.ofNullable(columns.get(name)).map(reader::original),
              partsLeft));
    }
    return partsLeft[0] < 0 ? Collections.emptyList() : of(input, rewritten, reader);
  }

  private static ExprNodeDesc copy(
      ExprNodeDesc part, Function<String, Optional<ExprNodeDesc>> columns, int[] partsLeft) {
    if (--partsLeft[0] < 0) {
      return part;
    }
    if (part instanceof ExprNodeColumnDesc) {
      return columns
          .apply(((ExprNodeColumnDesc) part).getColumn())
          .map(defined -> copy(defined, name -> Optional.empty(), partsLeft))
          .orElse(part);
    }
    List<ExprNodeDesc> arguments = new ArrayList<>();
    Operators.arguments(part)
        .forEach(argument -> arguments.add(copy(argument, columns, partsLeft)));
    if (part instanceof ExprNodeFieldDesc) {
      ExprNodeFieldDesc field = (ExprNodeFieldDesc) part;
      return new ExprNodeFieldDesc(
          part.getTypeInfo(), arguments.get(0), field.getFieldName(), field.getIsList());
    }
    return part instanceof ExprNodeGenericFuncDesc
        ? new ExprNodeGenericFuncDesc(
            part.getTypeInfo(), ((ExprNodeGenericFuncDesc) part).getGenericUDF(), arguments)
        : part;
  }

  /** The scan's column that the one expression is, if it is nothing more. */
  public Optional<ExprNodeColumnDesc> column() {
    return Optional.of(expressions.get(0))
        .filter(ExprNodeColumnDesc.class::isInstance)
        .map(ExprNodeColumnDesc.class::cast);
  }
}
