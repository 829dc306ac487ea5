package io.joinpilot.rewrite.filter;

import io.joinpilot.decide.Choice;
import io.joinpilot.decide.Prices;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.mr.MapReducePlan;
import io.joinpilot.hive.read.JoinEdge;
import io.joinpilot.hive.read.JoinInput;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.join.Engine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;

/**
 * Which inputs of one join on MapReduce can skip partitions, by whose keys, and what that gains.
 */
final class PartitionPlanner {
  // Seconds for a partition's splits and files, and for reading a row and looking for its match.
  private static final double PARTITION = 0.01;
  private static final double ROW = 100e-9;

  /** Seconds that steering adds to a statement. */
  private static final double LEAST_COST = 0.1;

  private static final double CLEAR_GAIN = 2;

  /** The size of a join's result may be estimated this much too high. The files then tell. */
  private static final double ROOM_FOR_ERROR = 4;

  /** The share of partitions that is taken to pass where statistics do not tell. */
  private static final double GUESS = 0.5;

  private static final Prices PRICES = new Prices(Engine.MR);

  private final JoinSite join;
  private final Choice choice;

  PartitionPlanner(JoinSite join, Choice choice) {
    this.join = join;
    this.choice = choice;
  }

  Optional<String> whyNot(int target) {
    Optional<String> why = FilterLimits.whyNotByJoin(join, target);
    List<PartitionFilter> filters =
        why.isPresent() ? Collections.emptyList() : ofPartitions(target);
    if (why.isPresent()) {
      return why;
    } else if (filters.isEmpty()) {
      return Optional.of(
          PartitionFilter.hasKeyOfPartitions(join, target)
              ? "only the join can compare its key, which is null-safe, or has a type or a function that may give another value in the server"
              : "on MapReduce only partitions can be skipped, and its key is not worked out from partition columns alone");
    }
    JoinInput input = join.inputs().get(target);
    if (join.sharesItsShuffle()
        || filters.stream()
            .anyMatch(
                filter ->
                    !ScanPath.feedsOnly(join.graph(), filter.scan, input.edges.get(0).feeder)
                        || join.graph().isSampled(filter.scan))) {
      return Optional.of(
          "a LIMIT, a sample, a window or another insert needs all rows of its scan");
    }
    return filters.stream().anyMatch(this::keysComeInTime)
        ? Optional.empty()
        : Optional.of(
            isHashed(target) && filters.stream().noneMatch(this::isWritten)
                ? "it is hashed before the other input is read"
                : "the other input is too large to be read for its keys, or cannot be read before this one");
  }

  /** For an input that {@link #whyNot} has nothing against. */
  PartitionFilter best(int target) {
    return ofPartitions(target).stream()
        .filter(this::keysComeInTime)
        .max(Comparator.comparingDouble(this::gain))
        .orElseThrow(IllegalStateException::new);
  }

  private List<PartitionFilter> ofPartitions(int target) {
    List<PartitionFilter> filters = new ArrayList<>();
    for (int source = 0; source < join.inputs().size(); source++) {
      if (source != target && join.inputs().get(target).edges.size() == 1) {
        PartitionFilter.of(join, target, source).ifPresent(filters::add);
      }
    }
    return filters;
  }

  /** -1 unless the join is sure to begin as a map join. */
  private int streamed() {
    return choice.kind == Choice.Kind.BROADCAST
        ? choice.streamed
        : choice.kind == Choice.Kind.SHUFFLE ? -1 : join.hivesChoice().streamed;
  }

  private boolean keysComeInTime(PartitionFilter filter) {
    JoinInput source = join.inputs().get(filter.source);
    boolean mayBeWritten =
        isWritten(filter) || (source.mayHaveOwnJob() && !isHashed(filter.target));
    return usesLocalTask(filter)
        || (mayBeWritten
            && source.sized().rows.likely * source.rowBytes()
                <= ROOM_FOR_ERROR * WrittenKeys.MOST_BYTES);
  }

  private boolean isHashed(int input) {
    return streamed() >= 0 && streamed() != input;
  }

  /**
   * Whether the local task that hashes the source can note its keys, just before the target's job.
   */
  boolean usesLocalTask(PartitionFilter filter) {
    return streamed() == filter.target
        && PartitionFilter.isInJoinsJob(join.inputs().get(filter.target), filter.scan)
        && !join.sites.surroundings.whyNoGuard().isPresent();
  }

  /** Whether the source is an earlier job's rows as they are. */
  private boolean isWritten(PartitionFilter filter) {
    List<JoinEdge> edges = join.inputs().get(filter.source).edges;
    Operator<?> reader =
        edges.size() == 1 ? Operators.parents(edges.get(0).feeder).get(0) : filter.scan;
    return reader instanceof TableScanOperator && !MapReducePlan.scansTable(reader);
  }

  /** In seconds, beyond twice its cost. */
  double gain(PartitionFilter filter) {
    JoinInput target = join.inputs().get(filter.target);
    JoinInput source = join.inputs().get(filter.source);
    int partitions = filter.read.partitions().size();
    double passing =
        filter.keys.keySet().stream()
            .mapToDouble(key -> target.sized().shareMatchedBy(source.sized(), key))
            .filter(Double::isFinite)
            .min()
            .orElse(GUESS);
    double rows = filter.read.size(true).rows.likely;
    double whole =
        PARTITION * partitions
            + (Double.isFinite(rows) ? ROW * rows : 0)
            + (streamed() < 0 ? PRICES.shuffle(target) : 0);
    double cost =
        usesLocalTask(filter)
            ? 0
            : isWritten(filter) ? ROW * source.sized().rows.likely : PRICES.ownJob(join, source);
    // One partition is always read.
    return (1 - Math.max(passing, 1.0 / Math.max(1, partitions))) * whole
        - CLEAR_GAIN * (LEAST_COST + cost);
  }
}
