package io.joinpilot.hive.compat;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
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
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.AggrStats;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.ColumnInfo;
import org.apache.hadoop.hive.ql.exec.JoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.RowSchema;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.lib.TaskGraphWalker;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.optimizer.ConvertJoinMapJoin;
import org.apache.hadoop.hive.ql.optimizer.physical.CommonJoinTaskDispatcher;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.OptimizeTezProcContext;
import org.apache.hadoop.hive.ql.parse.ParseContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.ExplainWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FetchWork;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.HiveOperation;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MapredLocalWork;
import org.apache.hadoop.hive.ql.plan.OpTraits;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.VectorMapJoinDesc;
import org.jspecify.annotations.Nullable;

/**
 * Everything that differs between Hive versions. Each member is found by probing the running Hive,
 * never by its version string, because vendors patch Hive.
 */
public final class HiveApi {
  private static final Map<List<Object>, Method> METHODS = new ConcurrentHashMap<>();

  private HiveApi() {}

  // Hive 3.1 declares these as ArrayList or LinkedHashMap, and later versions as List or Map: a
  // direct call ends in NoSuchMethodError on one or the other.

  public static List<ExprNodeDesc> keyCols(ReduceSinkDesc sink) {
    return list(call(sink, "getKeyCols"));
  }

