package io.joinpilot.hive.tez;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.compat.JoinTypes;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Works;
import io.joinpilot.hive.read.FinalPlan;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.read.LiveGraph;
import io.joinpilot.hive.read.PlannedJoin;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.hive.table.Tables;
import io.joinpilot.join.JoinType;
import io.joinpilot.log.PlanRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.tez.TezTask;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.CommonMergeJoinDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty.EdgeType;
import org.apache.hadoop.hive.ql.plan.TezWork;
import org.apache.hadoop.hive.ql.plan.UnionWork;

/** A finished Tez plan, with its operators linked again across the edges between vertices. */
public final class TezPlan implements FinalPlan {
  private final Configuration conf;
  private final Tables tables;
  private final TezTimes times = new TezTimes();

  private final IdentityHashMap<Operator<?>, Place> places = new IdentityHashMap<>();
  private final Map<Object, List<Operator<?>>> copiesOfJoins = new LinkedHashMap<>();

  private final IdentityHashMap<Operator<?>, List<List<Operator<?>>>> inputsOfJoins =
      new IdentityHashMap<>();

  /** Where an operator runs. A sort-merge join's vertex has one part for each input. */
  static final class Place {
    final TezTask task;
    final BaseWork vertex;
    final BaseWork part;

    Place(TezTask task, BaseWork vertex, BaseWork part) {
      this.task = task;
      this.vertex = vertex;
      this.part = part;
    }
  }

  public TezPlan(List<Task<?>> roots, Configuration conf, Tables tables) {
    this.conf = conf;
    this.tables = tables;
    for (Task<?> task : Operators.tasks(roots)) {
      if (task instanceof TezTask) {
        ((TezTask) task).getWork().getAllWork().forEach(vertex -> index((TezTask) task, vertex));
      }
    }
  }

  private void index(TezTask task, BaseWork vertex) {
    for (BaseWork part : Works.parts(vertex)) {
      for (Operator<?> operator : Operators.from(Works.roots(part))) {
        places.put(operator, new Place(task, vertex, part));
        if (Operators.isJoin(operator)) {
          copiesOfJoins.computeIfAbsent(identity(operator), key -> new ArrayList<>()).add(operator);
        }
      }
    }
  }

  @Override
  public List<Operator<?>> operators() {
    return new ArrayList<>(places.keySet());
  }

  @Override
  public List<PlannedJoin> joins() {
    return copiesOfJoins.values().stream()
        .map(copies -> new TezJoin(this, copies))
        .collect(Collectors.toList());
  }

  @Override
  public List<Operator<?>> parents(Operator<?> operator) {
    Place place = place(operator);
    if (place.part instanceof ReduceWork && Works.roots(place.part).contains(operator)) {
      List<Operator<?>> sinks = new ArrayList<>();
      ((ReduceWork) place.part)
          .getTagToInput()
          .values()
          .forEach(in -> sinks.addAll(sinks(place, in)));
      return sinks;
    }
    return localParents(operator);
  }

  @Override
  public List<List<Operator<?>>> inputs(Operator<?> join) {
    return inputsOfJoins.computeIfAbsent(join, this::findInputs);
  }

  private List<List<Operator<?>>> findInputs(Operator<?> join) {
    List<List<Operator<?>>> inputs = new ArrayList<>();
    for (int position = 0; position < PlannedJoin.inputCount(join); position++) {
      List<Operator<?>> feeders = new ArrayList<>();
      for (Operator<?> copy : copiesOfJoins.getOrDefault(identity(join), new ArrayList<>())) {
        feeders(copy, position).stream().filter(f -> !feeders.contains(f)).forEach(feeders::add);
      }
      inputs.add(feeders);
    }
    return inputs;
  }

  private List<Operator<?>> feeders(Operator<?> join, int position) {
    Place place = place(join);
    MapJoinDesc desc = (MapJoinDesc) join.getConf();
    String hashedFrom = desc.getParentToInput().get(position);
    if (!(desc instanceof CommonMergeJoinDesc) && position != desc.getPosBigTable()) {
      return hashedFrom == null ? Collections.emptyList() : sinks(place, hashedFrom);
    }
    if (!Works.roots(place.part).contains(join)) {
      for (BaseWork part : Works.parts(place.vertex)) {
        if (position != desc.getPosBigTable()
            && !part.equals(place.part)
            && part.getTag() == position) {
          List<Operator<?>> chain = Operators.from(Works.roots(part));
          chain.removeIf(operator -> !operator.getName().equals("DUMMY_STORE"));
          return chain;
        }
      }
      return position == desc.getPosBigTable() ? localParents(join) : Collections.emptyList();
    }
    Map<Integer, String> byTag = new HashMap<>(((ReduceWork) place.part).getTagToInput());
    if (!(desc instanceof CommonMergeJoinDesc)) {
      byTag.values().removeAll(desc.getParentToInput().values());
      return byTag.isEmpty() ? parents(join) : sinks(place, byTag.values().iterator().next());
    }
    String from = byTag.get(position);
    return from == null ? Collections.emptyList() : sinks(place, from);
  }

  private List<Operator<?>> localParents(Operator<?> operator) {
    List<Operator<?>> parents = Operators.parents(operator);
    parents.removeIf(p -> !places.containsKey(p) || !place(p).part.equals(place(operator).part));
    return parents;
  }

