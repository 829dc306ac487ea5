package io.joinpilot.hive.mr;

import io.joinpilot.decide.HivesChoice;
import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Works;
import io.joinpilot.hive.read.FinalPlan;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.read.PlannedJoin;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.hive.table.Tables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.ConditionalTask;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.plan.ConditionalResolverCommonJoin.ConditionalResolverCommonJoinCtx;
import org.apache.hadoop.hive.ql.plan.ConditionalResolverSkewJoin.ConditionalResolverSkewJoinCtx;
import org.apache.hadoop.hive.ql.plan.FetchWork;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.HashTableSinkDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MapredLocalWork;
import org.apache.hadoop.hive.ql.plan.MapredWork;
import org.apache.hadoop.hive.ql.plan.SMBJoinDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.jspecify.annotations.Nullable;

/**
 * A MapReduce plan, before or after join conversion, with its operators linked again across the
 * files between stages. A conditional's map joins are copies, so only its shuffle branch is read.
 */
public final class MapReducePlan implements FinalPlan {
  /** The property of a scan that has some of its partitions dropped by a step before its job. */
  public static final String PRUNED = "joinpilot.partitions.by";

  private final Configuration conf;
  private final Tables tables;
  private final List<PlannedJoin> joins = new ArrayList<>();
  private final List<Operator<?>> inJobs = new ArrayList<>();
  private final IdentityHashMap<Operator<?>, List<Path>> pathsScanned = new IdentityHashMap<>();
  private final Set<Operator<?>> sampledScans = new HashSet<>();
  private final Map<Path, List<Operator<?>>> writers = new HashMap<>();
  private final Map<String, Operator<?>> hashTableSinks = new HashMap<>();

  public MapReducePlan(List<Task<?>> roots, Configuration conf, Tables tables) {
    this.conf = conf;
    this.tables = tables;
    List<Task<?>> tasks = Operators.tasks(roots);
    Map<Task<?>, ConditionalTask> choosers = new HashMap<>();
    Set<Task<?>> copies = new HashSet<>();
    for (Task<?> task : tasks) {
      Object choice =
          task instanceof ConditionalTask ? ((ConditionalTask) task).getResolverCtx() : null;
      List<Task<?>> mapJoins = new ArrayList<>();
      if (choice instanceof ConditionalResolverCommonJoinCtx) {
        ConditionalResolverCommonJoinCtx join = (ConditionalResolverCommonJoinCtx) choice;
        choosers.put(join.getCommonJoinTask(), (ConditionalTask) task);
        mapJoins.addAll(join.getTaskToAliases().keySet());
      } else if (choice instanceof ConditionalResolverSkewJoinCtx) {
        mapJoins.addAll(((ConditionalResolverSkewJoinCtx) choice).getDirToTaskMap().values());
      }
      mapJoins.forEach(branch -> Collections.addAll(copies, branch, Works.job(branch)));
    }
    tasks.removeAll(copies);
    for (Task<?> task : tasks) {
      if (task.getWork() instanceof MapredLocalWork) {
        index((MapredLocalWork) task.getWork());
      } else if (task.getWork() instanceof MapredWork) {
        index(task, Optional.ofNullable(choosers.get(task)));
      }
    }
  }

