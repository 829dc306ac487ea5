package io.joinpilot.feedback;

import io.joinpilot.cache.Lru;
import io.joinpilot.log.LogRecord;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import java.time.DateTimeException;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings each run together with its plan, in either order: the two may lie in different files. */
final class RunPairs implements Consumer<LogRecord> {
  private static final Logger LOG = LoggerFactory.getLogger(RunPairs.class);
  private static final int MAX_WAITING = 2_000;

  private final Lessons lessons;
  private final Map<String, PlanRecord> plans = new Lru<>(MAX_WAITING);
  private final Map<String, RunRecord> runs = new Lru<>(MAX_WAITING);

  RunPairs(Lessons lessons) {
    this.lessons = lessons;
  }

  @Override
  public void accept(LogRecord record) {
    String key = record.queryId + '\n' + record.attempt;
    if (record instanceof PlanRecord && !((PlanRecord) record).explain) {
      plans.put(key, (PlanRecord) record);
    } else if (record instanceof RunRecord) {
      runs.put(key, (RunRecord) record);
    }
    PlanRecord plan = plans.get(key);
    RunRecord run = runs.get(key);
    if (plan != null && run != null) {
      plans.remove(key);
      runs.remove(key);
      try {
        lessons.learn(plan, run);
      } catch (DateTimeException e) {
        LOG.debug("JoinPilot: a run record without a valid time teaches nothing", e);
      }
    }
  }
}
