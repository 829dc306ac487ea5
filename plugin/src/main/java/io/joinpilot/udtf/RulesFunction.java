package io.joinpilot.udtf;

import io.joinpilot.config.RuleLocation;
import io.joinpilot.config.Settings;
import io.joinpilot.join.Action;
import io.joinpilot.join.Words;
import io.joinpilot.lifecycle.Compilation;
import io.joinpilot.lifecycle.Connection;
import io.joinpilot.lifecycle.Console;
import io.joinpilot.lifecycle.Statement;
import io.joinpilot.rules.Loaded;
import io.joinpilot.rules.Rule;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.UDFType;

/** {@code joinpilot_rules}. */
@Description(
    name = "joinpilot_rules",
    value = "_FUNC_() - Each rule in force, in order, with its source and how often it matched",
    extended = "SELECT joinpilot_rules()")
@UDFType(deterministic = false)
public final class RulesFunction extends TableFunction {
  @Override
  String[] columns() {
    return new String[] {
      "priority int",
      "name string",
      "action string",
      "conditions string",
      "source string",
      "times_matched bigint"
    };
  }

  @Override
  List<Object[]> compute(Compilation compilation, List<String> arguments) throws HiveException {
    Statement statement = compilation.statement;
    List<Object[]> rows = new ArrayList<>();
    for (Action action : statement.settings.tableRequests.keySet()) {
      String setting = Settings.nameOf(action);
      String globs = "table: " + statement.conf.getTrimmed(setting);
      rows.add(row(rows.size() + 1, setting, Words.of(action), globs, "setting", matches(setting)));
    }
    Catalog catalog = new Catalog(statement);
    for (RuleLocation file : statement.settings.ruleFiles) {
      Loaded loaded = file.load(statement.timeLimit);
      loaded.problem().ifPresent(Console::warn);
      for (Rule rule : loaded.rules().rules()) {
        if (!file.isServers || catalog.maySeeAll(rule::names)) {
          rows.add(
              row(
                  rows.size() + 1,
                  rule.name(),
                  Words.of(rule.action()),
                  rule.conditions(),
                  rule.source(),
                  rule.timesMatched()));
        }
      }
    }
    return rows;
  }

  /**
   * A setting is the connection's, so it is counted over the statements that the connection keeps.
   */
  private static long matches(String setting) {
    return Connection.current().recent().stream()
        .flatMap(entry -> entry.plan.joins.stream())
        .filter(join -> join.requests.stream().anyMatch(request -> request.source.equals(setting)))
        .count();
  }
}
