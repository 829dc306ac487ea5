package io.joinpilot.hive.read;

import static java.util.stream.Collectors.toList;

import io.joinpilot.decide.HashTableLoad;
import io.joinpilot.estimate.Rows;
import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.faults.InputShape;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.join.Engine;
import io.joinpilot.plan.JoinNode;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;

/** One input of a join, at its place among Hive's operators. */
public final class JoinInput extends SizedInput {
  public final List<JoinEdge> edges;
  final InputShape shape;

  private final HashTableLoad load;
  private final LocalTaskLimits localTask;

  /** The operators that make its rows in the join's own stage or vertex. */
  private final List<Operator<?>> local;

  /** Those since the last shuffle, which on MapReduce may be in earlier jobs. */
  private final List<Operator<?>> sameVertex;

  private long tasks;

  JoinInput(
      JoinSites sites,
      List<JoinEdge> edges,
      JoinNode join,
      int position,
      boolean sampled,
      InputKeys joinKeys,
      List<ExprNodeDesc> filters) {
    super(
        sites,
        join,
        position,
        sampled,
        joinKeys,
        edges.stream().allMatch(edge -> HiveFeatures.packsKeys(edge.keys))
            ? sites.engine
            : Engine.MR);
    this.edges = edges;
    sameVertex = sites.sameVertex(edges, false);
    load = sites.load(edges, sameVertex);
    local = Operators.untilShuffle(JoinEdge.sources(edges), Operators::parents);
    shape = shape(filters);
    localTask = new LocalTaskLimits(sites, shape, edges, local);
  }

  List<TableRead> readsInOwnVertex() {
    return sites.graph.tables(sameVertex);
  }

  @Override
  public Optional<String> whyNotHashed() {
    Optional<String> why = sites.remedies.whyNotHashed(shape);
    for (JoinEdge edge : edges) {
      why = why.isPresent() ? why : sites.graph.whyNotHashed(edge.feeder);
    }
    why = why.isPresent() ? why : localTask.whyNotHashed();
    return why.map(reason -> alias() + " cannot be hashed: " + reason);
  }

  @Override
  public boolean failsIfHashed() {
    return localTask.fails();
  }

  @Override
  public HashTableLoad load() {
    return load;
  }

  @Override
  public double scannedRows() {
    return sites.graph.tables(sites.sameVertex(edges, true)).stream()
        .mapToDouble(table -> table.size(true).rows.likely)
        .sum();
  }

  @Override
  public long tasks() {
    if (tasks == 0) {
      tasks = sites.tasks(sameVertex, sized().rows.likely * rowBytes(), true);
    }
    return tasks;
  }

  @Override
  public int sharers() {
    return sites.engine == Engine.TEZ ? sites.plan.uses(join.inputs.get(position)) : 1;
  }

  @Override
  public boolean isPrunedAtRunTime() {
    return local.stream().anyMatch(sites.graph::isPrunedAtRunTime);
  }

  /** Whether, on MapReduce, its scan could be a job of its own. */
  public boolean mayHaveOwnJob() {
    return localTask.canBeScannedAhead();
  }

  /** Whether, on MapReduce, its scan could be a vectorized job of its own. */
  public boolean canBeScannedAhead() {
    return localTask.canBeScannedAhead() && reads().get(0).format().matches("orc|parquet");
  }

  @Override
  public boolean mustBeScannedAhead() {
    return localTask.mustBeScannedAhead();
  }

  @Override
  public boolean followsHivesMapJoin() {
    return sites.followsHivesMapJoin(edges);
  }

  @Override
  public boolean bucketedOnKey() {
    if (!isOneScan() || !sites.usesBuckets(reads().get(0))) {
      return false;
    }
    TableRead read = reads().get(0);
    List<String> keys = keyColumns().stream().map(key -> key.origin).collect(toList());
    return read.table.getBucketCols().stream()
        .allMatch(column -> keys.contains(read.alias + "." + column.toLowerCase(Locale.ROOT)));
  }

  /** Bytes of the tables that its own stage scans; infinity if it reads an earlier stage's rows. */
  public double bytesScanned() {
    return local.stream()
        .filter(operator -> operator.getNumParent() == 0)
        .mapToDouble(
            root ->
                sites.graph.table(root).map(table -> table.size(true).bytes).orElse(Rows.UNKNOWN))
        .sum();
  }

  private InputShape shape(List<ExprNodeDesc> filters) {
    return new InputShape(
        edges.isEmpty() ? Collections.emptyList() : edges.get(0).keys,
        edges.isEmpty() ? Collections.emptyList() : edges.get(0).values,
        filters,
        local,
        sites.graph.tables(local),
        local.stream().anyMatch(sites.graph::isSampled),
        this::keyMayBeNan,
        sites.conf);
  }
}
