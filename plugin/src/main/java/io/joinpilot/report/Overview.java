package io.joinpilot.report;

import static java.util.stream.Collectors.toList;

import io.joinpilot.decide.Request;
import io.joinpilot.log.PlanIds;
import io.joinpilot.log.PlanRecord;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The figures of the whole log, gathered in bounded memory. */
final class Overview {
  private static final int ROWS = 100;

  private final Map<String, Long> totals = new TreeMap<>();
  private final Timeline timeline = new Timeline();
  private final Ranking<Shape> shapes = new Ranking<>(10_000, shape -> shape.millis);
  private final Ranking<Incidents> refusals = new Ranking<>(2_000, row -> row.count);
  private final Ranking<Incidents> failovers = new Ranking<>(2_000, row -> row.count);
  private final Ranking<RuleUse> rules = new Ranking<>(25_000, rule -> rule.matches);
  private final UnanalyzedTables unanalyzed = new UnanalyzedTables();
  private final LogEffects effects = new LogEffects();
  private final SkewedInputs skewed = new SkewedInputs();
  private final CostlyJoins costly = new CostlyJoins();
  private Instant first = Instant.MAX;
  private Instant last = LoggedStatement.NO_TIME;

  void add(LoggedStatement statement) {
    PlanRecord plan = statement.plan();
    count("statements", true);
    count("explains", plan.explain);
    count("failed", statement.failed());
    count("rejected", statement.wasRejected());
    count("failovers", statement.failedOver());
    boolean timed = !statement.time().equals(LoggedStatement.NO_TIME);
    if (timed) {
      first = statement.time().isBefore(first) ? statement.time() : first;
      last = statement.time().isAfter(last) ? statement.time() : last;
    }
    if (statement.run().isPresent()) {
      shapes.tally(Names.clip(plan.fingerprint), () -> new Shape(plan)).add(statement.millis());
    }
    if (plan.rulesInForce != null) {
      plan.rulesInForce.forEach(this::rule);
    }
    for (PlanRecord.Join join : plan.joins) {
      count("joins", true);
      count("steered", !PlanIds.deciders(join).isEmpty() && !statement.wasRejected());
      if (timed && statement.reached(join)) {
        timeline.add(statement.time(), statement.strategy(join));
      }
      join.requests.forEach(request -> rule(request.source).add(request.outcome));
      LoggedStatement.refusals(join).forEach(request -> addRefusal(statement, join, request));
      for (PlanRecord.Input input : statement.failedBroadcasts(join)) {
        incidents(failovers, Names.of(input), join.decidedBy).add(statement, "");
      }
    }
    plan.unmatched.forEach(request -> rule(request.source).add(request.outcome));
    unanalyzed.add(statement);
    effects.add(statement);
    skewed.add(statement);
    costly.add(statement);
  }

  /** What the page's script reads. */
  Map<String, Object> data() {
    Map<String, Object> data = new LinkedHashMap<>();
    data.put("totals", totals);
    if (!first.isAfter(last)) {
      data.put("first", first.toString());
      data.put("last", last.toString());
    }
    List<LogEffects.OfRule> byRule = effects.byRule();
    totals.put("saved", byRule.stream().mapToLong(rule -> rule.saved).sum());
    totals.put("lost", byRule.stream().mapToLong(rule -> rule.lost).sum());
    data.put("effects", new Table(byRule, effects.forgot()));
    data.put("slower", new Table(effects.slower(), effects.forgot()));
    data.put("changed", new Table(effects.changed(), effects.forgot()));
    data.put("skewed", new Table(skewed.ranked(), skewed.forgot()));
    data.put("loops", new Table(costly.nestedLoops(), costly.forgot()));
    data.put("multiplying", new Table(costly.multiplying(), costly.forgot()));
    data.put("timeline", timeline);
    data.put("shapes", new Table(shapes.ranked(), shapes.forgot()));
    data.put("refusals", new Table(refusals.ranked(), refusals.forgot()));
    data.put("failovers", new Table(failovers.ranked(), failovers.forgot()));
    data.put("unanalyzed", new Table(unanalyzed.ranked(), unanalyzed.forgot()));
    List<RuleUse> ranked = rules.ranked();
    List<RuleUse> used = ranked.stream().filter(rule -> rule.matches > 0).collect(toList());
    data.put("rules", new Table(used, rules.forgot()));
    data.put("idle_rules", new Table(ranked.subList(used.size(), ranked.size()), rules.forgot()));
    return data;
  }

  private void count(String total, boolean counts) {
    totals.merge(total, counts ? 1L : 0L, Long::sum);
  }

  private void addRefusal(
      LoggedStatement statement, PlanRecord.Join join, PlanRecord.Request request) {
    count("refusals", true);
    count("over_budget", request.reason.contains(Request.OVER_BUDGET));
    incidents(refusals, Names.of(join, request), request.source).add(statement, request.reason);
  }

  private RuleUse rule(String source) {
    String name = Names.clip(source);
    return rules.tally(name, () -> new RuleUse(name));
  }

  private static Incidents incidents(Ranking<Incidents> ranking, String table, String source) {
    String name = Names.clip(source);
    return ranking.tally(table + '\0' + name, () -> new Incidents(table, name));
  }

  /** The first rows of a ranking. */
  static final class Table {
    final List<?> rows;
    final int total;
    final boolean approximate;

    Table(List<?> ranked, boolean approximate) {
      rows = ranked.subList(0, Math.min(ROWS, ranked.size()));
      total = ranked.size();
      this.approximate = approximate;
    }
  }

  /** The runs of one fingerprint. */
  static final class Shape {
    final String fingerprint;
    final String sql;
    long runs;
    long millis;
    long longest;

    Shape(PlanRecord plan) {
      fingerprint = Names.clip(plan.fingerprint);
      sql = Names.clip(plan.sql);
    }

    void add(long runMillis) {
      runs++;
      millis += runMillis;
      longest = Math.max(longest, runMillis);
    }
  }

  /** The refusals or failed broadcasts of one table at one source's request. */
  static final class Incidents {
    final String table;
    final String source;
    long count;
    String lastTime = "";
    String lastReason = "";
    private transient Instant last = LoggedStatement.NO_TIME;

    Incidents(String table, String source) {
      this.table = table;
      this.source = source;
    }

    void add(LoggedStatement statement, String reason) {
      count++;
      if (!statement.time().isBefore(last)) {
        last = statement.time();
        lastTime = Names.clip(statement.plan().time);
        lastReason = Names.clip(reason);
      }
    }
  }

  /** What became of one rule's, setting's or the hints' requests. */
  static final class RuleUse {
    final String name;
    long matches;
    long applied;
    long refused;
    long overridden;
    long observed;
    long unmatched;

    RuleUse(String name) {
      this.name = name;
    }

    void add(String outcome) {
      matches++;
      applied += outcome.equals("applied") ? 1 : 0;
      refused += outcome.equals("refused") ? 1 : 0;
      overridden += outcome.equals("overridden") ? 1 : 0;
      observed += outcome.equals("observed") ? 1 : 0;
      unmatched += outcome.equals("unmatched") ? 1 : 0;
    }
  }
}
