package io.joinpilot.hive.table;

import io.joinpilot.cache.Recent;
import io.joinpilot.join.StatsState;
import io.joinpilot.lookup.TimeLimit;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.jspecify.annotations.Nullable;

/** What can be found out from one scan's files, and what earlier statements found there. */
final class TableFiles {
  private static final long REMEMBERED_NANOS = TimeUnit.DAYS.toNanos(1);
  private static final Recent<List<Object>, TableSize> LAST_SIZES =
      new Recent<>(2_000, REMEMBERED_NANOS);

  final Table table;
  final LookUps lookUps;
  final FutureTask<TableSize> check = new FutureTask<>(this::checkNow);
  private final List<PartitionStats> partitions;
  private @Nullable List<Object> version;
  private boolean asked;
  private boolean late;
  private Optional<TableSize> size = Optional.empty();

  TableFiles(Table table, List<PartitionStats> partitions, LookUps lookUps) {
    this.table = table;
    this.partitions = partitions;
    this.lookUps = lookUps;
  }

  /**
   * The same at each call. Empty if the file system failed, or had not answered in time at the
   * first.
   */
  Optional<TableSize> size() {
    if (!asked) {
      size = latestSize();
      asked = true;
      late = !size.isPresent() && !check.isDone();
    }
    return size;
  }

  Optional<TableSize> latestSize() {
    lookUps.expect(this);
    lookUps.begin();
    return lookUps.await(table, check);
  }

  boolean wereLate() {
    return late;
  }

  boolean wereAskedFor() {
    return asked;
  }

  /** What the last check found, if that was not what the metastore still claims. */
  Optional<TableSize> lastDoubt() {
    return LAST_SIZES.get(version()).filter(last -> last.state != StatsState.FRESH);
  }

  private TableSize checkNow() throws IOException {
    TableSize found = FileCheck.of(table, partitions, lookUps);
    LAST_SIZES.put(version(), found.asRemembered());
    return found;
  }

  /** For a look-up in another thread, which makes the check itself if none has begun. */
  TableSize checked() throws IOException {
    check.run();
    return new TimeLimit(ReadLimits.IN_BACKGROUND)
        .await(check)
        .orElseThrow(InterruptedIOException::new);
  }

  /**
   * These partitions as this user reads them, for as long as the metastore says the same of them.
   */
  synchronized List<Object> version() {
    if (version == null) {
      long claims = 0;
      for (PartitionStats partition : partitions) {
        claims +=
            31L * Objects.hashCode(partition.storage.getLocation())
                + partition.parameters.hashCode();
      }
      version =
          Arrays.asList(
              lookUps.user.getUserName(), table.getDbName(), table.getTableName(), claims);
    }
    return version;
  }

  OptionalDouble sampledShare(List<ExprNodeDesc> given, List<ExprNodeDesc> conditions) {
    Optional<RowSample> sample = RowSample.of(table, given, conditions, lookUps.conf);
    if (!sample.isPresent()) {
      return OptionalDouble.empty();
    }
    return lookUps
        .await(
            table,
            lookUps.start(() -> sample.get().share(new ArrayList<>(checked().opened.keySet()))))
        .orElse(OptionalDouble.empty());
  }
}
