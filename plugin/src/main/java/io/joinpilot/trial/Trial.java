package io.joinpilot.trial;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Takes a script through one connection: its settings as they are, and its queries both ways. */
public final class Trial {
  /** What lasts only as long as the connection. */
  private static final String OF_THE_SESSION =
      "(set|reset|use|add (jars?|files?|archives?)|(create|drop) temporary (function|macro)) .*";

  private final Server server;
  private final Sides sides;
  private final int runs;
  private final Consumer<String> progress;
  private boolean checked;

  /** {@code ofSteered} are the settings that only the steered side gets. */
  public Trial(Server server, Map<String, String> ofSteered, int runs, Consumer<String> progress) {
    this.server = server;
    this.sides = new Sides(server, ofSteered);
    this.runs = runs;
    this.progress = progress;
  }

  /** Returns why it had to stop, if the plans cannot be switched. */
  public Optional<String> run(List<Script.Entry> script, Consumer<Finding> findings) {
    for (Script.Entry entry : script) {
      try {
        take(entry, findings);
      } catch (Sides.Stuck stuck) {
        return Optional.of(String.valueOf(stuck.getMessage()));
      } catch (SQLException e) {
        Finding failed = new Finding(entry.place).is(Finding.FAILED, Server.describe(e));
        failed.failedOn = "both";
        findings.accept(failed);
      }
    }
    return Optional.empty();
  }

  private void take(Script.Entry entry, Consumer<Finding> findings) throws SQLException {
    sides.leave();
    String sql = server.withVariables(entry.sql);
    SqlText words = new SqlText(sql);
    if (words.opening().matches(OF_THE_SESSION)) {
      server.execute(sql);
      return;
    }
    List<Query> queries = Query.in(sql);
    if (queries.isEmpty()) {
      findings.accept(
          new Finding(entry.place)
              .is(
                  Finding.SKIPPED,
                  words.word(0).matches("update|delete|merge")
                      ? "it changes data, and has no query that could run alone"
                      : "it has no query, and a trial changes nothing"));
    }
    if (!checked && !queries.isEmpty()) {
      sides.check();
      checked = true;
    }
    List<Finding> found = new ArrayList<>();
    try {
      for (int part = 0; part < queries.size(); part++) {
        String place = entry.place + (queries.size() > 1 ? ", insert " + (part + 1) : "");
        progress.accept(place + ": planning");
        found.add(
            new Duel(server, sides, progress, queries.get(part), new Finding(place)).run(runs));
      }
      if (!queries.isEmpty() && (words.has("insert") || words.word(0).equals("create"))) {
        Set<String> untried = decidersOfWhole(sql);
        found.forEach(finding -> untried.removeAll(finding.steeredBy));
        found.forEach(finding -> finding.leavesUntried(untried));
      }
    } finally {
      found.forEach(findings);
    }
  }

  /** A rule that names a statement's fingerprint does not match its query alone. */
  private Set<String> decidersOfWhole(String statement) throws SQLException {
    sides.take(true);
    try {
      return sides.deciders(statement);
    } catch (SQLException asWhenItsTableIsYetToBeMade) {
      return new HashSet<>();
    }
  }
}
