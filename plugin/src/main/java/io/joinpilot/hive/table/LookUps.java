package io.joinpilot.hive.table;

import io.joinpilot.lookup.TimeLimit;
import io.joinpilot.lookup.Workers;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.security.UserGroupInformation;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One statement's look-ups in files: as its user, in other threads, and waited for within its
 * limit.
 */
final class LookUps {
  private static final Logger LOG = LoggerFactory.getLogger(LookUps.class);

  /** Each lists its own partitions side by side too. */
  private static final int TABLES_AT_ONCE = 4;

  final Configuration conf;
  final TimeLimit timeLimit;
  final UserGroupInformation user;
  private final Set<TableFiles> expected = new LinkedHashSet<>();
  private final Set<TableFiles> begun = new HashSet<>();
  private final Map<String, FileSystem> stores = new ConcurrentHashMap<>();

  LookUps(Configuration conf, TimeLimit timeLimit, UserGroupInformation user) {
    this.conf = conf;
    this.timeLimit = timeLimit;
    this.user = user;
  }

  /**
   * Asked of Hadoop once: a look-up that outlasts its session must not open the file system anew.
   */
  FileSystem store(Path path) throws IOException {
    String name = path.toUri().getScheme() + "://" + path.toUri().getAuthority();
    FileSystem known = stores.get(name);
    FileSystem store = known == null ? path.getFileSystem(conf) : known;
    stores.put(name, store);
    return store;
  }

  /** Its files are checked together with the next that are asked for. */
  void expect(TableFiles files) {
    if (!begun.contains(files)) {
      expected.add(files);
    }
  }

  /** Checks the expected tables while the caller goes on. */
  void begin() {
    Queue<TableFiles> queue = new ConcurrentLinkedQueue<>(expected);
    boolean local = expected.stream().allMatch(files -> SideBySide.isLocal(files.table.getPath()));
    int wanted = Math.min(local ? 1 : TABLES_AT_ONCE, expected.size());
    begun.addAll(expected);
    expected.clear();
    int workers = 0;
    while (workers < wanted && Workers.tryStart(user, () -> checkAll(queue))) {
      workers++;
    }
    if (workers == 0) {
      queue.forEach(files -> files.check.cancel(false));
    }
  }

  private static void checkAll(Queue<TableFiles> queue) {
    for (TableFiles files = queue.poll(); files != null; files = queue.poll()) {
      files.check.run();
    }
  }

  <T> Future<T> start(Callable<T> work) {
    return Workers.start(user, work);
  }

  /** Empty if it has failed, or is not ready in time. */
  <T> Optional<T> await(Table table, Future<T> lookUp) {
    try {
      return lookUp.isCancelled() ? Optional.empty() : timeLimit.await(lookUp);
    } catch (IOException failure) {
      warn(table, failure.getCause() == null ? failure : failure.getCause());
      return Optional.empty();
    }
  }

  /** The message of a function that failed on a sampled row may quote that row. */
  static void warn(Table table, Throwable failure) {
    LOG.warn(
        "JoinPilot could not read the files of {}: {}",
        table.getTableName(),
        failure instanceof IOException && failure.getCause() == null
            ? failure.toString()
            : failure.getClass().getName());
  }
}
