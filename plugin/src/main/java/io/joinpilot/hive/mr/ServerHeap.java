package io.joinpilot.hive.mr;

import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.TaskHeap;
import io.joinpilot.hive.read.Stages;
import io.joinpilot.join.Words;
import io.joinpilot.lookup.JvmWide;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.apache.hadoop.hive.ql.exec.Task;

/**
 * The part of the server's heap that all of our hash tables share, where MapReduce builds them in
 * the server. An object is the share of one local task.
 */
final class ServerHeap {

  /** A share grows by this much, so that few rows take the lock. */
  private static final long STEP = 1 << 20;

  /** For each local task, its bytes, and 1 if its job loads the hash tables in the server too. */
  private static final Map<Task<?>, long[]> SHARES = JvmWide.get("ServerHeap", new WeakHashMap<>());

  private final long[] share;
  private long used;

  private ServerHeap(long[] share) {
    this.share = share;
  }

  /** Empty if other statements leave less than this. */
  static Optional<ServerHeap> take(Task<?> localTask, long bytes, boolean jobInServer) {
    synchronized (SHARES) {
      if (taken() + bytes > TaskHeap.serversAllowance()) {
        return Optional.empty();
      }
      long[] share = {bytes, jobInServer ? 1 : 0};
      SHARES.put(localTask, share);
      return Optional.of(new ServerHeap(share));
    }
  }

  /** Counts more bytes of the task's hash tables. False if there is no room for them. */
  boolean add(long bytes) {
    used += bytes;
    if (used > share[0]) {
      synchronized (SHARES) {
        long wanted = used + STEP - share[0];
        if (taken() + wanted > TaskHeap.serversAllowance()) {
          return false;
        }
        share[0] += wanted;
      }
    }
    return true;
  }

  static String lackOfRoom() {
    return "no room is left in the "
        + Words.bytes(TaskHeap.serversAllowance())
        + " of the server's heap that all statements' hash tables share";
  }

  /** No hook is sure to be told of a statement's end, so shares are given back here. */
  private static long taken() {
    SHARES.entrySet().removeIf(each -> isOver(each.getKey(), each.getValue()[1] == 1));
    return SHARES.values().stream().mapToLong(each -> each[0]).sum();
  }

  /** A task that failed keeps its rows for as long as its statement runs. */
  private static boolean isOver(Task<?> localTask, boolean jobInServer) {
    Task<?> backup = localTask.getBackupTask();
    if (backup != null && Stages.ran(backup)) {
      return backup.done();
    }
    return localTask.done()
        && (!jobInServer
            || Operators.copy(localTask.getChildTasks()).stream().allMatch(Task::done));
  }
}