  public static ReduceSinkDesc sinkWithoutKeys() {
    ReduceSinkDesc sink = new ReduceSinkDesc();
    call(sink, "setKeyCols", new ArrayList<>());
    return sink;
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

  public static Set<String> sampledAliases(MapWork work) {
    return HiveApi.<String, Object>map(call(work, "getNameToSplitSample")).keySet();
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

  /** Hive 3.1 also takes a bucketing version. */
  public static OpTraits noTraits() {
    Constructor<?> constructor = OpTraits.class.getConstructors()[0];
    Object[] blanks =
        Arrays.stream(constructor.getParameterTypes())
            .map(type -> type == int.class ? Integer.valueOf(-1) : null)
            .toArray();
    return (OpTraits) create(constructor, blanks);
  }

  /** Hive 3.1 also takes the read and written entities, which join conversion does not use. */
  public static OptimizeTezProcContext tezContext(ParseContext parse) {
    Constructor<?> constructor = OptimizeTezProcContext.class.getConstructors()[0];
    Object[] all = {parse.getConf(), parse, new HashSet<>(), new HashSet<>()};
    return (OptimizeTezProcContext)
        create(constructor, Arrays.copyOf(all, constructor.getParameterCount()));
  }

  /** Hive 4 renamed the dispatcher interface in the walker's constructor. */
  public static TaskGraphWalker walker(CommonJoinTaskDispatcher dispatcher) {
    return (TaskGraphWalker) create(TaskGraphWalker.class.getConstructors()[0], dispatcher);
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

  /** Hive 3.1 vectorizes a map join that carries a struct, array or map, and then fails on it. */
  public static boolean mapJoinCarriesComplexValues() {
    return find(VectorMapJoinDesc.class, "getSupportsValueTypes").isPresent();
  }

  /** Hive 4 leaves a shuffle that sorts alone, and has this method to tell one. */
  public static boolean skipsSortedShuffles() {
    return !find(ReduceSinkDesc.class, "isOrdering").isPresent();
  }

  /** They came after the last fix to the vectorized outer join that we depend on. */
  public static boolean hasAntiJoins() {
    return type("org.apache.hadoop.hive.ql.exec.vector.mapjoin.VectorMapJoinAntiJoinLongOperator")
        .isPresent();
  }

  /** Hive 4 cuts a text file's header and footer out of its splits, where 3.1 reads past them. */
  public static boolean skipsLinesBySplit() {
    return type("org.apache.hadoop.hive.ql.io.SkippingTextInputFormat").isPresent();
  }

  /** No version has a method for this; without the counter, operators are numbered one higher. */
  public static void takeBackOperatorId(CompilationOpContext operators) {
    for (Field field : operators.getClass().getDeclaredFields()) {
      if (field.getType() == AtomicInteger.class) {
        try {
          field.setAccessible(true);
          ((AtomicInteger) field.get(operators)).decrementAndGet();
        } catch (IllegalAccessException e) {
          throw new LinkageError(field.getName(), e);
        }
      }
    }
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

  /** What steering needs and this Hive lacks, if anything. */
  public static Optional<String> lacks() {
    return Probe.LACKS;
  }

  private static final class Probe {
    static final Optional<String> LACKS = probe();

    private static Optional<String> probe() {
      try {
        int parameters = OptimizeTezProcContext.class.getConstructors()[0].getParameterCount();
        if (parameters != 2 && parameters != 4) {
          return Optional.of("a known constructor of OptimizeTezProcContext");
        }
        require(ConvertJoinMapJoin.class, "process");
        require(JoinOperator.class, "setCompilationOpContext");
        require(CommonJoinTaskDispatcher.class, "processCurrentTask");
        require(CommonJoinTaskDispatcher.class, "getTotalKnownInputSize");
        require(ParseContext.class, "setTopOps");
        noTraits();
        for (String key : HiveKeys.NEEDED_TO_STEER) {
          if (HiveConf.getConfVars(key) == null) {
            return Optional.of("the setting " + key);
          }
        }
        return Optional.empty();
      } catch (RuntimeException | LinkageError e) {
        return Optional.of(String.valueOf(e.getMessage()));
      }
    }

    private static void require(Class<?> type, String name) {
      if (Arrays.stream(type.getMethods()).noneMatch(method -> method.getName().equals(name))) {
        throw new NoSuchMethodError(type.getSimpleName() + "." + name);
      }
    }
  }

  private static Optional<Class<?>> type(String name) {
    try {
      return Optional.of(Class.forName(name, true, Task.class.getClassLoader()));
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    }
  }

  private static @Nullable Object callWithFlag(Object target, String name, Object... arguments) {
    Object[] flagged = Arrays.copyOf(arguments, arguments.length + 1);
    flagged[arguments.length] = false;
    return call(
        target, name, find(target.getClass(), name, flagged).isPresent() ? flagged : arguments);
  }

  private static @Nullable Object call(Object target, String name, Object... arguments) {
    Method method =
        METHODS.computeIfAbsent(
            Arrays.asList(target.getClass(), name, arguments.length),
            key ->
                find(target.getClass(), name, arguments)
                    .orElseThrow(() -> new NoSuchMethodError(target.getClass() + "." + name)));
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw new IllegalStateException(name + " failed", e.getCause());
    } catch (IllegalAccessException e) {
      throw new LinkageError(name, e);
    }
  }

  private static Optional<Method> find(Class<?> start, String name, Object... arguments) {
    for (Class<?> type = start; type != null; type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        if (method.getName().equals(name) && accepts(method.getParameterTypes(), arguments)) {
          method.setAccessible(true);
          return Optional.of(method);
        }
      }
    }
    return Optional.empty();
  }

  private static boolean accepts(Class<?>[] types, Object[] arguments) {
    boolean accepts = types.length == arguments.length;
    for (int i = 0; accepts && i < types.length; i++) {
      accepts = MethodType.methodType(types[i]).wrap().returnType().isInstance(arguments[i]);
    }
    return accepts;
  }

  private static Object create(Constructor<?> constructor, Object... arguments) {
    try {
      return constructor.newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(constructor.getName(), e);
    }
  }

  @SuppressWarnings("unchecked")
  private static <T> List<T> list(@Nullable Object value) {
    return value == null ? Collections.emptyList() : (List<T>) value;
  }

  @SuppressWarnings("unchecked")
  private static <K, V> Map<K, V> map(@Nullable Object value) {
    return value == null ? Collections.emptyMap() : (Map<K, V>) value;
  }
}
