package io.joinpilot.hive.mr;

import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.ConfSwitch;
import io.joinpilot.hive.compat.Functions;
import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.faults.Remedies;
import io.joinpilot.hive.faults.SteeredPlan;
import io.joinpilot.hive.read.Compiled;
import io.joinpilot.hive.read.StageIds;
import io.joinpilot.hive.steer.Change;
import io.joinpilot.hive.steer.DecidedJoin;
import io.joinpilot.hive.steer.JoinDecider;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.hive.table.Tables;
import io.joinpilot.join.Engine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.mr.MapRedTask;
import org.apache.hadoop.hive.ql.lib.Node;
import org.apache.hadoop.hive.ql.optimizer.physical.PhysicalContext;
import org.apache.hadoop.hive.ql.optimizer.physical.PhysicalOptimizer;
import org.apache.hadoop.hive.ql.optimizer.physical.SortMergeJoinResolver;
import org.apache.hadoop.hive.ql.parse.ExplainConfiguration;
import org.apache.hadoop.hive.ql.parse.ParseContext;
import org.apache.hadoop.hive.ql.parse.PrunedPartitionList;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MapredLocalWork;
import org.apache.hadoop.hive.ql.plan.MapredWork;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;

/** Hive's physical optimizer, run after analysis instead of during it, with our join conversion. */
final class PhysicalPass {
  static final String SORT_MERGE_TO_MAP_JOIN = "hive.auto.convert.sortmerge.join.to.mapjoin";

  /** The steps that follow join conversion, and would be wrong if they came before it. */
  private static final List<String> LATER_STEPS =
      Arrays.asList(
          HiveKeys.SKEW_JOIN,
          "hive.optimize.metadataonly",
          "hive.optimize.null.scan",
          "hive.optimize.sampling.orderby",
          "hive.exec.infer.bucket.sort",
          "hive.exec.check.crossproducts");

  private final HiveConf conf;
  private final Compiled compiled;
  private final Context context;
  private final PhysicalContext physical;

  PhysicalPass(HiveConf conf, Compiled compiled, Tables tables) throws IOException {
    this.conf = conf;
    this.compiled = compiled;
    // A hook cannot reach the statement's own contexts. These hold all that the steps ask of them.
    context = new Context(conf);
    Map<TableScanOperator, MapWork> scans = scans();
    ParseContext parse = new Scans(scans, tables);
    parse.setConf(conf);
    parse.setContext(context);
    Map<String, TableScanOperator> byId = new HashMap<>();
    scans.keySet().forEach(scan -> byId.put(String.valueOf(byId.size()), scan));
    HiveApi.setTopOps(parse, byId);
    explainConfig(scans).ifPresent(context::setExplainConfig);
    Task<?> fetch = compiled.explain.<Task<?>>map(explain -> explain.getFetchTask()).orElse(null);
    physical = new PhysicalContext(conf, parse, context, compiled.roots, fetch);
  }

  static void holdBack(HiveConf conf, ConfSwitch settings) {
    HiveKeys.switchOffMapJoins(conf, settings);
    LATER_STEPS.forEach(step -> settings.set(step, false));
    settings.set("hive.stageid.rearrange", "none");
    // The ordinary switch would also let in a GROUP BY rewrite that cannot be vectorized later.
    settings.set(HiveKeys.VECTORIZER_OVERRIDE, "disable");
  }

  void run(Map<Operator<?>, DecidedJoin> decisions, JoinDecider decider) throws SemanticException {
    List<Task<?>> numberedLast = Numbering.rewind(compiled);
    boolean autoConvert = conf.getBoolean(HiveKeys.AUTO_CONVERT, true);
    decider.faults().guard(() -> rewriteBeforeConversion(decisions));
    JoinDispatcher joins = new JoinDispatcher(physical, decisions, decider, autoConvert);
    try {
      HiveApi.walker(joins).startWalking(new ArrayList<Node>(compiled.roots), null);
      if (autoConvert && conf.getBoolean(SORT_MERGE_TO_MAP_JOIN, false)) {
        new SortMergeJoinResolver().resolve(physical);
      }
      decider.faults().guard(() -> mend(decisions.values(), decider, joins.mayHashMuch));
      decider.faults().guard(() -> rewriteShuffles(decisions));
    } finally {
      // Whatever happened, a map join cannot run without the local task that these steps add.
      try {
        laterSteps().optimize();
      } catch (SemanticException | RuntimeException failure) {
        decider.faults().hiveFailed(failure);
      }
      for (Task<?> task : numberedLast) {
        task.setId(StageIds.name(StageIds.take()));
      }
    }
    joins.finish();
  }

  private void rewriteBeforeConversion(Map<Operator<?>, DecidedJoin> decisions)
      throws SemanticException, IOException {
    for (Map.Entry<MapRedTask, DecidedJoin> job : shuffleJoins(decisions).entrySet()) {
      DecidedJoin decided = job.getValue();
      for (Change change : decided.alterations()) {
        change.beforeConversion(job.getKey(), decided.site, physical);
      }
    }
  }