  /** The shuffles that send from the vertex or union of this name to a place. */
  private List<Operator<?>> sinks(Place to, String from) {
    TezWork dag = to.task.getWork();
    List<Operator<?>> sinks = new ArrayList<>();
    for (BaseWork sender : senders(dag, to.vertex)) {
      List<BaseWork> senders =
          sender instanceof UnionWork ? members(dag, sender) : Collections.singletonList(sender);
      if (!sender.getName().equals(from)
          && senders.stream().noneMatch(s -> s.getName().equals(from))) {
        continue;
      }
      for (BaseWork vertex : senders) {
        List<Operator<?>> all = operators(vertex);
        all.removeIf(operator -> !Operators.isShuffle(operator));
        // A shuffle that feeds each copy of a join names only one of their vertices.
        sinks.addAll(
            all.stream().anyMatch(sink -> sendsTo(sink, to))
                ? all.stream().filter(sink -> sendsTo(sink, to)).collect(Collectors.toList())
                : all.subList(0, Math.min(1, all.size())));
      }
    }
    return sinks;
  }

  private static List<BaseWork> senders(TezWork dag, BaseWork vertex) {
    return dag.getParents(vertex).stream()
        .filter(parent -> dag.getEdgeType(parent, vertex) != EdgeType.CONTAINS)
        .collect(Collectors.toList());
  }

  /** Hive makes a union the parent of the vertices that it contains. */
  private static List<BaseWork> members(TezWork dag, BaseWork union) {
    return dag.getChildren(union).stream()
        .filter(child -> dag.getEdgeType(union, child) == EdgeType.CONTAINS)
        .collect(Collectors.toList());
  }

  private static boolean sendsTo(Operator<?> sink, Place to) {
    String name = ((ReduceSinkDesc) sink.getConf()).getOutputName();
    return to.vertex.getName().equals(name) || to.part.getName().equals(name);
  }

  @Override
  public Optional<TableRead> table(Operator<?> operator) {
    if (!(operator.getConf() instanceof TableScanDesc)) {
      return Optional.empty();
    }
    MapWork work = (MapWork) place(operator).part;
    return tables.read(
        (TableScanDesc) operator.getConf(),
        table -> tables.statsAt(table, HiveApi.pathToAliases(work).keySet()));
  }

  @Override
  public boolean isPrunedAtRunTime(Operator<?> scan) {
    if (!(scan.getConf() instanceof TableScanDesc)) {
      return false;
    }
    MapWork work = (MapWork) place(scan).part;
    return !(work.getEventSourceTableDescMap().isEmpty()
        && work.getInputSourceToRuntimeValuesInfo().isEmpty());
  }

  @Override
  public Object identity(Operator<?> join) {
    return LiveGraph.identityOnTez(join);
  }

  @Override
  public List<PlanRecord.Stage> vertices(Task<?> task) {
    List<PlanRecord.Stage> vertices = new ArrayList<>();
    if (task instanceof TezTask) {
      TezWork dag = ((TezTask) task).getWork();
      dag.getAllWork().forEach(vertex -> vertices.add(describe(dag, vertex)));
    }
    return vertices;
  }

  @Override
  public OptionalLong millis(String vertex) {
    return times.millis(vertex);
  }

  @Override
  public OptionalLong dagMillis() {
    return times.dagMillis();
  }

  @Override
  public OptionalLong queuedMillis() {
    return times.queuedMillis();
  }

  private static PlanRecord.Stage describe(TezWork dag, BaseWork vertex) {
    PlanRecord.Stage stage = new PlanRecord.Stage();
    stage.id = vertex.getName();
    BaseWork main = Works.parts(vertex).get(0);
    stage.kind =
        main instanceof UnionWork
            ? "union_vertex"
            : main instanceof MapWork ? "map_vertex" : "reduce_vertex";
    members(dag, vertex).forEach(member -> stage.dependsOn.add(member.getName()));
    for (BaseWork parent : senders(dag, vertex)) {
      stage.dependsOn.add(parent.getName());
      if (dag.getEdgeType(parent, vertex) == EdgeType.BROADCAST_EDGE) {
        stage.broadcastFrom.add(parent.getName());
      }
    }
    return stage;
  }

  @Override
  public String hivesReason(PlannedJoin join, JoinSite site) {
    String limit = HiveKeys.withSize(conf, HiveKeys.UNCONDITIONAL_SIZE);
    switch (join.strategy) {
      case MAP:
        return "by Hive's estimate, what it hashes is under " + limit;
      case BUCKET_MAP:
      case PARTITIONED_HASH:
        return "by Hive's estimate, each task's share of what it hashes is under " + limit;
      case SORT_MERGE_BUCKET:
        return "the inputs are already bucketed and sorted on the key";
      default:
        return !site.node.hasKeys()
                && JoinTypes.of((JoinDesc) join.operator.getConf()) == JoinType.INNER
            ? "by Hive's estimate, no input is within both hive.xprod.mapjoin.small.table.rows and "
                + limit
            : "by Hive's estimate, no input that it may hash is within both "
                + limit
                + " and hive.auto.convert.join.hashtable.max.entries";
    }
  }

  Place place(Operator<?> operator) {
    return Objects.requireNonNull(places.get(operator));
  }

  static List<Operator<?>> operators(BaseWork vertex) {
    List<Operator<?>> roots = new ArrayList<>();
    Works.parts(vertex).forEach(part -> roots.addAll(Works.roots(part)));
    return Operators.from(roots);
  }
}