  private void index(Task<?> task, Optional<ConditionalTask> chooser) {
    MapWork work = ((MapredWork) task.getWork()).getMapWork();
    Map<String, Operator<?>> scans = HiveApi.aliasToWork(work);
    scans.values().forEach(scan -> pathsScanned.put(scan, new ArrayList<>()));
    HiveApi.pathToAliases(work)
        .forEach((path, aliases) -> aliases.forEach(alias -> paths(scans.get(alias)).add(path)));
    HiveApi.sampledAliases(work).stream()
        .filter(scans::containsKey)
        .forEach(a -> sampledScans.add(scans.get(a)));
    if (work.getMapRedLocalWork() != null) {
      index(work.getMapRedLocalWork());
    }
    List<Operator<?>> operators = MapReduceJoin.operators(task);
    inJobs.addAll(operators);
    Optional<Operator<?>> chosen = chooser.flatMap(c -> MapReduceJoin.ownJoin(task));
    for (Operator<?> operator : operators) {
      Object desc = operator.getConf();
      if (desc instanceof FileSinkDesc) {
        Path folder = ((FileSinkDesc) desc).getDirName();
        writers
            .computeIfAbsent(folder, key -> new ArrayList<>())
            .addAll(Operators.parents(operator));
      } else if (Operators.isJoin(operator)) {
        if (desc instanceof SMBJoinDesc && ((SMBJoinDesc) desc).getLocalWork() != null) {
          index(((SMBJoinDesc) desc).getLocalWork());
        }
        joins.add(
            MapReduceJoin.of(
                this, operator, task, chooser.filter(c -> chosen.equals(Optional.of(operator)))));
      }
    }
  }

  private void index(MapredLocalWork work) {
    Map<String, FetchWork> fetches = HiveApi.aliasToFetch(work);
    HiveApi.aliasToWork(work)
        .forEach(
            (alias, scan) -> {
              FetchWork fetch = fetches.get(alias);
              if (fetch != null && scan != null) {
                pathsScanned.put(
                    scan,
                    fetch.getTblDir() == null
                        ? HiveApi.partitionDirs(fetch)
                        : Collections.singletonList(fetch.getTblDir()));
              }
            });
    for (Operator<?> operator :
        Operators.from(Operators.copy(HiveApi.aliasToWork(work).values()))) {
      if (operator.getConf() instanceof HashTableSinkDesc) {
        hashTableSinks.put(((HashTableSinkDesc) operator.getConf()).getDumpFilePrefix(), operator);
      }
    }
  }

  @Override
  public List<Operator<?>> operators() {
    return inJobs;
  }

  @Override
  public List<PlannedJoin> joins() {
    return joins;
  }

  @Override
  public List<Operator<?>> parents(Operator<?> operator) {
    if (!pathsScanned.containsKey(operator) || scansTable(operator)) {
      return Operators.parents(operator);
    }
    List<Operator<?>> parents = new ArrayList<>();
    paths(operator).forEach(path -> parents.addAll(writers.getOrDefault(path, new ArrayList<>())));
    return parents;
  }

  @Override
  public List<List<Operator<?>>> inputs(Operator<?> join) {
    Object desc = join.getConf();
    Operator<?> sink =
        desc instanceof MapJoinDesc
            ? hashTableSinks.get(((MapJoinDesc) desc).getDumpFilePrefix())
            : null;
    List<List<Operator<?>>> inputs = new ArrayList<>();
    for (int position = 0; position < PlannedJoin.inputCount(join); position++) {
      // A local task's sink has the inputs that are hashed, and a gap for the one that streams.
      Operator<?> hashed = sink == null ? null : sink.getParentOperators().get(position);
      List<Operator<?>> direct = Operators.parents(join);
      Operator<?> feeder =
          hashed != null || position >= direct.size() ? hashed : direct.get(position);
      inputs.add(feeder == null ? Collections.emptyList() : Collections.singletonList(feeder));
    }
    return inputs;
  }

  @Override
  public Optional<TableRead> table(Operator<?> operator) {
    return scansTable(operator)
        ? tables.read(
            (TableScanDesc) operator.getConf(), table -> tables.statsAt(table, paths(operator)))
        : Optional.empty();
  }

  @Override
  public Object identity(Operator<?> join) {
    return ((JoinDesc) join.getConf()).getConds();
  }

  @Override
  public Optional<String> whyNotHashed(Operator<?> feeder) {
    for (Operator<?> operator :
        Operators.reach(Collections.singletonList(feeder), Operators::parents)) {
      if (operator.getNumChild() > 1 && !operator.getName().equals("LVF")) {
        return Optional.of("its scan also feeds another insert or join in the same stage");
      }
    }
    return Optional.empty();
  }

