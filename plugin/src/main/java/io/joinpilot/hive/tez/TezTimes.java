package io.joinpilot.hive.tez;

import io.joinpilot.hive.compat.HiveApi;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.hadoop.hive.common.log.ProgressMonitor;
import org.apache.hadoop.hive.ql.log.PerfLogger;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.jspecify.annotations.Nullable;

/** What Hive notes of a statement's run on Tez. Made on the thread that compiles it. */
final class TezTimes {
  private static final int TOTAL_TASKS_COLUMN = 3;

  /** Tez's task keeps to this one, although HiveServer2 runs it on a thread that has another. */
  private final PerfLogger ofCompilation = SessionState.getPerfLogger();

  private final long compiledAt = System.currentTimeMillis();

  /** Hive looks a few times a second, so a short vertex may show as 0. */
  OptionalLong millis(String vertex) {
    return noted(PerfLogger.TEZ_RUN_VERTEX + vertex);
  }

  OptionalLong dagMillis() {
    return noted(PerfLogger.TEZ_RUN_DAG);
  }

  /** The wait for a session, which is where a full queue holds a statement up. */
  OptionalLong queuedMillis() {
    OptionalLong session = noted("TezGetSession");
    return session.isPresent()
        ? OptionalLong.of(session.getAsLong() + noted(PerfLogger.TEZ_SUBMIT_TO_RUNNING).orElse(0))
        : session;
  }

  private OptionalLong noted(String step) {
    // A thread's notes can be left over from an earlier statement.
    return Stream.of(ofCompilation, SessionState.getPerfLogger())
        .filter(times -> times.startTimeHasMethod(step) && times.endTimeHasMethod(step))
        .filter(times -> HiveApi.startTime(times, step) >= compiledAt)
        .mapToLong(times -> Math.max(0, HiveApi.duration(times, step)))
        .findFirst();
  }

  /** From the progress table that Beeline shows, whose rows begin with a name and a bar of dots. */
  static @Nullable Integer tasks(String vertex) {
    ProgressMonitor progress = SessionState.get().getProgressMonitor();
    for (List<String> row :
        progress == null ? Collections.<List<String>>emptyList() : progress.rows()) {
      if (row.get(0).replace('.', ' ').trim().equals(vertex)
          && row.get(TOTAL_TASKS_COLUMN).matches("\\d+")) {
        return Integer.valueOf(row.get(TOTAL_TASKS_COLUMN));
      }
    }
    return null;
  }
}
