package io.joinpilot.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveVersion;
import io.joinpilot.it.support.HivePlan;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Steered;
import io.joinpilot.it.support.Told;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Shapes that one of Hive's join operators gets wrong, and another right. */
@Tag("portable")
class OperatorFaultsIT {
  @BeforeAll
  static void createTables() {
    Lab.once(
        "operator faults",
        "CREATE TABLE lhs (a int, c string) STORED AS ORC",
        "INSERT INTO lhs VALUES (1, 'x'), (1, 'y'), (1, 'y'), (2, 'x'), (NULL, 'y'), (3, NULL)",
        "CREATE TABLE rhs (a int, b int) STORED AS ORC",
        "INSERT INTO rhs VALUES (1, 1), (1, 9), (1, 8), (3, 3)",
        "CREATE TABLE one_key (v int, c string) PARTITIONED BY (k int) STORED AS ORC",
        "INSERT INTO one_key PARTITION (k = 1) VALUES (1, 'y'), (2, 'x'), (3, 'y')",
        "CREATE TABLE letters (c string, n int) STORED AS ORC",
        "INSERT INTO letters VALUES ('x', 2), ('z', 5)");
  }

  @OnBothEngines
  void anOnFilterOfAnInputThatGivesNoColumn(String engine) {
    String on = " ON l.a = r.a AND l.c = 'x'";
    for (String from : List.of("lhs l LEFT JOIN rhs r", "rhs r RIGHT JOIN lhs l")) {
      new Steered("SELECT count(*), sum(r.b) FROM " + from + on, "8 18")
          .shuffle(Lab.on(engine), "rhs");
    }
    new Steered(
            "SELECT r.b FROM lhs l LEFT JOIN rhs r" + on,
            "1",
            "8",
            "9",
            "null",
            "null",
            "null",
            "null",
            "null")
        .shuffle(Lab.on(engine), "rhs");
  }

  @Test
  void aWindowAfterARightJoin() {
    new Steered(
            "SELECT t.n, count(*) OVER (PARTITION BY t.n) FROM letters t RIGHT JOIN one_key o ON t.n = o.v",
            "2 1",
            "null 2",
            "null 2")
        .shuffle(Lab.on("tez"), "letters");
  }

  @Test
  void aSecondJoinOnTheKeyOfAFilteredOuterJoin() {
    Steered joins =
        new Steered(
            "SELECT o.v, g.n FROM one_key o LEFT JOIN letters t ON o.v = t.n AND o.c = 'y' LEFT JOIN"
                + " (SELECT a, count(*) n FROM lhs GROUP BY a) g ON o.v = g.a",
            "1 3",
            "2 1",
            "3 1");
    Pilot pilot = Lab.on("tez").set("mapreduce.job.reduces", 1).set("hive.merge.nway.joins", false);
    joins.stockHivePlans(pilot, "map");
    joins.hasTheRows(pilot.withNoSmallTables().set("joinpilot.shuffle", "letters"), "shuffle");
  }

  @OnBothEngines
  void anAntiJoinMergedWithAnOuterJoin(String engine) {
    Assumptions.assumeTrue(HiveVersion.underTest() != HiveVersion.V3_1, "new in Hive 4");
    String sql =
        "SELECT o.v, r.b FROM one_key o LEFT JOIN rhs r ON o.v = r.a LEFT JOIN letters t ON o.v = t.n WHERE t.n IS NULL";
    Pilot pilot = Lab.on(engine).set("hive.merge.nway.joins", true);
    HivePlan stock = pilot.stock(sql);
    Told told = pilot.set("joinpilot.shuffle", "letters").explain(sql);
    assertThat(told.join().inputs).hasSize(3);
    assertThat(told.outcomes()).containsExactly("joinpilot.shuffle shuffle t refused");
    assertThat(told.hivePlan().stableText()).isEqualTo(stock.stableText());
  }

  @Test
  void aColumnOfAComplexType() {
    Steered join =
        new Steered(
            "SELECT s.pair[l.a - 1] FROM lhs l JOIN (SELECT n, array(n, n + 1) pair FROM letters) s ON l.a = s.n",
            "3");
    if (HiveVersion.underTest() == HiveVersion.V3_1) {
      join.isRefused(Lab.on("tez").withNoSmallTables(), "shuffle", "lhs", "complex type");
    } else {
      join.broadcast(Lab.on("tez"), "lhs");
    }
  }

