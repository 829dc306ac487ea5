package io.joinpilot.hive.compat;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.ConditionalTask;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.plan.CommonMergeJoinDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDynamicValueDesc;
import org.apache.hadoop.hive.ql.plan.HashTableSinkDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.SMBJoinDesc;
import org.jspecify.annotations.Nullable;

/**
 * Walks over operators and tasks. Operators are told apart by their descriptors, which stay the
 * same when Hive swaps an operator for a vectorized one.
 */
public final class Operators {
  private Operators() {}

  public static boolean isJoin(Operator<?> operator) {
    return operator.getConf() instanceof JoinDesc
        && !(operator.getConf() instanceof HashTableSinkDesc);
  }

  /** One that builds hash tables. Hive describes its merge joins as map joins too. */
  public static boolean isMapJoin(Operator<?> operator) {
    Object desc = operator.getConf();
    return desc instanceof MapJoinDesc
        && !(desc instanceof CommonMergeJoinDesc || desc instanceof SMBJoinDesc);
  }

  public static List<ExprNodeDesc> arguments(ExprNodeDesc expression) {
    return copy(expression.getChildren());
  }

  /** The names of the values that these expressions get from runtime filters. */
  public static List<String> runtimeValues(List<ExprNodeDesc> expressions) {
    return reach(expressions, Operators::arguments).stream()
        .filter(ExprNodeDynamicValueDesc.class::isInstance)
        .map(value -> ((ExprNodeDynamicValueDesc) value).getDynamicValue().getId())
        .collect(toList());
  }

  public static boolean isShuffle(Operator<?> operator) {
    return operator.getConf() instanceof ReduceSinkDesc;
  }

  /** The descriptors of those that are of one kind. */
  public static <T> Stream<T> descs(Collection<Operator<?>> operators, Class<T> kind) {
    return operators.stream().map(Operator::getConf).filter(kind::isInstance).map(kind::cast);
  }

  public static List<Operator<?>> parents(Operator<?> operator) {
    return copy(operator.getParentOperators());
  }

  public static List<Operator<?>> children(Operator<?> operator) {
    return copy(operator.getChildOperators());
  }

  /** The roots and every operator that they feed. */
  public static List<Operator<?>> from(Collection<? extends Operator<?>> roots) {
    return reach(roots, Operators::children);
  }

  /** The operators that these steps reach within one vertex or stage, its shuffles included. */
  public static List<Operator<?>> untilShuffle(
      Collection<? extends Operator<?>> starts, Function<Operator<?>, List<Operator<?>>> step) {
    return reach(
        starts, operator -> isShuffle(operator) ? Collections.emptyList() : step.apply(operator));
  }

  /** The roots and every task after them, the branches of conditionals included. */
  public static List<Task<?>> tasks(Collection<? extends Task<?>> roots) {
    return reach(
        roots,
        task -> {
          List<Task<?>> next = copy(task.getChildTasks());
          if (task instanceof ConditionalTask) {
            next.addAll(((ConditionalTask) task).getListTasks());
          }
          return next;
        });
  }

  /** Each node once, nearest first. */
  public static <T> List<T> reach(Collection<? extends T> starts, Function<T, List<T>> next) {
    Set<T> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<T> reached = new ArrayList<>();
    addUnseen(starts, seen, reached);
    for (int done = 0; done < reached.size(); done++) {
      addUnseen(next.apply(reached.get(done)), seen, reached);
    }
    return reached;
  }

  private static <T> void addUnseen(Collection<? extends T> nodes, Set<T> seen, List<T> reached) {
    for (T node : nodes) {
      if (seen.add(node)) {
        reached.add(node);
      }
    }
  }

  /** Hive leaves null for an empty list, and for a gap in one. */
  public static <T> List<T> copy(@Nullable Collection<? extends @Nullable T> nodes) {
    List<T> copy = new ArrayList<>();
    if (nodes != null) {
      for (T node : nodes) {
        if (node != null) {
          copy.add(node);
        }
      }
    }
    return copy;
  }
}
