package io.joinpilot.trial;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    for (int part = 0; part < queries.size(); part++) {
      if (!checked) {
        sides.check();
        checked = true;
      }
      String place = entry.place + (queries.size() > 1 ? ", insert " + (part + 1) : "");
      progress.accept(place + ": planning");
      findings.accept(
          new Duel(server, sides, progress, queries.get(part), new Finding(place)).run(runs));
    }
  }
}
