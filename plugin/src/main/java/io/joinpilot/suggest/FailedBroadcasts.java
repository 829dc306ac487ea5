package io.joinpilot.suggest;

import static java.util.stream.Collectors.joining;

import io.joinpilot.join.Action;
import io.joinpilot.join.Words;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.report.LoggedStatement;
import io.joinpilot.report.Names;
import java.time.Instant;
import java.util.Arrays;
import java.util.SortedSet;
import java.util.TreeSet;

/** The evidence for a {@code stream} rule: runs that failed while they hashed one table. */
final class FailedBroadcasts {
  private static final int MOST_STATEMENTS = 20;

  final String table;
  private final SortedSet<String> fingerprints = new TreeSet<>();
  private long count;
  private Instant last = Instant.MIN;
  private String lastCase = "";

  FailedBroadcasts(String table) {
    this.table = table;
  }

  void add(LoggedStatement statement, PlanRecord.Input input) {
    count++;
    if (statement.plan().fingerprint.matches("[0-9a-f]{16}")
        && fingerprints.size() < MOST_STATEMENTS) {
      fingerprints.add(statement.plan().fingerprint);
    }
    if (!statement.time().isBefore(last)) {
      last = statement.time();
      lastCase =
          Names.clip(
              String.format(
                  "Last at %s in %s: estimate %s, statistics %s.",
                  statement.plan().time,
                  statement.plan().queryId,
                  input.memory == null ? "unknown" : Words.bytes(input.memory),
                  input.stats));
    }
  }

  long count() {
    return count;
  }

  void writeTo(RuleFileText file) {
    String summary = "A map join that hashed " + table + " failed " + Names.counted(count, "time");
    if (fingerprints.isEmpty()) {
      file.comment(summary + ", in statements that have no fingerprint.");
      return;
    }
    // Another statement may hash far less of the table.
    file.rule(
        Action.STREAM,
        table,
        Arrays.asList(summary + ".", lastCase),
        fingerprints.stream().collect(joining("\", \"", "fingerprint: [\"", "\"]")));
  }
}
