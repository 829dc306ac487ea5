package io.joinpilot.hive.faults;

import io.joinpilot.hive.compat.ConfSwitch;
import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.table.TableRead;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.FetchWork;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;

/** A statement in which we have steered at least one join, with its joins converted. */
public final class SteeredPlan {
  final List<Operator<?>> operators;
  final List<TableRead> scans;

  /** These hold until the statement has run. */
  final ConfSwitch settings;

  /** The map side of each MapReduce job, in every branch; on Tez, each finished map vertex. */
  public final List<MapWork> jobs = new ArrayList<>();

  /** The reduce side of each MapReduce job; on Tez, each finished reduce vertex. */
  public final List<ReduceWork> reducers = new ArrayList<>();

  /** For a map join that we steered, the most keys that each hashed input is expected to have. */
  public final IdentityHashMap<Operator<?>, Map<Integer, Long>> ourMapJoins =
      new IdentityHashMap<>();

  /** On Tez, the joins that we steered and that shuffle. */
  public final Set<Operator<?>> ourShuffles = new HashSet<>();

  /** Whether we broadcast an input, or kept one from being hashed. */
  public boolean choseWhatIsHashed;

  /** Whether we have made a stage wait for one that Hive's plan lacks. */
  public boolean hasOurStages;

  /** Whether a local task may build a hash table that is not proven to be tiny. */
  public boolean mayHashMuch;

  public SteeredPlan(List<Operator<?>> operators, List<TableRead> scans, ConfSwitch settings) {
    this.operators = operators;
    this.scans = scans;
    this.settings = settings;
  }

  /** What the jobs' local tasks read. */
  List<FetchWork> localReads() {
    List<FetchWork> reads = new ArrayList<>();
    for (MapWork job : jobs) {
      if (job.getMapRedLocalWork() != null) {
        reads.addAll(HiveApi.aliasToFetch(job.getMapRedLocalWork()).values());
      }
    }
    return reads;
  }

  /** The partitions of each mapper that is not vectorized, and of each read of a local task. */
  Stream<Collection<PartitionDesc>> readRowByRow() {
    return Stream.concat(
        jobs.stream()
            .filter(job -> !job.getVectorMode())
            .map(job -> HiveApi.partitionDescs(job).values()),
        localReads().stream().map(HiveApi::partitionDescs));
  }

  Stream<Operator<?>> mapJoins() {
    return operators.stream().filter(Operators::isMapJoin);
  }

  Stream<Operator<?>> shuffleJoins() {
    return operators.stream()
        .filter(join -> Operators.isJoin(join) && !Operators.isMapJoin(join))
        .filter(
            join ->
                join.getNumParent() > 0
                    && Operators.parents(join).stream().allMatch(Operators::isShuffle));
  }
}
