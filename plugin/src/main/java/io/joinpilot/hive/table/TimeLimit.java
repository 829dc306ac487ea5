package io.joinpilot.hive.table;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.PrivilegedAction;
import java.security.PrivilegedExceptionAction;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.security.UserGroupInformation;

/** An allowance of time for waiting on file systems, which may hang. */
public final class TimeLimit {
  /** A thread ends with its work: Hive's readers leave a session's class loader on it. */
  private static final ExecutorService WORKERS =
      new ThreadPoolExecutor(
          0, 64, 0, TimeUnit.SECONDS, new SynchronousQueue<>(), TimeLimit::newThread);

  private long nanosLeft;

  public TimeLimit(long seconds) {
    nanosLeft = TimeUnit.SECONDS.toNanos(seconds);
  }

  static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "joinpilot-files");
    thread.setDaemon(true);
    return thread;
  }

  /** Runs as this user, within what is left of the allowance. */
  public <T> T run(UserGroupInformation user, PrivilegedExceptionAction<T> work)
      throws IOException {
    FutureTask<T> result = new FutureTask<>(work::run);
    start(user, result);
    return await(result);
  }

  /** Begins as this user. Only a wait for its results counts against the allowance. */
  void start(UserGroupInformation user, Runnable work) throws IOException {
    if (nanosLeft <= 0) {
      throw new IOException("the file system did not answer in time");
    }
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    PrivilegedAction<Boolean> inWorker =
        () -> {
          Thread.currentThread().setContextClassLoader(loader);
          work.run();
          return true;
        };
    try {
      WORKERS.execute(() -> user.doAs(inWorker));
    } catch (RejectedExecutionException e) {
      throw new IOException("too many look-ups are waiting on file systems", e);
    }
  }

  /** A result that is ready is given even when the allowance is spent. */
  <T> T await(Future<T> result) throws IOException {
    long start = System.nanoTime();
    try {
      return result.get(nanosLeft, TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      throw new IOException("the file system did not answer in time", e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException
          ? (IOException) e.getCause()
          : new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } finally {
      result.cancel(true);
      nanosLeft -= System.nanoTime() - start;
    }
  }
}
