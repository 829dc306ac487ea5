package io.joinpilot.estimate;

import static io.joinpilot.estimate.MadeUpTables.K;
import static io.joinpilot.estimate.MadeUpTables.S;
import static io.joinpilot.estimate.MadeUpTables.call;
import static io.joinpilot.estimate.MadeUpTables.join;
import static io.joinpilot.estimate.MadeUpTables.number;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.joinpilot.estimate.MadeUpTables.Row;
import io.joinpilot.join.Engine;
import io.joinpilot.join.JoinType;
import io.joinpilot.join.SizedBy;
import io.joinpilot.plan.AggregateNode;
import io.joinpilot.plan.Expr;
import io.joinpilot.plan.FilterNode;
import io.joinpilot.plan.JoinNode;
import io.joinpilot.plan.PlanNode;
import io.joinpilot.plan.ScanNode;
import io.joinpilot.plan.UnionNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class EstimatorTest {
  private final MadeUpTables tables = new MadeUpTables();
  private final ScanNode thousand = tables.scan(1_000, 100);

  private Rows rows(PlanNode node) {
    return new Estimator(tables).of(node).rows;
  }

  private Rows where(Expr condition) {
    return rows(new FilterNode(thousand, condition));
  }

  private InputEstimate hashed(PlanNode node, Expr value) {
    return new InputEstimate(new Estimator(tables).of(node), List.of(K), List.of(value));
  }

  private static Expr test(String comparison, Expr... arguments) {
    return call(comparison, "boolean", arguments);
  }

  @Test
  void aFilterLowersTheLikelyRowsAndNotTheBound() {
    Rows equal = where(test("equal", K, number(7)));

    assertThat(List.of(equal.likely, equal.max, equal.source))
        .containsExactly(10.0, 1_000.0, SizedBy.STATISTICS);
    assertThat(where(test("in", K, number(1), number(2), number(3))).likely)
        .isCloseTo(30, within(0.1));
    assertThat(where(test("notequal", K, number(7))).likely).isCloseTo(990, within(0.1));
    assertThat(
            where(test("and", test("greaterthan", K, number(20)), test("lessthan", K, number(30))))
                .likely)
        .isCloseTo(100, within(15.0));
  }

  @Test
  void castsAndArithmeticAreSeenThrough() {
    Expr shifted = call("plus", "double", call("todouble", "double", K), number(100));
    Rows rows = where(test("lessthan", shifted, number(110)));

    assertThat(rows.likely).isCloseTo(100, within(15.0));
    assertThat(rows.source).isEqualTo(SizedBy.STATISTICS);
  }

  @Test
  void datesAreJudgedThroughTheirYearsIntervalsAndTimestamps() {
    Expr day = Expr.column("k", "date");
    ScanNode fourYears = tables.scan(1_461, 1_461);
    Expr later =
        call(
            "plus",
            "timestamp",
            call("timestamp", "timestamp", day),
            Expr.literal("30 00:00:00.0", "interval_day_time"));

    assertThat(
            rows(new FilterNode(fourYears, test("equal", call("year", "int", day), number(1971))))
                .likely)
        .isCloseTo(365, within(1.0));
    assertThat(
            rows(new FilterNode(
                    fourYears,
                    test("lessthan", later, Expr.literal("1970-03-02 00:00:00", "timestamp"))))
                .likely)
        .isCloseTo(30, within(2.0));
  }

  @Test
  void whatStatisticsCannotJudgeIsSampledOrElseGuessed() {
    Expr like = test("like", S, Expr.literal("a%", "string"));
    assertThat(List.of(where(like).likely, where(like).source))
        .containsExactly(500.0, SizedBy.GUESS);

    tables.sample = OptionalDouble.of(0.02);
    assertThat(List.of(where(like).likely, where(like).source))
        .containsExactly(20.0, SizedBy.SAMPLE);
  }

  @Test
  void withoutItsNullsAColumnIsAsWideAsItsValues() {
    List<Row> sparse = new ArrayList<>(Collections.nCopies(95, new Row(1, null)));
    sparse.addAll(Collections.nCopies(5, new Row(1, "x".repeat(1_000))));

    assertThat(hashed(new FilterNode(tables.scan(sparse), test("notnull", S)), S).rowBytes())
        .isCloseTo(1_000, within(10.0));
  }

  @Test
  void aKnownFunctionHasABoundAndAUsersIsAGuess() {
    InputEstimate digest = hashed(thousand, call("md5", "string", S));
    InputEstimate unknown = hashed(thousand, call(Expr.USERS_FUNCTION, "string", S));

    assertThat(digest.sizedBy()).isEqualTo(SizedBy.STATISTICS);
    assertThat(digest.maxMemory(Engine.TEZ)).isEqualTo(digest.memory(Engine.TEZ));
    assertThat(unknown.sizedBy()).isEqualTo(SizedBy.GUESS);
    assertThat(unknown.memory(Engine.TEZ)).isEqualTo(digest.memory(Engine.TEZ));
    assertThat(unknown.maxMemory(Engine.TEZ)).isInfinite();
  }

  @Test
  void aJoinKeepsTheShareOfRowsThatItsFilteredSideHasKeysFor() {
    PlanNode tenKeys = new FilterNode(tables.scan(100, 100), test("lessthan", K, number(9)));

    assertThat(rows(join(JoinType.INNER, thousand, tenKeys)).likely).isCloseTo(100, within(5.0));
    assertThat(rows(join(JoinType.SEMI, thousand, tenKeys)).likely).isCloseTo(100, within(5.0));
    assertThat(rows(join(JoinType.LEFT, thousand, tenKeys)).likely).isEqualTo(1_000);
  }

  @Test
  void aCountFlowsUpThePlanAndLeavesTheBound() {
    JoinNode join = join(JoinType.SEMI, thousand, tables.scan(100, 100));
    tables.firstInputCounts.put(join, 400L);
    Rows rows = rows(new UnionNode(List.of(join, join)));

    assertThat(List.of(rows.likely, rows.max, rows.source))
        .containsExactly(800.0, 2_000.0, SizedBy.HISTORY);
  }

  @Test
  void aColumnThatEachLevelReadsThreeTimesIsWorkedOutOncePerLevel() {
    PlanNode plan = thousand;
    Expr choice = call("when", "string", S, call("upper", "string", S), call("lower", "string", S));
    for (int level = 0; level < 200; level++) {
      plan =
          new AggregateNode(
              plan, Map.of("k", K), Map.of("s", call("max", "string", choice)), 1, false);
    }

    // Three to the power of 200 steps would not end.
    assertThat(hashed(plan, S).rowBytes()).isEqualTo(hashed(thousand, S).rowBytes());
  }
}
