package io.joinpilot.report;

import io.joinpilot.log.BranchRecord;
import io.joinpilot.log.LogRecord;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import java.util.function.Consumer;

/**
 * Joins branch and run records to their plans. A run record may never come, so a plan waits only
 * while there is room; each is passed on exactly once, with its run or without.
 */
final class Pairing {
  private final Consumer<LoggedStatement> sink;
  private final StatementPool thisFile;

  /** A server's next file is read after other servers' files, whose plans must not push it out. */
  private final StatementPool earlierFiles;

  private long plans;
  private long unpaired;

  Pairing(long capacity, Consumer<LoggedStatement> sink) {
    this.sink = sink;
    thisFile = new StatementPool(capacity, s -> key(s.plan()), LoggedStatement.BY_ARRIVAL, sink);
    earlierFiles =
        new StatementPool(capacity / 2, s -> key(s.plan()), LoggedStatement.BY_TIME, sink);
  }

  void add(LogRecord record, int recordBytes) {
    if (record instanceof PlanRecord) {
      LoggedStatement statement = new LoggedStatement((PlanRecord) record, recordBytes, plans++);
      if (statement.plan().explain) {
        sink.accept(statement);
      } else {
        thisFile.offer(statement);
      }
      return;
    }
    LoggedStatement statement = thisFile.take(key(record));
    if (statement == null) {
      statement = earlierFiles.take(key(record));
    }
    if (statement == null) {
      unpaired++;
    } else if (record instanceof BranchRecord) {
      statement.add((BranchRecord) record, recordBytes);
      thisFile.offer(statement);
    } else {
      statement.end((RunRecord) record, recordBytes);
      sink.accept(statement);
    }
  }

  void endOfFile() {
    thisFile.takeAll().forEach(earlierFiles::offer);
  }

  void endOfLog() {
    endOfFile();
    earlierFiles.takeAll().forEach(sink);
  }

  /** Branch and run records whose plan was not at hand. */
  long unpaired() {
    return unpaired;
  }

  private static String key(LogRecord record) {
    return record.attempt + " " + record.queryId;
  }
}
