package io.joinpilot.hive.mr;

import static java.util.stream.Collectors.toList;

import io.joinpilot.decide.BudgetShares;
import io.joinpilot.decide.HashTableLoad;
import io.joinpilot.estimate.Types;
import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Splice;
import io.joinpilot.hive.compat.TaskHeap;
import io.joinpilot.hive.read.JoinEdge;
import io.joinpilot.hive.read.PlannedJoin;
import io.joinpilot.hive.steer.DecidedJoin;
import io.joinpilot.join.HashTableSize;
import io.joinpilot.join.Strategy;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.exec.ConditionalTask;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.plan.ConditionalResolverCommonJoin.ConditionalResolverCommonJoinCtx;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.MapredLocalWork;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Puts a conditional stage that we forced under the budget. */
final class LocalTaskGuard {
  /** As on Tez. */
  private static final long LEAST_LIMIT = 1 << 20;

  private LocalTaskGuard() {}

  /** {@code aliases} are those of each input in the join's own job. */
  static void install(
      ConditionalTask conditional,
      DecidedJoin decided,
      List<Set<String>> aliases,
      long budget,
      Context context) {
    long limit =
        Math.max(
            LEAST_LIMIT,
            (long) BudgetShares.ofEachInput(decided.broadcast().hashedInputs(), (double) budget));
    ConditionalResolverCommonJoinCtx choice =
        (ConditionalResolverCommonJoinCtx) conditional.getResolverCtx();
    Map<Set<String>, String> hashed = new HashMap<>();
    for (Task<?> branch : choice.getTaskToAliases().keySet()) {
      Operator<?> join = MapReduceJoin.ownJoin(branch).orElseThrow(IllegalStateException::new);
      for (int position : PlannedJoin.hashedBy(join, Strategy.MAP)) {
        hashed.put(aliases.get(position), decided.inputs.get(position).alias);
        File folder = new File(context.getLocalScratchDir(false).toUri().getPath());
        check(join, (byte) position, limit, new File(folder, "cut-off-" + UUID.randomUUID()));
      }
    }
    HashTableLoad load = HashTableLoad.ours(decided.broadcast().hashedInputs(), budget);
    conditional.setResolver(
        new MeasuringResolver(
            hashed,
            limit,
            (long) load.bytes(),
            (long)
                Math.min((double) Math.min(budget, TaskHeap.serversAllowance()), load.maxBytes())));
  }

  private static void check(Operator<?> join, byte position, long limit, File marker) {
    Operator<?> feeder = Operators.parents(join).get(position);
    JoinEdge edge = new JoinEdge(join, position, feeder);
    List<HashTableSize.Field> fields = new ArrayList<>();
    List<ExprNodeDesc> variable = new ArrayList<>();
    for (List<ExprNodeDesc> columns : Arrays.asList(edge.keys, edge.values)) {
      for (ExprNodeDesc column : columns) {
        int fixed = Types.fixedBytes(column.getTypeString());
        fields.add(fixed >= 0 ? HashTableSize.Field.fixed(fixed) : HashTableSize.Field.variable(0));
        if (fixed < 0) {
          variable.add(column.clone());
        }
      }
    }
    List<ExprNodeDesc> arguments = new ArrayList<>();
    for (Object constant :
        Arrays.asList(limit, (long) HashTableSize.rowOfObjects(fields), marker)) {
      arguments.add(new ExprNodeConstantDesc(constant.toString()));
    }
    arguments.addAll(variable);
    Splice.filter(
        feeder,
        new ExprNodeGenericFuncDesc(TypeInfoFactory.booleanTypeInfo, new BudgetCheck(), arguments));
  }

  /** The files that a local task's checks leave if they cut it off; none if it is not guarded. */
  static List<File> markers(Task<?> task) {
    return checks(task).stream()
        .map(check -> ((ExprNodeConstantDesc) check.getChildren().get(2)).getValue().toString())
        .map(File::new)
        .collect(toList());
  }

  static void drawOn(ServerHeap share, Task<?> task) {
    checks(task).forEach(check -> ((BudgetCheck) check.getGenericUDF()).drawOn(share));
  }

  private static List<ExprNodeGenericFuncDesc> checks(Task<?> task) {
    if (!(task.getWork() instanceof MapredLocalWork)) {
      return Collections.emptyList();
    }
    Collection<Operator<?>> scans = HiveApi.aliasToWork((MapredLocalWork) task.getWork()).values();
    return Operators.descs(Operators.from(Operators.copy(scans)), FilterDesc.class)
        .map(FilterDesc::getPredicate)
        .filter(LocalTaskGuard::isCheck)
        .map(ExprNodeGenericFuncDesc.class::cast)
        .collect(toList());
  }

  private static boolean isCheck(ExprNodeDesc test) {
    return test instanceof ExprNodeGenericFuncDesc
        && ((ExprNodeGenericFuncDesc) test).getGenericUDF() instanceof BudgetCheck;
  }
}
