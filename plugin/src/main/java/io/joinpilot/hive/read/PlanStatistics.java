package io.joinpilot.hive.read;

import static java.util.stream.Collectors.toList;

import io.joinpilot.estimate.Estimate;
import io.joinpilot.estimate.Statistics;
import io.joinpilot.hive.table.TableEstimate;
import io.joinpilot.plan.Expr;
import io.joinpilot.plan.JoinNode;
import io.joinpilot.plan.ScanNode;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;

/** The figures for one plan, fetched to a given depth. */
final class PlanStatistics implements Statistics {
  /** Each costs more than the one before. */
  enum Depth {
    METASTORE,
    FILES,
    SAMPLES
  }

  private final PlanReader plan;
  private final Depth depth;
  private final BiFunction<JoinNode, Integer, OptionalLong> counts;

  PlanStatistics(PlanReader plan, Depth depth, BiFunction<JoinNode, Integer, OptionalLong> counts) {
    this.plan = plan;
    this.depth = depth;
    this.counts = counts;
  }

  @Override
  public Estimate table(ScanNode scan) {
    return TableEstimate.of(plan.table(scan), depth != Depth.METASTORE);
  }

  @Override
  public OptionalDouble sampledShare(ScanNode scan, List<Expr> given, List<Expr> conditions) {
    return depth == Depth.SAMPLES
        ? plan.table(scan).sampledShare(originals(given), originals(conditions))
        : OptionalDouble.empty();
  }

  private List<ExprNodeDesc> originals(List<Expr> conditions) {
    return conditions.stream().map(plan.expressions::original).collect(toList());
  }

  @Override
  public OptionalLong countedRows(JoinNode join, int input) {
    return depth == Depth.METASTORE ? OptionalLong.empty() : counts.apply(join, input);
  }
}
