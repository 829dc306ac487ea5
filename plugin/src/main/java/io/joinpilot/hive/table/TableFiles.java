package io.joinpilot.hive.table;

import static java.util.stream.Collectors.toList;

import io.joinpilot.estimate.KeyShares;
import io.joinpilot.hive.compat.Operators;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;

/** What can be found out from one scan's files. */
final class TableFiles {
  private static final Duration KEY_SAMPLE_TIME = Duration.ofSeconds(3);

  final Table table;
  private final List<PartitionStats> partitions;
  private final Configuration conf;
  private final LookUps lookUps;
  private boolean checked;

  TableFiles(Table table, List<PartitionStats> partitions, Configuration conf, LookUps lookUps) {
    this.table = table;
    this.partitions = partitions;
    this.conf = conf;
    this.lookUps = lookUps;
  }

  /** Empty if the file system failed, or the time is spent. */
  Optional<TableSize> size() {
    checked = true;
    return lookUps.size(this);
  }

  /** With no limit of time. */
  TableSize check() throws IOException {
    return FileCheck.of(table, partitions, conf);
  }

  boolean wereChecked() {
    return checked;
  }

  OptionalDouble sampledShare(List<ExprNodeDesc> given, List<ExprNodeDesc> conditions) {
    Optional<RowSample> sample = RowSample.of(table, given, conditions, conf);
    if (!sample.isPresent() || !size().isPresent()) {
      return OptionalDouble.empty();
    }
    List<DataFile> files = new ArrayList<>(size().get().opened.keySet());
    return lookUps.run(table, () -> sample.get().share(files)).orElse(OptionalDouble.empty());
  }

  KeyShares keyShares(List<ExprNodeDesc> keys, boolean[] nullSafe, List<ExprNodeDesc> conditions) {
    boolean filtered = ServerSafe.over(table, conditions);
    // Unfiltered, it counts rows that a row filter may hide, which a key with a literal could
    // probe.
    boolean probes =
        Operators.reach(keys, Operators::arguments).stream()
            .anyMatch(ExprNodeConstantDesc.class::isInstance);
    if (!ServerSafe.over(table, keys) || (probes && !filtered) || !size().isPresent()) {
      return KeyShares.UNKNOWN;
    }
    List<DataFile> files =
        size().get().listed.stream().filter(file -> RowRuns.canRead(file, table)).collect(toList());
    KeySample sample =
        new KeySample(table, keys, nullSafe, filtered ? conditions : Collections.emptyList(), conf);
    return lookUps.run(table, () -> sample.take(files, KEY_SAMPLE_TIME)).orElse(KeyShares.UNKNOWN);
  }
}
