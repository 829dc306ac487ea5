package io.joinpilot.config;

import io.joinpilot.hive.compat.TaskHeap;
import io.joinpilot.join.Action;
import io.joinpilot.join.Engine;
import io.joinpilot.join.Words;
import io.joinpilot.log.LogFolder;
import io.joinpilot.log.Retention;
import io.joinpilot.rules.Globs;
import io.joinpilot.rules.Quantities;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.security.UserGroupInformation;

/** JoinPilot's settings for one statement: the connection's, within what the server allows. */
public final class Settings {
  static final String MODE = "joinpilot.mode";
  static final String RULES = "joinpilot.rules";
  public static final String BROADCAST = "joinpilot.broadcast";
  public static final String SHUFFLE = "joinpilot.shuffle";
  public static final String SPREAD = "joinpilot.spread";
  static final String HINTS = "joinpilot.hints";
  static final String AUTO = "joinpilot.auto";
  static final String BUDGET = "joinpilot.memory.budget";
  static final String CONSOLE = "joinpilot.console";
  public static final String HOLDOUT = "joinpilot.holdout";
  static final String LOG_DIR = "joinpilot.log.dir";
  static final String RETENTION = "joinpilot.log.retention";
  static final String LOOKUP_TIMEOUT = "joinpilot.lookup.timeout";

  private static final Duration WAIT_THAT_HOLDS_UP_OTHERS = Duration.ofSeconds(1);
  private static final Duration WAIT_ALONE = Duration.ofSeconds(10);

  /** The values of {@code joinpilot.mode}. */
  public enum Mode {
    ENFORCE,
    OBSERVE,
    OFF
  }

  /** The values of {@code joinpilot.console}. */
  public enum Detail {
    SUMMARY,
    FULL,
    OFF
  }

  /** Values that could not be used, or that the server overruled. */
  public final List<String> problems = new ArrayList<>();

  public final Mode mode;

  /** The tables of the three settings that name some, in order of precedence. */
  public final Map<Action, Globs> tableRequests = new LinkedHashMap<>();

  public final Detail console;

  /** The share of runs that get Hive's own plan. */
  public final double holdout;

  public final boolean hints;
  public final boolean auto;
  public final long budget;
  public final Duration lookupTimeout;
  public final Optional<LogFolder> log;

  /** The days that the server's own log is kept for; empty for ever. */
  public final Optional<Integer> retention;

  /** The server's file, then the connection's. */
  public final List<RuleLocation> ruleFiles = new ArrayList<>();

  private final Configuration conf;
  private final ServerSite server;

  public Settings(Configuration conf, ServerSite server, Engine engine) throws IOException {
    this.conf = conf;
    this.server = server;
    Optional<String> serverRules = server.value(RULES);
    Optional<String> modeText =
        serverRules.isPresent() ? serversOnly(MODE, "enforce") : value(MODE);
    // A misspelt mode may have been meant as the kill switch, so it changes no plan.
    mode =
        modeText.isPresent()
            ? parse(MODE, modeText, Settings::mode).orElse(Mode.OBSERVE)
            : Mode.ENFORCE;
    for (Action action : Arrays.asList(Action.SHUFFLE, Action.BROADCAST, Action.SPREAD)) {
      parse(nameOf(action), value(nameOf(action)), Globs::ofTables)
          .filter(globs -> !globs.isEmpty())
          .ifPresent(globs -> tableRequests.put(action, globs));
    }
    console =
        parse(CONSOLE, value(CONSOLE), text -> oneOf(Detail.values(), text, "summary, full or off"))
            .orElse(Detail.SUMMARY);
    // All runs held out would be the server's rules switched off.
    Optional<String> share = serverRules.isPresent() ? serversOnly(HOLDOUT, "0%") : value(HOLDOUT);
    holdout = parse(HOLDOUT, share, Quantities::share).orElse(0.0);
    hints = parse(HINTS, value(HINTS), Settings::flag).orElse(true);
    auto = parse(AUTO, value(AUTO), Settings::flag).orElse(false);
    budget = loadable(budget(engine), engine);
    lookupTimeout = lookupTimeout();

    // What a connection names is read and written with its own rights, never the server's.
    UserGroupInformation connection = UserGroupInformation.getCurrentUser();
    UserGroupInformation owner = UserGroupInformation.getLoginUser();
    log =
        server.value(LOG_DIR).isPresent()
            ? serversOnly(LOG_DIR, "").map(dir -> new LogFolder(dir, server.conf, owner))
            : value(LOG_DIR).map(dir -> new LogFolder(dir, conf, connection));
    retention =
        parse(
                RETENTION,
                serversOnly(RETENTION, "").filter(text -> !text.isEmpty()),
                Retention::days)
            .filter(unused -> server.value(LOG_DIR).isPresent());
    serverRules.ifPresent(file -> ruleFiles.add(new RuleLocation(file, server.conf, owner, true)));
    value(RULES)
        .filter(file -> !serverRules.equals(Optional.of(file)))
        .ifPresent(file -> ruleFiles.add(new RuleLocation(file, conf, connection, false)));
  }

