package io.joinpilot.lifecycle;

import io.joinpilot.config.Settings;
import io.joinpilot.decide.Outcome;
import io.joinpilot.decide.Request;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.sql.Hint;
import io.joinpilot.join.Action;
import io.joinpilot.join.Words;
import io.joinpilot.log.PlanRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The hints and settings that named no input of a statement's joins, perhaps for a typo. */
final class Unmatched {
  private Unmatched() {}

  static List<PlanRecord.Request> hints(List<Hint> hints, List<JoinSite> joins) {
    List<PlanRecord.Request> unmatched = new ArrayList<>();
    for (Hint hint : hints) {
      if (joins.stream().allMatch(join -> hint.inputsOf(join).isEmpty())) {
        // A hint is a comment to the user, who may have written anything in it.
        String alias = hint.alias.matches("[\\p{L}_][\\p{L}\\p{N}_.]{0,127}") ? hint.alias : "?";
        unmatched.add(
            request(
                Request.HINT,
                hint.action,
                alias,
                "no input of a join that Hive plans goes by this alias"));
      }
    }
    return unmatched;
  }

  /**
   * A setting is meant for many statements, so each of its globs is looked at in the first alone.
   */
  static List<PlanRecord.Request> settings(Settings settings, List<JoinSite> joins) {
    List<String> tables = new ArrayList<>();
    joins.forEach(join -> join.inputs().forEach(input -> tables.addAll(input.ownNames())));
    List<PlanRecord.Request> unmatched = new ArrayList<>();
    settings.tableRequests.forEach(
        (action, globs) -> {
          String setting = Settings.nameOf(action);
          for (String glob :
              settings.isServers(setting)
                  ? Collections.<String>emptyList()
                  : globs.unmatchedBy(tables)) {
            if (Connection.current().isNew(setting + " " + glob)) {
              unmatched.add(
                  request(
                      setting,
                      action,
                      glob,
                      "no join input of this statement comes from such a table"));
            }
          }
          globs
              .unmatchedBy(Collections.emptyList())
              .forEach(glob -> Connection.current().isNew(setting + " " + glob));
        });
    return unmatched;
  }

  private static PlanRecord.Request request(
      String source, Action action, String input, String reason) {
    PlanRecord.Request request = new PlanRecord.Request();
    request.source = source;
    request.action = Words.of(action);
    request.input = input;
    request.outcome = Words.of(Outcome.UNMATCHED);
    request.reason = reason;
    return request;
  }
}
