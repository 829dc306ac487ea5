package io.joinpilot.hive.table;

import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.security.UserGroupInformation;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One statement's look-ups in files, as its user and within its allowance of time. */
final class LookUps {
  private static final Logger LOG = LoggerFactory.getLogger(LookUps.class);

  /** Each lists its own partitions side by side too. */
  private static final int TABLES_AT_ONCE = 4;

  private final TimeLimit timeLimit;
  private final List<TableFiles> expected = new ArrayList<>();
  private final IdentityHashMap<TableFiles, Future<TableSize>> begun = new IdentityHashMap<>();
  private final IdentityHashMap<TableFiles, Optional<TableSize>> sizes = new IdentityHashMap<>();

  LookUps(TimeLimit timeLimit) {
    this.timeLimit = timeLimit;
  }

  /** Its files are checked together with the next that are asked for. */
  void expect(TableFiles files) {
    expected.add(files);
  }

  /** Checks the expected tables while the caller goes on. */
  void begin() {
    Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
    IdentityHashMap<TableFiles, Future<TableSize>> checks = new IdentityHashMap<>();
    boolean local = true;
    for (TableFiles files : expected) {
      FutureTask<TableSize> check = new FutureTask<>(files::check);
      queue.add(check);
      checks.put(files, check);
      local &= SideBySide.isLocal(files.table.getPath());
    }
    expected.clear();
    int workers = 0;
    try {
      for (; workers < Math.min(local ? 1 : TABLES_AT_ONCE, checks.size()); workers++) {
        timeLimit.start(UserGroupInformation.getCurrentUser(), () -> runAll(queue));
      }
    } catch (IOException e) {
      if (workers == 0) {
        checks.keySet().forEach(files -> fail(files, e));
      }
    } finally {
      // A check that no thread will make must never be waited for.
      if (workers > 0) {
        begun.putAll(checks);
      }
    }
  }

  private static void runAll(Queue<Runnable> checks) {
    for (Runnable check = checks.poll(); check != null; check = checks.poll()) {
      check.run();
    }
  }

  /** Drops the checks that nothing waited for. An interrupt could close a connection of Hive's. */
  void end() {
    begun.values().removeIf(check -> check.cancel(false));
  }

  /** Empty if the file system failed, or the time is spent. */
  Optional<TableSize> size(TableFiles wanted) {
    if (!sizes.containsKey(wanted) && !begun.containsKey(wanted)) {
      expected.remove(wanted);
      expected.add(0, wanted);
      begin();
    }
    Future<TableSize> check = begun.remove(wanted);
    if (check != null) {
      try {
        sizes.put(wanted, Optional.of(timeLimit.await(check)));
      } catch (IOException e) {
        fail(wanted, e);
      }
    }
    return sizes.getOrDefault(wanted, Optional.empty());
  }

  private void fail(TableFiles files, IOException failure) {
    sizes.put(files, Optional.empty());
    warn(files.table, failure);
  }

  <T> Optional<T> run(Table table, PrivilegedExceptionAction<T> work) {
    try {
      return Optional.of(timeLimit.run(UserGroupInformation.getCurrentUser(), work));
    } catch (IOException e) {
      warn(table, e);
      return Optional.empty();
    }
  }

  /** The message of a function that failed on a sampled row may quote that row. */
  private static void warn(Table table, Exception failure) {
    Throwable cause = failure.getCause();
    String why =
        cause == null || cause instanceof TimeoutException
            ? failure.toString()
            : cause.getClass().getName();
    LOG.warn("JoinPilot could not read the files of {}: {}", table.getTableName(), why);
  }
}