  /** A join that is still a job's reducer shuffles, always or as a conditional's branch. */
  private Map<MapRedTask, DecidedJoin> shuffleJoins(Map<Operator<?>, DecidedJoin> decisions) {
    Map<MapRedTask, DecidedJoin> joins = new LinkedHashMap<>();
    for (Task<?> task : Operators.tasks(compiled.roots)) {
      ReduceWork reduce =
          task instanceof MapRedTask ? ((MapRedTask) task).getWork().getReduceWork() : null;
      DecidedJoin decided = reduce == null ? null : decisions.get(reduce.getReducer());
      if (decided != null) {
        joins.put((MapRedTask) task, decided);
      }
    }
    return joins;
  }

  private PhysicalOptimizer laterSteps() {
    try (ConfSwitch settings = new ConfSwitch(conf)) {
      settings.set(HiveKeys.AUTO_CONVERT, false);
      return new PhysicalOptimizer(physical, conf);
    }
  }

  private void mend(Collection<DecidedJoin> joins, JoinDecider decider, boolean mayHashMuch)
      throws SemanticException {
    if (joins.stream().noneMatch(DecidedJoin::steers)) {
      return;
    }
    List<Operator<?>> operators = new ArrayList<>();
    List<TableRead> scans =
        joins.stream().flatMap(join -> join.site.reads()).distinct().collect(toList());
    SteeredPlan plan = new SteeredPlan(operators, scans, decider.runSettings());
    for (Task<?> task : Operators.tasks(compiled.roots)) {
      if (task.getWork() instanceof MapredWork) {
        operators.addAll(MapReduceJoin.operators(task));
        MapredWork job = (MapredWork) task.getWork();
        plan.jobs.add(job.getMapWork());
        Optional.ofNullable(job.getReduceWork()).ifPresent(plan.reducers::add);
      }
    }
    plan.mayHashMuch = mayHashMuch;
    plan.hasOurStages = Operators.tasks(compiled.roots).stream().anyMatch(Functions::isOurs);
    plan.choseWhatIsHashed =
        joins.stream().anyMatch(join -> join.isBroadcast() || !join.decision.neverHashed.isEmpty());
    decider.keeper().ifPresent(keeper -> keeper.keepRowByRow(operators, decider.runSettings()));
    Remedies remedies = new Remedies(Engine.MR);
    remedies.mend(plan);
    remedies.finish(plan);
  }

  private void rewriteShuffles(Map<Operator<?>, DecidedJoin> decisions) {
    for (Map.Entry<MapRedTask, DecidedJoin> job : shuffleJoins(decisions).entrySet()) {
      ReduceWork reduce = job.getKey().getWork().getReduceWork();
      DecidedJoin decided = job.getValue();
      for (Change change : decided.alterations()) {
        change.afterRemedies(reduce.getReducer(), decided.site);
        reduce.setKeyDesc(
            ((ReduceSinkDesc) Operators.parents(reduce.getReducer()).get(0).getConf())
                .getKeySerializeInfo());
      }
    }
  }

  /**
   * The folders for hash tables and for the rows of added jobs, which Hive would have removed had
   * its own context made them.
   */
  Optional<Scratch> scratch(boolean rewritten) {
    List<Task<?>> tasks = Operators.tasks(compiled.roots);
    if (context.isExplainSkipExecution()
        || (!rewritten
            && tasks.stream().noneMatch(task -> task.getWork() instanceof MapredLocalWork))) {
      return Optional.empty();
    }
    return Optional.of(
        new Scratch(
            tasks, Arrays.asList(context.getMRScratchDir(), context.getLocalScratchDir(false))));
  }

  private Map<TableScanOperator, MapWork> scans() {
    Map<TableScanOperator, MapWork> scans = new HashMap<>();
    for (Task<?> task : Operators.tasks(compiled.roots)) {
      if (task.getWork() instanceof MapredWork) {
        MapWork work = ((MapredWork) task.getWork()).getMapWork();
        for (Operator<?> root : HiveApi.aliasToWork(work).values()) {
          if (root instanceof TableScanOperator && MapReducePlan.scansTable(root)) {
            scans.put((TableScanOperator) root, work);
          }
        }
      }
    }
    return scans;
  }

  /** EXPLAIN ANALYZE first runs the query by itself, with a folder for each operator's count. */
  private Optional<ExplainConfiguration> explainConfig(Map<TableScanOperator, MapWork> scans) {
    if (compiled.explain.isPresent()) {
      return Optional.of(compiled.explain.get().getConfig());
    }
    return scans.keySet().stream()
        .map(scan -> scan.getConf().getRuntimeStatsTmpDir())
        .filter(folder -> folder != null)
        .findFirst()
        .map(
            folder -> {
              ExplainConfiguration config = new ExplainConfiguration();
              config.setAnalyze(ExplainConfiguration.AnalyzeState.RUNNING);
              config.setExplainRootPath(new Path(folder).getParent());
              return config;
            });
  }

  /** Answers the one question that the steps ask about partitions. */
  private static final class Scans extends ParseContext {
    private final Map<TableScanOperator, MapWork> scans;
    private final Tables tables;

    Scans(Map<TableScanOperator, MapWork> scans, Tables tables) {
      this.scans = scans;
      this.tables = tables;
    }

    @Override
    public PrunedPartitionList getPrunedPartitions(String alias, TableScanOperator scan) {
      MapWork work = scans.get(scan);
      return new PrunedPartitionList(
          scan.getConf().getTableMetadata(),
          work == null
              ? Collections.emptySet()
              : tables.partitionsAt(HiveApi.pathToAliases(work).keySet()),
          Collections.emptyList(),
          false);
    }
  }
}
