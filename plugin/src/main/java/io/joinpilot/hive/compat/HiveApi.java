package io.joinpilot.hive.compat;

import static io.joinpilot.hive.compat.Reflection.call;
import static io.joinpilot.hive.compat.Reflection.callWithFlag;
import static io.joinpilot.hive.compat.Reflection.construct;
import static io.joinpilot.hive.compat.Reflection.find;
import static io.joinpilot.hive.compat.Reflection.list;
import static io.joinpilot.hive.compat.Reflection.map;
import static io.joinpilot.hive.compat.Reflection.type;
import static java.util.Objects.requireNonNull;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.AggrStats;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.QueryDisplay;
import org.apache.hadoop.hive.ql.exec.ColumnInfo;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.RowSchema;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.mr.MapredLocalTask;
import org.apache.hadoop.hive.ql.exec.vector.expressions.IdentityExpression;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.lib.TaskGraphWalker;
import org.apache.hadoop.hive.ql.log.PerfLogger;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.optimizer.physical.CommonJoinTaskDispatcher;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.GenTezUtils;
import org.apache.hadoop.hive.ql.parse.OptimizeTezProcContext;
import org.apache.hadoop.hive.ql.parse.ParseContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.parse.SemiJoinBranchInfo;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.ConditionalResolverCommonJoin.ConditionalResolverCommonJoinCtx;
import org.apache.hadoop.hive.ql.plan.ExplainWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FetchWork;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.HiveOperation;
import org.apache.hadoop.hive.ql.plan.LateralViewJoinDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MapredLocalWork;
import org.apache.hadoop.hive.ql.plan.OpTraits;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.PlanUtils;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.stats.Partish;

/** Calls that differ between Hive versions, each found by probing the running Hive. */
public final class HiveApi {
  private HiveApi() {}

  // Hive 3.1 declares these as ArrayList or LinkedHashMap, and later versions as List or Map: a
  // direct call ends in NoSuchMethodError on one or the other.

  public static List<ExprNodeDesc> keyCols(ReduceSinkDesc sink) {
    return list(call(sink, "getKeyCols"));
  }

  /** Whole enough for Hive 3.1 to compare it with another, as it does before a retry. */
  public static ReduceSinkDesc sinkWithoutKeys() {
    ReduceSinkDesc sink = new ReduceSinkDesc();
    for (String columns : Arrays.asList("setKeyCols", "setValueCols", "setPartitionCols")) {
      call(sink, columns, new ArrayList<>());
    }
    sink.setKeySerializeInfo(PlanUtils.getReduceKeyTableDesc(new ArrayList<>(), "", ""));
    return sink;
  }

  public static void setKey(
      ReduceSinkDesc sink,
      List<ExprNodeDesc> keys,
      List<String> names,
      List<ExprNodeDesc> partitioning) {
    call(sink, "setKeyCols", new ArrayList<>(keys));
    call(sink, "setOutputKeyColumnNames", new ArrayList<>(names));
    call(sink, "setPartitionCols", new ArrayList<>(partitioning));
  }

  public static List<ExprNodeDesc> valueCols(ReduceSinkDesc sink) {
    return list(call(sink, "getValueCols"));
  }

  public static List<ExprNodeDesc> partitionCols(ReduceSinkDesc sink) {
    return list(call(sink, "getPartitionCols"));
  }

  /** The list itself, not a copy. */
  public static List<ColumnInfo> columns(Operator<?> operator) {
    return list(call(operator.getSchema(), "getSignature"));
  }

  public static RowSchema schema(List<ColumnInfo> columns) {
    RowSchema schema = new RowSchema();
    call(schema, "setSignature", new ArrayList<>(columns));
    return schema;
  }

  public static Map<Path, PartitionDesc> partitionDescs(MapWork work) {
    return map(call(work, "getPathToPartitionInfo"));
  }

  public static Map<String, String> partitionSpec(PartitionDesc partition) {
    return map(call(partition, "getPartSpec"));
  }

  public static List<PartitionDesc> partitionDescs(FetchWork fetch) {
    return list(call(fetch, "getPartDesc"));
  }

  public static List<String> keyNames(ReduceSinkDesc sink) {
    return list(call(sink, "getOutputKeyColumnNames"));
  }

  public static List<String> valueNames(ReduceSinkDesc sink) {
    return list(call(sink, "getOutputValueColumnNames"));
  }

  public static List<ExprNodeDesc> keys(GroupByDesc group) {
    return list(call(group, "getKeys"));
  }

