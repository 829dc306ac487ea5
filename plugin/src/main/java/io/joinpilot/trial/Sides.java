package io.joinpilot.trial;

import io.joinpilot.join.Action;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Switches one connection between Hive's own plans and steered ones. */
final class Sides {
  private static final String MODE = "joinpilot.mode";
  private static final int MOST_ATTEMPTS = 6;
  private static final String OBSERVING = "the server keeps joinpilot.mode at observe";

  /** For a server that does not let a connection set the mode. */
  private static final List<String> ASKING_NOTHING =
      Arrays.asList(
          "joinpilot.auto=false",
          "joinpilot.hints=false",
          "joinpilot.broadcast=",
          "joinpilot.shuffle=",
          "joinpilot.spread=");

  private final Server server;
  private final Map<String, String> ofSteered;

  /** What the script has set, for each setting that a side has changed. */
  private final Map<String, String> ofScript = new LinkedHashMap<>();

  /** The plans cannot be switched, so nothing can be compared. */
  static final class Stuck extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Stuck(String why) {
      super(why);
    }
  }

  Sides(Server server, Map<String, String> ofSteered) {
    this.server = server;
    this.ofSteered = ofSteered;
  }

  void take(boolean steered) throws SQLException {
    leave();
    trySet("hive.query.results.cache.enabled", "false");
    if (steered) {
      trySet(MODE, "enforce");
      trySet("joinpilot.holdout", "0%");
      for (Map.Entry<String, String> setting : ofSteered.entrySet()) {
        if (!trySet(setting.getKey(), setting.getValue())) {
          throw new Stuck("the server does not let this connection set " + setting.getKey());
        }
      }
    } else if (!trySet(MODE, "off")) {
      for (String setting : ASKING_NOTHING) {
        trySet(
            setting.substring(0, setting.indexOf('=')),
            setting.substring(setting.indexOf('=') + 1));
      }
    }
  }

  /** Back to the script's own settings. */
  void leave() throws SQLException {
    for (Map.Entry<String, String> setting : ofScript.entrySet()) {
      server.execute("SET " + setting.getKey() + "=" + setting.getValue());
    }
    ofScript.clear();
  }

  private boolean trySet(String key, String value) {
    try {
      String before = server.setting(key).orElse("");
      server.execute("SET " + key + "=" + value);
      ofScript.putIfAbsent(key, before);
      return true;
    } catch (SQLException forbidden) {
      return false;
    }
  }

  /**
   * The rules, settings, hints or auto that have a hand in the query's plan on the present side.
   */
  Set<String> deciders(String sql) throws SQLException {
    Set<String> deciders = new TreeSet<>();
    for (Map<String, String> join : explain(sql)) {
      deciders.add(join.getOrDefault("decided_by", ""));
      if (join.getOrDefault("reason", "").contains("; auto would ")) {
        throw new Stuck(OBSERVING);
      }
      Matcher request =
          Pattern.compile("(?:^|; )([^;]+?): (\\w+) [^;:]+ (applied|observed)")
              .matcher(join.getOrDefault("requests", ""));
      while (request.find()) {
        if (request.group(3).equals("observed")) {
          throw new Stuck(OBSERVING);
        } else if (Action.isRewrite(request.group(2))) {
          deciders.add(request.group(1));
        }
      }
    }
    deciders.remove("hive");
    return deciders;
  }

  /** A sample that is late for one statement is there for a later one. */
  private List<Map<String, String>> explain(String sql) throws SQLException {
    String text = sql.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n");
    for (int attempt = 1; ; attempt++) {
      List<Map<String, String>> joins = server.rows("SELECT joinpilot_explain('" + text + "')");
      if (attempt == MOST_ATTEMPTS
          || joins.stream()
              .noneMatch(
                  join -> join.getOrDefault("reason", "").contains("joinpilot.lookup.timeout"))) {
        return joins;
      }
    }
  }

  /** Before the first query. */
  void check() throws SQLException {
    if (!server.setting("hive.semantic.analyzer.hook").orElse("").contains("JoinPilotHook")) {
      throw new Stuck(
          "JoinPilot is not loaded; install it on the server, or begin the script with its ADD JAR and SET hive.semantic.analyzer.hook");
    }
    String rules = ofSteered.get("joinpilot.rules");
    take(true);
    if (rules != null
        && !server
            .text("SELECT joinpilot_rules()")
            .matches("(?s).*" + Pattern.quote(rules) + ":\\d+\\n.*")) {
      throw new Stuck(
          "the server has no rules from "
              + rules
              + "; name a file that it can read, and run check on it");
    }
  }
}
