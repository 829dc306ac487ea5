package io.joinpilot.udtf;

import static java.util.stream.Collectors.toList;

import io.joinpilot.feedback.Effect;
import io.joinpilot.join.Words;
import io.joinpilot.lifecycle.Compilation;
import io.joinpilot.lifecycle.Console;
import io.joinpilot.lifecycle.Statement;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.udf.UDFType;

/** {@code joinpilot_effects}. */
@Description(
    name = "joinpilot_effects",
    value =
        "_FUNC_() - Each plan of each statement that has run, and whether it was faster or slower than Hive's own",
    extended = "SELECT joinpilot_effects()")
@UDFType(deterministic = false)
public final class EffectsFunction extends TableFunction {
  /** The rows travel in the plan. */
  private static final int MOST_ROWS = 10_000;

  @Override
  String[] columns() {
    return new String[] {
      "fingerprint string",
      "engine string",
      "plan_id string",
      "runs int",
      "median_millis bigint",
      "ratio double",
      "decided_by string",
      "verdict string",
      "saved_millis bigint"
    };
  }

  @Override
  boolean waitsForFiles() {
    return true;
  }

  @Override
  List<Object[]> compute(Compilation compilation, List<String> arguments) {
    Statement statement = compilation.statement;
    List<Effect> effects =
        statement
            .history()
            .largestEffects(
                runs -> !statement.access.isEnforced() || runs.wasRunBy(statement.user()),
                MOST_ROWS);
    if (statement.timeLimit.ranOut() && !compilation.canStillWait()) {
      Console.warn("the store of run times did not answer in time, so some statements are missing");
    }
    statement.history().takeProblem().ifPresent(Console::warn);
    return effects.stream()
        .map(
            effect ->
                row(
                    effect.latest.fingerprint,
                    effect.latest.engine,
                    effect.latest.planId,
                    effect.runs,
                    effect.medianMillis,
                    Words.rounded(effect.toHivesOwn.ratio),
                    effect.decidedBy(),
                    effect.deciders.isEmpty() ? null : Words.of(effect.toHivesOwn.verdict),
                    effect.savedMillis()))
        .collect(toList());
  }
}
