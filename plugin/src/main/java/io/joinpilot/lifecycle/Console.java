package io.joinpilot.lifecycle;

import io.joinpilot.config.Settings;
import io.joinpilot.log.ConsoleLines;
import io.joinpilot.log.ConsoleSummary;
import io.joinpilot.log.PlanRecord;
import org.apache.hadoop.hive.ql.session.SessionState;

/** What a statement's user is shown, by {@code joinpilot.console}. */
public final class Console {
  private final Settings.Detail detail;

  Console(Settings.Detail detail) {
    this.detail = detail;
  }

  void plan(PlanRecord plan, String effect) {
    tell(ConsoleSummary.statement(plan, effect));
    (detail == Settings.Detail.FULL ? ConsoleLines.plan(plan) : ConsoleSummary.joins(plan))
        .forEach(this::tell);
    plan.warnings.forEach(Console::warn);
  }

  void tell(String line) {
    if (detail == Settings.Detail.FULL) {
      print(line);
    } else if (detail == Settings.Detail.SUMMARY) {
      ConsoleSummary.wrap(line).forEach(Console::print);
    }
  }

  /** Shown whatever the setting. */
  public static void warn(String warning) {
    print(ConsoleLines.warning(warning));
  }

  private static void print(String line) {
    SessionState.getConsole().printInfo(line);
  }
}
