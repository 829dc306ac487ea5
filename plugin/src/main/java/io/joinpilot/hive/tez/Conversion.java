package io.joinpilot.hive.tez;

import io.joinpilot.decide.Choice;
import io.joinpilot.hive.compat.ConfSwitch;
import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.faults.Remedies;
import io.joinpilot.hive.steer.DecidedJoin;
import io.joinpilot.hive.steer.FaultBarrier;
import io.joinpilot.join.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.JoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.optimizer.ConvertJoinMapJoin;
import org.apache.hadoop.hive.ql.parse.OptimizeTezProcContext;
import org.apache.hadoop.hive.ql.parse.ParseContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.Statistics;

/** Has Hive's own optimizer convert one join, under settings and sizes that leave it one choice. */
final class Conversion {
  private static final long ANY_SIZE = 1L << 45;

  /** Still over the threshold when divided among buckets or reducers. */
  private static final long TOO_LARGE = 1L << 60;

  private final JoinOperator join;
  private final OptimizeTezProcContext context;
  private final ConfSwitch settings;
  private final List<Operator<?>> parents;
  private final List<Statistics> statistics;
  private final Operator<?> child;
  private final StandIn standIn;

  Conversion(ParseContext parse, JoinOperator join, StandIn standIn) {
    this.join = join;
    context = HiveApi.tezContext(parse);
    settings = new ConfSwitch(parse.getConf());
    parents = Operators.parents(join);
    statistics = parents.stream().map(Operator::getStatistics).collect(Collectors.toList());
    child = Operators.children(join).get(0);
    this.standIn = standIn;
  }

  static boolean needsShuffle(DecidedJoin decided) {
    return decided.decision.is(Choice.Kind.SHUFFLE);
  }

  /** Returns the operator that took the join's place. */
  Operator<?> run(Optional<DecidedJoin> decided, boolean followsOurShuffle, FaultBarrier faults)
      throws SemanticException {
    if (followsOurShuffle) {
      // An outer join's rows do not leave the reducer in key order, which Hive would rely on.
      settings.set(HiveKeys.SORT_MERGE_IN_REDUCER, false);
      // Nor are the reducers the buckets that Hive would take them for.
      settings.set(HiveKeys.BUCKET_MAP_JOIN_ON_TEZ, false);
    }
    int position = child.getParentOperators().indexOf(join);
    if (decided.isPresent() && !faults.guard(() -> force(decided.get()))) {
      undo();
    }
    try {
      new ConvertJoinMapJoin().process(join, null, context);
      standIn.detach(join, parents.size());
    } finally {
      faults.guard(this::undo);
    }
    return child.getParentOperators().get(position);
  }

  /** Undoes the conversion of a join to a shuffle. */
  static void putBack(JoinOperator original, Operator<?> merge) {
    original.setParentOperators(new ArrayList<>(merge.getParentOperators()));
    original.setChildOperators(new ArrayList<>(merge.getChildOperators()));
    for (Operator<?> parent : original.getParentOperators()) {
      parent.replaceChild(merge, original);
    }
    for (Operator<?> child : original.getChildOperators()) {
      child.replaceParent(merge, original);
    }
  }

  private void force(DecidedJoin decided) throws SemanticException {
    if (decided.steers()) {
      new Remedies(Engine.TEZ).prepare(join);
    }
    if (needsShuffle(decided)) {
      settings.set(HiveKeys.AUTO_CONVERT, false);
      settings.set(HiveKeys.SORT_MERGE, false);
    } else if (decided.isBroadcast()) {
      settings.set(HiveKeys.AUTO_CONVERT, true);
      settings.set(HiveKeys.UNCONDITIONAL_SIZE, ANY_SIZE);
      settings.set(HiveKeys.PARTITIONED_HASH, false);
      settings.set(HiveKeys.BUCKET_MAP_JOIN_ON_TEZ, false);
      settings.set("hive.auto.convert.join.hashtable.max.entries", -1);
      settings.set(HiveKeys.CARTESIAN_EDGE, false);
      for (int position = 0; position < parents.size(); position++) {
        claimSize(position, position == decided.decision.choice.streamed ? TOO_LARGE : 1);
      }
    } else {
      decided.decision.neverHashed.forEach(position -> claimSize(position, TOO_LARGE));
    }
  }

  private void claimSize(int position, long bytes) {
    Statistics claimed = new Statistics();
    claimed.setNumRows(1);
    claimed.setDataSize(bytes);
    parents.get(position).setStatistics(claimed);
  }

  private void undo() {
    settings.close();
    for (int position = 0; position < parents.size(); position++) {
      parents.get(position).setStatistics(statistics.get(position));
    }
  }
}