  @Override
  public boolean isPrunedAtRunTime(Operator<?> scan) {
    // In Hive 3.1, a scan that was copied for a conditional stage no longer knows its table.
    Map<String, String> properties =
        scan.getConf() instanceof TableScanDesc ? scan.getConf().getOpProps() : null;
    return properties != null && properties.containsKey(PRUNED);
  }

  @Override
  public boolean isSampled(Operator<?> scan) {
    // A sample by bucket is a list of files, where a whole table is one folder.
    return sampledScans.contains(scan)
        || takesSoManyRows(scan)
        || (paths(scan).size() > 1
            && table(scan).filter(read -> !read.table.isPartitioned()).isPresent());
  }

  /** Of each split. Hive also limits its scan for a SELECT without FROM in that way. */
  private boolean takesSoManyRows(Operator<?> scan) {
    return scan.getConf() instanceof TableScanDesc
        && ((TableScanDesc) scan.getConf()).getRowLimit() >= 0
        && table(scan).filter(read -> !read.name().startsWith("_dummy_database.")).isPresent();
  }

  @Override
  public Optional<String> whyNotMapJoin(Operator<?> join) {
    List<Operator<?>> before = Operators.reach(Collections.singletonList(join), Operators::parents);
    if (!before.subList(1, before.size()).stream().allMatch(Operator::opAllowedConvertMapJoin)) {
      return Optional.of("Hive converts no join in the same stage as a sort-merge join");
    }
    return before.stream()
            .skip(1)
            .filter(step -> step.getNumChild() > 1)
            .allMatch(fork -> before.contains(Operators.children(fork).get(0)))
        ? Optional.empty()
        : Optional.of("Hive converts a join only in the first branch of a scan that feeds several");
  }

  /** A conditional's branches are copies, and Hive gives the write id to the original alone. */
  @Override
  public Optional<String> whyNoBackup(Operator<?> join) {
    // The job's other inserts are copied too.
    return Operators.descs(
            Operators.from(Operators.reach(Collections.singletonList(join), Operators::parents)),
            FileSinkDesc.class)
        .filter(sink -> sink.getWriteType() != AcidUtils.Operation.NOT_ACID || sink.isMmTable())
        .findFirst()
        .map(sink -> "a stage that writes a transactional table can have no backup");
  }

  @Override
  public HivesChoice hivesChoice(Operator<?> join, JoinSite site) {
    return HivesSizeRule.choice((JoinDesc) join.getConf(), site.inputs(), conf);
  }

  @Override
  public String hivesReason(PlannedJoin join, JoinSite site) {
    String outright = HiveKeys.withSize(conf, HiveKeys.UNCONDITIONAL_SIZE);
    switch (join.strategy) {
      case MAP:
        return join.hashed.stream()
                .map(position -> site.inputs().get(position).alias())
                .collect(Collectors.joining(" and "))
            + " on disk is under "
            + outright;
      case CONDITIONAL:
        return conf.getBoolean(HiveKeys.UNCONDITIONAL, true)
            ? "left to run time, as no input that may be hashed is known to be under " + outright
            : "left to run time, as " + HiveKeys.UNCONDITIONAL + " is off";
      case SHUFFLE:
        return "what it would hash is, on disk, over "
            + HiveKeys.withSize(conf, HiveKeys.SMALL_TABLE_SIZE);
      default:
        return "the inputs are bucketed on the key";
    }
  }

  public static boolean scansTable(Operator<?> operator) {
    return operator.getConf() instanceof TableScanDesc
        && ((TableScanDesc) operator.getConf()).getTableMetadata() != null;
  }

  private List<Path> paths(@Nullable Operator<?> scan) {
    return pathsScanned.getOrDefault(scan, new ArrayList<>());
  }
}