  public static List<AggregationDesc> aggregators(GroupByDesc group) {
    return list(call(group, "getAggregators"));
  }

  public static List<ExprNodeDesc> parameters(AggregationDesc aggregate) {
    return list(call(aggregate, "getParameters"));
  }

  public static List<String> outputNames(GroupByDesc group) {
    return list(call(group, "getOutputColumnNames"));
  }

  public static List<String> outputNames(LateralViewJoinDesc view) {
    return list(call(view, "getOutputInternalColNames"));
  }

  public static Map<String, Operator<?>> aliasToWork(MapWork work) {
    return map(call(work, "getAliasToWork"));
  }

  public static Map<String, Operator<?>> aliasToWork(MapredLocalWork work) {
    return map(call(work, "getAliasToWork"));
  }

  public static Map<String, FetchWork> aliasToFetch(MapredLocalWork work) {
    return map(call(work, "getAliasToFetchWork"));
  }

  public static List<Path> partitionDirs(FetchWork fetch) {
    return list(call(fetch, "getPartDir"));
  }

  public static Map<Path, List<String>> pathToAliases(MapWork work) {
    return map(call(work, "getPathToAliases"));
  }

  public static Map<String, PartitionDesc> aliasToPartition(MapWork work) {
    return map(call(work, "getAliasToPartnInfo"));
  }

  public static Map<String, Long> knownSizes(ConditionalResolverCommonJoinCtx choice) {
    return map(call(choice, "getAliasToKnownSize"));
  }

  public static Set<String> sampledAliases(MapWork work) {
    return Reflection.<String, Object>map(call(work, "getNameToSplitSample")).keySet();
  }

  public static Map<Operator<?>, SemiJoinBranchInfo> runtimeFilters(ParseContext parse) {
    return map(call(parse, "getRsToSemiJoinBranchInfo"));
  }

  public static Map<String, TableScanOperator> topOps(ParseContext parse) {
    return map(call(parse, "getTopOps"));
  }

  public static void setTopOps(ParseContext parse, Map<String, TableScanOperator> scans) {
    call(parse, "setTopOps", new HashMap<>(scans));
  }

  /** The list itself, not a copy. */
  public static List<Task<?>> rootTasks(ExplainWork explain) {
    return list(call(explain, "getRootTasks"));
  }

  @SuppressWarnings("unchecked")
  public static Set<ReadEntity> inputs(BaseSemanticAnalyzer analyzer) {
    return (Set<ReadEntity>) Objects.requireNonNull(call(analyzer, "getInputs"));
  }

  /** Hive 4 returns what it removed. */
  public static void removeBranch(Operator<?> end) {
    call(new GenTezUtils(), "removeBranch", end);
  }

  /** Hive 3.1 returns a Long. */
  public static long duration(PerfLogger times, String step) {
    return (Long) requireNonNull(call(times, "getDuration", step));
  }

  public static long startTime(PerfLogger times, String step) {
    return (Long) requireNonNull(call(times, "getStartTime", step));
  }

  /** Hive 3.1 keeps this getter to its own package. */
  public static Optional<Throwable> failure(Task<?> task) {
    return Optional.ofNullable((Throwable) call(task, "getException"));
  }

  /** Hive 4 added a flag that asks to check a transactional table's snapshot. */
  public static List<ColumnStatisticsObj> columnStats(
      Hive hive, String database, String table, List<String> columns) {
    return list(callWithFlag(hive, "getTableColumnStatistics", database, table, columns));
  }

  public static List<ColumnStatisticsObj> columnStats(
      Hive hive, String database, String table, List<String> columns, List<String> partitions) {
    AggrStats stats =
        (AggrStats) callWithFlag(hive, "getAggrColStatsFor", database, table, columns, partitions);
    return stats == null || stats.getPartsFound() < partitions.size()
        ? Collections.emptyList()
        : list(stats.getColStats());
  }

  /** Hive 4 asks a storage handler for these; 3.1 has no such call. */
  public static Map<String, String> handlersFigures(Table table) {
    Object handler = table.getStorageHandler();
    return offers(handler, "canProvideBasicStatistics")
        ? map(call(handler, "getBasicStatistics", Partish.buildFor(table)))
        : Collections.emptyMap();
  }

