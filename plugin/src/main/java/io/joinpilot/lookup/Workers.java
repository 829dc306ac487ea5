package io.joinpilot.lookup;

import java.io.IOException;
import java.security.PrivilegedAction;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import org.apache.hadoop.security.UserGroupInformation;

/** The threads that wait on file systems for all statements of the server. */
public final class Workers {
  private static final int MOST_THREADS = 128;
  private static final Semaphore THREADS = JvmWide.get("Workers", new Semaphore(MOST_THREADS));

  private Workers() {}

  /** Returns false if every thread is taken. */
  public static boolean tryStart(UserGroupInformation user, Runnable work) {
    if (!THREADS.tryAcquire()) {
      return false;
    }
    PrivilegedAction<Boolean> asUser =
        () -> {
          work.run();
          return true;
        };
    // It ends with its work: Hive's readers leave a session's class loader on their thread.
    Thread thread =
        new Thread(
            () -> {
              try {
                user.doAs(asUser);
              } finally {
                THREADS.release();
              }
            },
            "joinpilot-files");
    thread.setDaemon(true);
    try {
      thread.start();
      return true;
    } catch (OutOfMemoryError noMoreThreads) {
      THREADS.release();
      return false;
    }
  }

  public static <T> Future<T> start(UserGroupInformation user, Callable<T> work) {
    FutureTask<T> result = new FutureTask<>(work);
    if (tryStart(user, result)) {
      return result;
    }
    CompletableFuture<T> refused = new CompletableFuture<>();
    refused.completeExceptionally(new IOException("too many look-ups are waiting on file systems"));
    return refused;
  }
}