  @Test
  void aMapJoinOfAnUnfilteredScanIsHashed() {
    new Steered(
            "SELECT count(*), count(d3.id) > 0 FROM d2 LEFT JOIN d3 ON d2.id = d3.id"
                + " RIGHT JOIN (SELECT 5 five) one ON d2.id + 1 = one.five",
            "1 true")
        .broadcast(
            Lab.on("tez").set("hive.cbo.enable", false).rules("name: all, then: broadcast"), "d3");
  }

  @Test
  void anOnFilterOverOneRepeatedKey() {
    new Steered(
            "SELECT o.v, t.c FROM one_key o LEFT JOIN letters t ON o.k = t.n AND o.c = 'x'",
            "1 null",
            "2 null",
            "3 null")
        .broadcast(Lab.on("tez"), "letters");
  }

  @Test
  void anAntiJoinKeepsNullStrings() {
    new Steered(
            "SELECT l.c FROM lhs l WHERE NOT EXISTS (SELECT 1 FROM letters t WHERE t.c = l.c)",
            "y",
            "y",
            "y",
            "null")
        .broadcast(Lab.on("tez"), "letters");
  }

  @Test
  void aRepeatedKeyWithTwoMatchesBeforeAnotherMapJoin() {
    String[] thrice =
        Collections.nCopies(3, List.of("1 1", "1 9", "1 8", "2 null", "3 3")).stream()
            .flatMap(List::stream)
            .toArray(String[]::new);
    new Steered(
            "SELECT o.v, r.b FROM one_key o JOIN lhs l ON o.k = l.a LEFT JOIN rhs r ON o.v = r.a",
            thrice)
        .broadcast(Lab.on("tez"), "lhs, rhs");
  }

  @Test
  void oneTableHashedForJoinsOfTwoTypes() {
    new Steered(
            "SELECT o.v FROM one_key o LEFT SEMI JOIN (SELECT a FROM rhs GROUP BY a) r ON o.v = r.a"
                + " UNION ALL SELECT r.a FROM lhs l LEFT JOIN (SELECT a FROM rhs GROUP BY a) r"
                + " ON l.a = r.a WHERE l.c = 'x'",
            "1",
            "3",
            "1",
            "null")
        .broadcast(Lab.on("tez"), "rhs");
  }

  /** Each level reads the one beneath it three times, so a walk that forgets would never end. */
  @OnBothEngines
  void expressionsNestedThirtyDeep(String engine) {
    String nested = "SELECT n, c FROM letters";
    for (int level = 0; level < 30; level++) {
      nested =
          "SELECT n, max(CASE WHEN n = 1 THEN c WHEN n = 2 THEN upper(c) ELSE lower(c) END) c FROM (%s) t GROUP BY n"
              .formatted(nested);
    }
    String sql = "SELECT t.c FROM lhs l JOIN (" + nested + ") t ON l.a = t.n";
    Pilot pilot = Lab.on(engine);

    assertThat(pilot.explain(sql).hivePlan().stableText()).isEqualTo(pilot.stock(sql).stableText());
    Told asked = pilot.set("joinpilot.broadcast", "letters").explain(sql);
    if (engine.equals("tez") && HiveVersion.underTest() == HiveVersion.V3_1) {
      // Its Tez limits counters in local mode too, and this plan is at the limit.
      assertThat(asked.console()).contains("raise tez.counters.max");
    } else {
      assertThat(asked.outcomes()).containsExactly("joinpilot.broadcast broadcast letters applied");
    }
  }

  @Test
  void anExpressionBeforeAnOuterMapJoin() {
    new Steered(
            "SELECT x.k, t.n FROM (SELECT concat(cast(v + 1 AS string), c) k, c FROM one_key"
                + " WHERE (v + 1) * 2 > 0) x LEFT JOIN letters t ON x.c = t.c",
            "2y null",
            "3x 2",
            "4y null")
        .broadcast(Lab.on("tez"), "letters");
  }
}
