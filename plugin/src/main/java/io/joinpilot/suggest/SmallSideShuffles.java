package io.joinpilot.suggest;

import static java.util.stream.Collectors.joining;

import io.joinpilot.decide.Request;
import io.joinpilot.join.Action;
import io.joinpilot.join.JoinType;
import io.joinpilot.join.Words;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.report.LoggedStatement;
import io.joinpilot.report.Names;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/**
 * The evidence for a {@code broadcast} rule: shuffles of one small table with a far larger side.
 */
final class SmallSideShuffles {
  private static final int MIN_SHUFFLES = 3;
  private static final int MIN_ROW_RATIO = 10;

  /** Under this a shuffle costs too little to be worth a rule. */
  private static final long MIN_OTHER_ROWS = 100_000;

  private static final long MB = 1_000_000;

  final String table;
  private final Set<JoinType> types = EnumSet.noneOf(JoinType.class);
  private long count;
  private long mostMemory;
  private long budget;
  private long fewestOtherRows = Long.MAX_VALUE;
  private String example = "";
  private Instant lastShuffle = Instant.MIN;
  private Instant lastRequest = Instant.MIN;

  SmallSideShuffles(String table) {
    this.table = table;
  }

  void add(Case found, Instant time) {
    count++;
    lastShuffle = time.isAfter(lastShuffle) ? time : lastShuffle;
    types.add(found.type);
    fewestOtherRows = Math.min(fewestOtherRows, found.otherRows);
    if (found.memory >= mostMemory) {
      mostMemory = found.memory;
      budget = found.plan.budget;
      example = Names.clip(found.plan.queryId);
    }
  }

  long count() {
    return count;
  }

  /** A hint, setting or rule named this table. */
  void requested(Instant time) {
    lastRequest = time.isAfter(lastRequest) ? time : lastRequest;
  }

  /** Often enough, and nobody has seen to it since. */
  boolean needsRule() {
    return count >= MIN_SHUFFLES && !lastRequest.isAfter(lastShuffle);
  }

  /** The guards let the table double and the other side halve; beyond that Hive chooses again. */
  void writeTo(RuleFileText file) {
    long memory = mostMemory + Math.min(mostMemory, budget - mostMemory);
    BigDecimal otherRows =
        BigDecimal.valueOf(fewestOtherRows / 2).round(new MathContext(2, RoundingMode.DOWN));
    file.rule(
        Action.BROADCAST,
        table,
        Arrays.asList(
            String.format(
                "Hive shuffled %s %s against %s rows or more.",
                table, Names.counted(count, "time"), Words.count(fewestOtherRows)),
            String.format(
                "Hashed, it takes at most %s of a %s budget, as in %s.",
                Words.bytes(mostMemory), Words.bytes(budget), example)),
        "join: " + types.stream().map(Words::of).collect(joining(", ", "[", "]")),
        "stats: fresh",
        "memory: \"<= " + ((memory - 1) / MB + 1) + "MB\"",
        "other: { rows: \">= " + Words.count(otherRows.longValue()) + "\" }");
  }

  /** One shuffle join that could have been a map join. */
  static final class Case {
    final PlanRecord plan;
    final JoinType type;
    final String table;
    final long memory;
    final long otherRows;

    private Case(PlanRecord plan, JoinType type, String table, long memory, long otherRows) {
      this.plan = plan;
      this.type = type;
      this.table = table;
      this.memory = memory;
      this.otherRows = otherRows;
    }

    static Optional<Case> in(LoggedStatement statement, PlanRecord.Join join) {
      // A join that anything has asked about shuffles on purpose, or for a reason in the log.
      boolean hivesOwnShuffle =
          statement.strategy(join).equals("shuffle")
              && join.decidedBy.equals(Request.HIVE)
              && join.requests.isEmpty();
      if (!hivesOwnShuffle
          || statement.plan().explain
          || statement.failed()
          || join.inputs.size() != 2) {
        return Optional.empty();
      }
      for (JoinType type : JoinType.values()) {
        if (Words.of(type).equals(join.type)) {
          Optional<Case> right = hashing(1, type, statement.plan(), join);
          return right.isPresent() ? right : hashing(0, type, statement.plan(), join);
        }
      }
      return Optional.empty();
    }

    private static Optional<Case> hashing(
        int side, JoinType type, PlanRecord plan, PlanRecord.Join join) {
      PlanRecord.Input small = join.inputs.get(side);
      Long otherRows = join.inputs.get(1 - side).rows;
      if (!mayHash(type, side)
          || small.table == null
          || !small.stats.matches("fresh|unchecked")
          || small.memory == null
          || small.memory < 0
          || small.memory > plan.budget
          || small.rows == null
          || otherRows == null
          || otherRows < MIN_OTHER_ROWS
          || otherRows / MIN_ROW_RATIO < small.rows) {
        return Optional.empty();
      }
      return Optional.of(new Case(plan, type, Names.of(small), small.memory, otherRows));
    }

    /** A side whose rows the join preserves, or filters, must stream. */
    private static boolean mayHash(JoinType type, int side) {
      switch (type) {
        case INNER:
        case CROSS:
          return true;
        case RIGHT:
          return side == 0;
        case FULL:
          return false;
        default:
          return side == 1;
      }
    }
  }
}
