package io.joinpilot.hive.read;

import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.faults.StreamShape;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.join.Engine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.jspecify.annotations.Nullable;

/**
 * Follows rows through joins that follow one another, as the same tasks may come to run them all.
 */
final class JoinChains {
  private final JoinSites sites;
  private final PlanGraph graph;
  private @Nullable Map<Object, List<Operator<?>>> insertsByJoin;

  JoinChains(JoinSites sites) {
    this.sites = sites;
    this.graph = sites.graph;
  }

  StreamShape streaming(JoinInput input, Operator<?> join) {
    Set<Operator<?>> later =
        new LinkedHashSet<>(
            Operators.untilShuffle(Collections.singletonList(join), Operators::children));
    later.addAll(insertsByJoin().getOrDefault(graph.identity(join), Collections.emptyList()));
    return new StreamShape(input.shape, later, checkFiles -> tasks(input, checkFiles));
  }

  private Map<Object, List<Operator<?>>> insertsByJoin() {
    if (insertsByJoin == null) {
      Map<Object, List<Operator<?>>> found = new HashMap<>();
      for (Operator<?> sink : graph.operators()) {
        if (sink.getConf() instanceof FileSinkDesc
            && ((FileSinkDesc) sink.getConf()).getTable() != null) {
          upTo(Collections.singletonList(sink)).stream()
              .filter(Operators::isJoin)
              .forEach(
                  join ->
                      found
                          .computeIfAbsent(graph.identity(join), key -> new ArrayList<>())
                          .add(sink));
        }
      }
      insertsByJoin = found;
    }
    return insertsByJoin;
  }

  private long tasks(JoinInput input, boolean checkFiles) {
    List<Operator<?>> chain = upTo(JoinEdge.sources(input.edges));
    return Math.max(
        sites.tasks(chain, 0, checkFiles),
        graph.tables(chain).stream()
            .filter(this::hasAMapperForEachFile)
            .mapToLong(read -> read.size(checkFiles).listedFiles())
            .sum());
  }

  private boolean hasAMapperForEachFile(TableRead read) {
    return sites.engine == Engine.MR
        && (AcidUtils.isTransactionalTable(read.table)
            || !sites.conf.get("hive.input.format", "").contains("Combine"));
  }

  /** These steps and those before them, back to the scans or to a shuffle that is no join's. */
  private List<Operator<?>> upTo(List<Operator<?>> steps) {
    return Operators.untilShuffle(
        steps,
        step ->
            graph.upstream(step).stream()
                .flatMap(
                    feeder ->
                        Operators.isJoin(step) && Operators.isShuffle(feeder)
                            ? graph.parents(feeder).stream()
                            : Stream.of(feeder))
                .collect(toList()));
  }
}
