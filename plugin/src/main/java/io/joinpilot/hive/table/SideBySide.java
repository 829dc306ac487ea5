package io.joinpilot.hive.table;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Look-ups that each wait on a distant file system, made at the same time and as the same user. */
final class SideBySide {
  /** Enough for all the partitions that one check lists. */
  private static final int MOST_AT_ONCE = 40;

  private SideBySide() {}

  /** One look-up. */
  interface LookUp<T, R> {
    R of(T subject) throws IOException;
  }

  /** The answers, in order. On a local disk, threads would cost more than they save. */
  static <T, R> List<R> map(Collection<T> subjects, Function<T, Path> place, LookUp<T, R> lookUp)
      throws IOException {
    List<R> answers = new ArrayList<>();
    if (subjects.size() < 2 || subjects.stream().map(place).allMatch(SideBySide::isLocal)) {
      for (T subject : subjects) {
        answers.add(lookUp.of(subject));
      }
      return answers;
    }
    UserGroupInformation user = UserGroupInformation.getCurrentUser();
    // New threads take this one's class loader, and end with the look-ups.
    ExecutorService threads =
        Executors.newFixedThreadPool(Math.min(MOST_AT_ONCE, subjects.size()), TimeLimit::newThread);
    try {
      List<Future<R>> pending = new ArrayList<>();
      for (T subject : subjects) {
        PrivilegedExceptionAction<R> work = () -> lookUp.of(subject);
        pending.add(threads.submit(() -> user.doAs(work)));
      }
      for (Future<R> answer : pending) {
        answers.add(answer.get());
      }
      return answers;
    } catch (ExecutionException e) {
      throw new IOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } finally {
      threads.shutdownNow();
    }
  }

  static boolean isLocal(@Nullable Path path) {
    return path == null || "file".equals(path.toUri().getScheme());
  }
}
