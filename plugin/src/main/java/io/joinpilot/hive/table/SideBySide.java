package io.joinpilot.hive.table;

import io.joinpilot.lookup.TimeLimit;
import io.joinpilot.lookup.Workers;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Look-ups that each wait on a distant file system, made at the same time and as the same user. */
final class SideBySide {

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
    List<Future<R>> pending = new ArrayList<>();
    for (T subject : subjects) {
      FutureTask<R> answer = new FutureTask<>(() -> lookUp.of(subject));
      pending.add(answer);
      if (!Workers.tryStart(user, answer)) {
        answer.run();
      }
    }
    TimeLimit limit = new TimeLimit(ReadLimits.IN_BACKGROUND);
    for (Future<R> answer : pending) {
      answers.add(limit.await(answer).orElseThrow(InterruptedIOException::new));
    }
    return answers;
  }

  static boolean isLocal(@Nullable Path path) {
    return path == null || "file".equals(path.toUri().getScheme());
  }
}
