package io.joinpilot.lifecycle;

import io.joinpilot.config.ServerSite;
import io.joinpilot.config.Settings;
import io.joinpilot.feedback.History;
import io.joinpilot.hive.compat.TezSite;
import io.joinpilot.hive.steer.FaultBarrier;
import io.joinpilot.hive.table.Access;
import io.joinpilot.join.Engine;
import io.joinpilot.join.SqlShape;
import io.joinpilot.join.StatementFacts;
import io.joinpilot.join.Words;
import io.joinpilot.log.LogRecord;
import io.joinpilot.lookup.TimeLimit;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Who asked for what, under which settings. */
public final class Statement implements StatementFacts {
  private static final int MOST_CHARS_OF_NAME = 200;
  private static final Duration WAIT_BEFORE_RUN = Duration.ofSeconds(10);

  public final HiveConf conf;
  public final Settings settings;
  public final Access access;

  /** The rows of each call of a table function. */
  public final Map<List<Object>, List<Object[]>> functionRows = new HashMap<>();

  /** For all waits of its compiling together. */
  public final TimeLimit timeLimit;

  /** Whose rights its tables are read with. */
  public final UserGroupInformation reader = UserGroupInformation.getCurrentUser();

  final String sql;
  private final List<FaultBarrier.Step> unfinishedLookUps = new ArrayList<>();
  private final String queryId;
  private final String queryName;
  private final String user;
  private final String engineName;
  private final SessionState session = SessionState.get();
  private @Nullable SqlShape shape;
  private @Nullable String fingerprint;

  /** {@code outer} is the statement in whose compiling this one is compiled, if any. */
  Statement(HiveConf conf, String sql, @Nullable String user, @Nullable Statement outer)
      throws IOException {
    this.conf = conf;
    this.sql = sql;
    // EXPLAIN ANALYZE goes on to overwrite it with that of the query that it runs.
    this.queryId = conf.get("hive.query.id", "");
    this.queryName = Words.oneLine(conf.getTrimmed("hive.query.name", ""));
    this.user = user == null ? UserGroupInformation.getCurrentUser().getShortUserName() : user;
    this.engineName = conf.getTrimmed("hive.execution.engine", "mr");
    this.settings = new Settings(conf, ServerSite.get(), engine());
    this.access = new Access(conf, sql);
    this.timeLimit = outer == null ? new TimeLimit(settings.lookupTimeout) : outer.timeLimit;
  }

  /** Whether we will be called just before the run. */
  public boolean hasLifetimeHook() {
    return conf.get("hive.query.lifetime.hooks", "").contains("io.joinpilot.JoinPilotHook");
  }

  /** For what ran out of time while compiling, and can still reach the plan. */
  public void beforeRun(FaultBarrier.Step lookUp) {
    unfinishedLookUps.add(lookUp);
  }

  /** No other statement is held up any more. */
  void finishLookUps(FaultBarrier faults) {
    timeLimit.renew(WAIT_BEFORE_RUN);
    unfinishedLookUps.forEach(faults::guard);
    unfinishedLookUps.clear();
  }

  boolean hasKnownEngine() {
    return engineName.equalsIgnoreCase(Words.of(engine()));
  }

  boolean isOfThisSession() {
    return session.equals(SessionState.get());
  }

  @Override
  public Engine engine() {
    return engineName.equalsIgnoreCase("tez") ? Engine.TEZ : Engine.MR;
  }

  @Override
  public String user() {
    return user;
  }

  @Override
  public List<String> groups() {
    return Arrays.asList(UserGroupInformation.createRemoteUser(user).getGroupNames());
  }

  @Override
  public String queue() {
    String ofMapReduce = conf.getTrimmed("mapreduce.job.queuename", "default");
    return engine() == Engine.TEZ ? TezSite.get(conf, "tez.queue.name", ofMapReduce) : ofMapReduce;
  }

  @Override
  public String queryName() {
    return queryName;
  }

  @Override
  public String fingerprint() {
    if (fingerprint == null) {
      fingerprint = shape().fingerprint();
    }
    return fingerprint;
  }

  SqlShape shape() {
    if (shape == null) {
      String quoting = conf.getTrimmed("hive.support.quoted.identifiers", "");
      shape = new SqlShape(sql, quoting.equalsIgnoreCase("standard"));
    }
    return shape;
  }

  public History history() {
    return new History(settings.log, timeLimit);
  }

  <T extends LogRecord> T stamp(T record, int attempt) {
    record.time = Instant.now().truncatedTo(ChronoUnit.MILLIS).toString();
    record.queryId = queryId;
    record.attempt = attempt;
    record.user = user;
    record.engine = Words.of(engine());
    record.fingerprint = fingerprint();
    record.queryName =
        queryName.isEmpty()
            ? null
            : queryName.substring(0, Math.min(MOST_CHARS_OF_NAME, queryName.length()));
    record.version = Words.version();
    return record;
  }
}
