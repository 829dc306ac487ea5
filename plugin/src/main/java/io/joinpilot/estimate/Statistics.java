package io.joinpilot.estimate;

import io.joinpilot.plan.Expr;
import io.joinpilot.plan.JoinNode;
import io.joinpilot.plan.ScanNode;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** Every source of figures: the metastore, files, storage handlers, samples and earlier runs. */
public interface Statistics {
  /** In place of an input's position: the join's result. */
  int OUTPUT = -1;

  Estimate table(ScanNode scan);

  /**
   * Of a scan's rows that pass the {@code given} conditions, the share that pass the others too, if
   * a sample can tell. A row filter of the authorizer's is one of either, so hidden rows never
   * count.
   */
  OptionalDouble sampledShare(ScanNode scan, List<Expr> given, List<Expr> conditions);

  /** The rows that an earlier run counted for this input of this join. */
  OptionalLong countedRows(JoinNode join, int input);
}
