package io.joinpilot.lifecycle;

import io.joinpilot.hive.read.InputRecord;
import io.joinpilot.hive.read.JoinInput;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.hive.table.Tables;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Looks at a statement's files for the log and for warnings alone, once Hive's compile lock is
 * given back. Only a large shuffle waits for it, and briefly.
 */
final class Survey {
  private final Statement statement;
  private final FinalJoins finalJoins;
  private final Tables tables;
  private final Set<String> warnings = new LinkedHashSet<>();

  Survey(Statement statement, FinalJoins finalJoins, Tables tables) {
    this.statement = statement;
    this.finalJoins = finalJoins;
    this.tables = tables;
  }

  /** Waits for nothing. */
  void begin() {
    statement.timeLimit.renew(Duration.ZERO);
    if (statement.settings.log.isPresent()) {
      finalJoins.joins.forEach(join -> join.decided.site.reads().forEach(TableRead::expectCheck));
      tables.beginChecks();
    }
    warn();
  }

  /** A warning of skew is of most use before the job is stuck. */
  void beforeRun() {
    begin();
    statement.timeLimit.renew(statement.settings.lookupTimeout);
    warn();
  }

  /** Adds what has been found by now. */
  void addTo(RunRecord run, PlanRecord plan) {
    statement.timeLimit.renew(Duration.ZERO);
    warn();
    run.warnings = warnings.isEmpty() ? null : new ArrayList<>(warnings);
    for (int join = 0; statement.settings.log.isPresent() && join < run.joins.size(); join++) {
      List<JoinInput> inputs = finalJoins.joins.get(join).decided.site.inputs();
      for (int position = 0; position < inputs.size(); position++) {
        InputRecord.addFindings(
            inputs.get(position),
            plan.joins.get(join).inputs.get(position),
            run.joins.get(join).inputs.get(position));
      }
    }
  }

  private void warn() {
    for (FinalJoin join : finalJoins.joins) {
      for (String warning : join.laterWarnings()) {
        boolean isNew = warnings.add(warning);
        if (isNew && join.decided.site.reads().allMatch(statement.access::maySee)) {
          Console.warn(warning);
        }
      }
    }
  }
}
