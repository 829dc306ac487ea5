package io.joinpilot.udtf;

import io.joinpilot.lifecycle.Compilation;
import io.joinpilot.lifecycle.Connection;
import io.joinpilot.log.ConsoleLines;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.udf.UDFType;

/** {@code joinpilot_history}. */
@Description(
    name = "joinpilot_history",
    value = "_FUNC_() - Each join of this connection's recent statements, with the stage that ran",
    extended = "SELECT joinpilot_history()")
@UDFType(deterministic = false)
public final class HistoryFunction extends TableFunction {
  @Override
  String[] columns() {
    return new String[] {
      "query_id string",
      "attempt int",
      "compiled_at string",
      "fingerprint string",
      "join_id int",
      "inputs string",
      "strategy string",
      "broadcast string",
      "stage string",
      "decided_by string",
      "stage_run string",
      "strategy_run string",
      "status string",
      "millis bigint",
      "statement string"
    };
  }

  @Override
  List<Object[]> compute(Compilation compilation, List<String> arguments) {
    List<Object[]> rows = new ArrayList<>();
    for (Connection.Entry entry : Connection.current().recent()) {
      PlanRecord plan = entry.plan;
      Optional<RunRecord> run = Optional.ofNullable(entry.run);
      for (PlanRecord.Join join : plan.joins) {
        Optional<RunRecord.Join> ran = run.map(record -> record.joins.get(join.id - 1));
        // Without the lifetime hook, a conditional's choice is all that we see of a run.
        Optional<String> chosen =
            entry.branches.stream()
                .filter(branch -> branch.stage.equals(join.stage))
                .map(branch -> String.join(", ", branch.chosen))
                .findFirst();
        rows.add(
            row(
                plan.queryId,
                plan.attempt,
                plan.time,
                plan.fingerprint,
                join.id,
                ConsoleLines.heading(join),
                join.strategy,
                ExplainFunction.hashed(join).orElse(null),
                join.stage,
                join.decidedBy,
                ran.isPresent() ? ran.get().stage : chosen.orElse(null),
                ran.map(outcome -> outcome.strategy).orElse(null),
                run.map(record -> record.status).orElse(plan.explain ? "explained" : "compiled"),
                run.map(record -> record.millis).orElse(null),
                plan.sql));
      }
    }
    return rows;
  }
}