  public static List<ColumnStatisticsObj> handlersColumnStats(Table table, List<String> columns) {
    Object handler = table.getStorageHandler();
    if (!offers(handler, "canProvideColStatistics", table)) {
      return Collections.emptyList();
    }
    // From Hive 4.1 on, handlers override the form that names the columns.
    boolean byName = find(handler.getClass(), "getColStatistics", table, columns).isPresent();
    return list(
        byName
            ? call(handler, "getColStatistics", table, columns)
            : call(handler, "getColStatistics", table));
  }

  private static boolean offers(Object handler, String question, Object... arguments) {
    return find(handler.getClass(), question, arguments).isPresent()
        && Boolean.TRUE.equals(call(handler, question, arguments));
  }

  /** Hive 3.1 also takes a bucketing version. */
  public static OpTraits noTraits() {
    Constructor<?> constructor = OpTraits.class.getConstructors()[0];
    Object[] blanks =
        Arrays.stream(constructor.getParameterTypes())
            .map(type -> type == int.class ? Integer.valueOf(-1) : null)
            .toArray();
    return (OpTraits) construct(constructor, blanks);
  }

  /** Hive 3.1 also takes the read and written entities, which join conversion does not use. */
  public static OptimizeTezProcContext tezContext(ParseContext parse) {
    Constructor<?> constructor = OptimizeTezProcContext.class.getConstructors()[0];
    Object[] all = {parse.getConf(), parse, new HashSet<>(), new HashSet<>()};
    return (OptimizeTezProcContext)
        construct(constructor, Arrays.copyOf(all, constructor.getParameterCount()));
  }

  /** Hive keeps a stage's exit code and its times only where its web page reads them. */
  public static Optional<QueryDisplay.TaskDisplay> shown(Task<?> task) {
    QueryDisplay display = task.queryDisplay;
    return Operators.copy(display == null ? null : display.getTaskDisplays()).stream()
        .filter(shown -> shown.getTaskId().equals(task.getId()))
        .findFirst();
  }

  /** Hive 4 renamed the dispatcher interface in the walker's constructor. */
  public static TaskGraphWalker walker(CommonJoinTaskDispatcher dispatcher) {
    return (TaskGraphWalker) construct(TaskGraphWalker.class.getConstructors()[0], dispatcher);
  }

  /** Hive 4 moved this out of the driver. */
  public static void authorize(HiveOperation operation, BaseSemanticAnalyzer analyzer, String sql)
      throws SemanticException {
    for (String owner :
        Arrays.asList("security.authorization.command.CommandAuthorizer", "Driver")) {
      Optional<Method> method =
          type("org.apache.hadoop.hive.ql." + owner)
              .flatMap(type -> find(type, "doAuthorization", operation, analyzer, sql));
      if (method.isPresent()) {
        try {
          method.get().invoke(null, operation, analyzer, sql);
          return;
        } catch (ReflectiveOperationException e) {
          Throwable cause = e.getCause() == null ? e : e.getCause();
          throw new SemanticException(cause.getMessage(), cause);
        }
      }
    }
    throw new SemanticException("This Hive has no authorization call that JoinPilot knows");
  }

  /** No version has a method for this; without the counter, operators are numbered one higher. */
  public static void takeBackOperatorId(CompilationOpContext operators) {
    Reflection.field(CompilationOpContext.class, "opSeqId")
        .map(counter -> (AtomicInteger) Reflection.get(counter, operators))
        .ifPresent(AtomicInteger::decrementAndGet);
  }

  /**
   * Hive 3.1 hashes each side of a shuffle by its own table's bucketing version, so that equal keys
   * reach different reducers and rows are lost. Later versions align them, and lack these methods.
   */
  public static void hashAlike(List<Operator<?>> sinks) {
    if (find(Operator.class, "getBucketingVersion").isPresent()) {
      int version =
          sinks.stream()
              .mapToInt(sink -> (Integer) Objects.requireNonNull(call(sink, "getBucketingVersion")))
              .max()
              .orElse(-1);
      sinks.forEach(sink -> call(sink, "setBucketingVersion", version));
    }
  }

  /** Hive 4 also takes the configuration. */
  public static void initialize(VectorExpression[] expressions, Configuration conf) {
    Object anyExpression = new IdentityExpression();
    if (find(VectorExpression.class, "doTransientInit", expressions, conf).isPresent()) {
      call(anyExpression, "doTransientInit", expressions, conf);
    } else {
      call(anyExpression, "doTransientInit", (Object) expressions);
    }
  }

  /** Hive 3.1 also takes a context. Returns the exit code. */
  public static int runInThisJvm(MapredLocalTask task) {
    return (Integer) requireNonNull(call(task, "executeInProcess"));
  }
}
