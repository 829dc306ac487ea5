package io.joinpilot.hive.read;

import static java.util.stream.Collectors.toList;

import io.joinpilot.decide.HivesChoice;
import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.compat.HivesBigTable;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.hive.table.Tables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.exec.JoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.parse.ParseContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.DynamicPruningEventDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;

/** The operator tree in the middle of planning, still in one piece. */
public final class LiveGraph implements PlanGraph {
  private final ParseContext parse;
  private final Tables tables;
  private final List<Operator<?>> operators;
  private final Set<Operator<?>> pruned = new HashSet<>();

  public LiveGraph(ParseContext parse, Tables tables) {
    this.parse = parse;
    this.tables = tables;
    operators = Operators.from(HiveApi.topOps(parse).values());
    for (Operator<?> operator : operators) {
      if (operator.getConf() instanceof DynamicPruningEventDesc) {
        pruned.add(((DynamicPruningEventDesc) operator.getConf()).getTableScan());
      }
    }
  }

  /** As they stood when this graph was made. */
  @Override
  public List<Operator<?>> operators() {
    return operators;
  }

  /** Without the runtime filters that Hive is going to take out again. */
  List<Operator<?>> lastingOperators() {
    Set<Operator<?>> lasting = new HashSet<>(operators);
    HiveApi.runtimeFilters(parse)
        .forEach(
            (sink, filter) -> {
              Operator<?> step = sink;
              while (!keepsRuntimeFilters(filter.getTsOp(), parse.getConf())
                  && step.getNumChild() < 2
                  && step.getNumParent() == 1) {
                lasting.remove(step);
                step = Operators.parents(step).get(0);
              }
            });
    return new ArrayList<>(lasting);
  }

  public List<Operator<?>> joins() {
    return operators.stream().filter(Operators::isJoin).collect(toList());
  }

  @Override
  public void lendCounts(Context other) {
    other.setStatsSource(parse.getContext().getStatsSource());
  }

  /** Reads the scans that feed a join, and no other. */
  public void readJoinedTables() {
    tables(Operators.reach(joins(), Operators::parents));
  }

  @Override
  public boolean isPrunedAtRunTime(Operator<?> scan) {
    if (!(scan instanceof TableScanOperator)) {
      return false;
    }
    return pruned.contains(scan)
        || (keepsRuntimeFilters(scan, parse.getConf())
            && HiveApi.runtimeFilters(parse).values().stream()
                .anyMatch(filter -> filter.getTsOp().equals(scan)));
  }

  /**
   * Hive adds a runtime filter for every join at first, and keeps it only for a very large table.
   */
  public static boolean keepsRuntimeFilters(Operator<?> scan, Configuration conf) {
    long large = conf.getLong("hive.tez.bigtable.minsize.semijoin.reduction", Long.MAX_VALUE);
    return scan.getStatistics() != null && scan.getStatistics().getNumRows() >= large;
  }

  @Override
  public HivesChoice hivesChoice(Operator<?> join, JoinSite site) {
    boolean converts =
        parse.getConf().getBoolean(HiveKeys.AUTO_CONVERT, true) && !parse.getDisableMapJoin();
    return converts && join instanceof JoinOperator && join.getStatistics() != null
        ? new HivesChoice(HivesBigTable.of((JoinOperator) join, parse), false)
        : HivesChoice.SHUFFLE;
  }

  @Override
  public List<Operator<?>> parents(Operator<?> operator) {
    return Operators.parents(operator);
  }

  @Override
  public List<List<Operator<?>>> inputs(Operator<?> join) {
    List<List<Operator<?>>> inputs = new ArrayList<>();
    Operators.parents(join).forEach(parent -> inputs.add(Collections.singletonList(parent)));
    return inputs;
  }

  @Override
  public Optional<TableRead> table(Operator<?> operator) {
    if (!(operator instanceof TableScanOperator)) {
      return Optional.empty();
    }
    TableScanOperator scan = (TableScanOperator) operator;
    return tables.read(
        scan.getConf(),
        table -> {
          try {
            return Tables.stats(parse.getPrunedPartitions(scan).getPartitions());
          } catch (SemanticException e) {
            throw new IllegalStateException(e);
          }
        });
  }

  @Override
  public Object identity(Operator<?> join) {
    return identityOnTez(join);
  }

  /**
   * Tez copies a map join into each branch of a union, and only its file prefix survives that. Any
   * other join hands its array of conditions on to the operator that replaces it.
   */
  public static Object identityOnTez(Operator<?> join) {
    JoinDesc desc = (JoinDesc) join.getConf();
    String prefix = desc instanceof MapJoinDesc ? ((MapJoinDesc) desc).getDumpFilePrefix() : null;
    return prefix != null ? prefix : desc.getConds();
  }
}