  /** The setting that asks for this. */
  public static String nameOf(Action action) {
    return action == Action.SHUFFLE ? SHUFFLE : action == Action.SPREAD ? SPREAD : BROADCAST;
  }

  /** Whether the connection has left it as the server's files have it. */
  public boolean isServers(String key) {
    return value(key).equals(server.value(key));
  }

  private long budget(Engine engine) {
    Optional<Long> limit = parse(BUDGET, server.value(BUDGET), Quantities::bytes);
    Optional<Long> asked = parse(BUDGET, value(BUDGET), Quantities::bytes);
    if (limit.isPresent() && asked.isPresent() && asked.get() > limit.get()) {
      problems.add(BUDGET + " stays at the server's " + Words.bytes(limit.get()));
      return limit.get();
    }
    return asked.orElseGet(() -> limit.orElseGet(() -> TaskHeap.of(engine, conf) / 2));
  }

  /** A mapper that runs out of memory has no backup stage. */
  private long loadable(long asked, Engine engine) {
    long most = engine == Engine.MR ? TaskHeap.mapperCanLoad(conf) : asked;
    if (asked > most && !isServers(BUDGET)) {
      problems.add(BUDGET + " is lowered to the " + Words.bytes(most) + " that a mapper can load");
    }
    return Math.min(asked, most);
  }

  private Duration lookupTimeout() {
    boolean inServer = SessionState.get() != null && SessionState.get().isHiveServerQuery();
    boolean holdsUpOthers =
        inServer
            && (!conf.getBoolean("hive.driver.parallel.compilation", false)
                || conf.getInt("hive.driver.parallel.compilation.global.limit", -1) > 0);
    Optional<Duration> servers =
        parse(LOOKUP_TIMEOUT, server.value(LOOKUP_TIMEOUT), Quantities::duration);
    Duration limit = servers.orElse(holdsUpOthers ? WAIT_THAT_HOLDS_UP_OTHERS : WAIT_ALONE);
    Duration asked =
        isServers(LOOKUP_TIMEOUT)
            ? limit
            : parse(LOOKUP_TIMEOUT, value(LOOKUP_TIMEOUT), Quantities::duration).orElse(limit);
    if (asked.compareTo(limit) > 0 && (inServer || servers.isPresent())) {
      problems.add(LOOKUP_TIMEOUT + " stays at the server's " + limit.toMillis() + " ms");
      return limit;
    }
    return asked;
  }

  private Optional<String> serversOnly(String key, String otherwise) {
    String fixed = server.value(key).orElse(otherwise);
    if (!value(key).orElse(otherwise).equalsIgnoreCase(fixed)) {
      problems.add(key + " is the server's to set; this connection's value is ignored");
    }
    return Optional.of(fixed);
  }

  private Optional<String> value(String key) {
    // SET keeps the quotes that people type around a value.
    return Optional.ofNullable(conf.getTrimmed(key))
        .map(Settings::unquoted)
        .filter(value -> !value.isEmpty());
  }

  private static String unquoted(String value) {
    boolean quoted =
        value.length() > 1
            && (value.charAt(0) == '\'' || value.charAt(0) == '"')
            && value.charAt(value.length() - 1) == value.charAt(0);
    return quoted ? value.substring(1, value.length() - 1).trim() : value;
  }

  private <T> Optional<T> parse(String key, Optional<String> text, Function<String, T> parser) {
    try {
      return text.map(parser);
    } catch (IllegalArgumentException e) {
      problems.add(key + " is ignored: " + e.getMessage());
      return Optional.empty();
    }
  }

  private static Mode mode(String text) {
    return oneOf(Mode.values(), text, "enforce, observe or off; observing instead");
  }

  private static <T extends Enum<T>> T oneOf(T[] values, String text, String expected) {
    return Arrays.stream(values)
        .filter(value -> value.name().equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("it is " + expected));
  }

  private static boolean flag(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException("it is true or false");
    }
    return Boolean.parseBoolean(text);
  }
}
