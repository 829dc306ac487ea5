package io.joinpilot.it.effects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What the log and the console say of a join is what the statement and the run did. */
class TrueWordsIT {
  @BeforeAll
  static void load() {
    Lab.once(
        "weekdays",
        "CREATE TABLE weekdays STORED AS ORC AS SELECT k AS d, k % 7 AS w" + Numbers.upTo(20),
        "CREATE TABLE takings (v int) PARTITIONED BY (d int) STORED AS ORC",
        "INSERT INTO takings PARTITION (d = 3) VALUES (1), (2)",
        "INSERT INTO takings PARTITION (d = 4) VALUES (3)",
        "CREATE VIEW takings_on AS SELECT s.v, y.d FROM takings s JOIN weekdays y ON s.d = y.d",
        "CREATE TABLE salted STORED AS ORC AS SELECT if(k % 5 < 3, NULL, k) id, k % 64 salt, k"
            + Numbers.upTo(120_000));
  }

  @OnBothEngines
  void onlyAJoinThatTheStatementAsksToPairEveryRowIsACrossJoin(String engine) {
    Pilot pilot = Lab.on(engine).rules("name: no-cross-joins, when: { join: cross }, then: reject");
    for (String meant :
        List.of(
            "takings s JOIN weekdays y ON s.d = y.d WHERE y.d = 3",
            "takings s JOIN weekdays y USING (d) WHERE y.d = 3",
            "takings s, (SELECT d AS e FROM weekdays) y WHERE s.d = y.e AND y.e = 3",
            "takings_on WHERE d = 3",
            "takings s WHERE s.v NOT IN (SELECT w FROM weekdays)",
            "takings s WHERE s.v > (SELECT avg(w) FROM weekdays)",
            "takings s CROSS JOIN (SELECT w FROM weekdays ORDER BY w LIMIT 1) y",
            "takings s JOIN weekdays y ON s.v < y.w")) {
      assertThat(pilot.explain("SELECT * FROM " + meant).plan().joins)
          .as(meant)
          .noneMatch(join -> join.type.equals("cross"));
    }
    for (String crossed :
        List.of(
            "takings s, weekdays y", "takings s CROSS JOIN weekdays y WHERE s.d = 3 AND y.d = 3")) {
      assertThatThrownBy(() -> pilot.explain("SELECT * FROM " + crossed))
          .hasMessageContaining("no-cross-joins");
    }
  }

  @Test
  void aKeySaltedByHandIsNotCalledSkewed() {
    Pilot pilot = Lab.on("tez").withNoSmallTables().set("mapreduce.job.reduces", 8);
    String sql = "SELECT count(y.w) FROM salted a LEFT JOIN weekdays y ON a.id = y.d";

    assertThat(pilot.explain(sql).console()).contains("one reducer");
    assertThat(pilot.explain(sql + " AND a.salt = y.w").console()).doesNotContain("one reducer");
  }

  @Test
  void aKeySaltedWithRandIsNotSpread() {
    Told explained =
        Lab.on("tez")
            .withNoSmallTables()
            .set("joinpilot.spread", "salted")
            .explain(
                "SELECT count(y.w) FROM (SELECT nvl(id, CAST(-rand() * 9 AS int)) id FROM salted) a LEFT JOIN weekdays y ON a.id = y.d");

    assertThat(explained.join().requests)
        .singleElement()
        .matches(
            request ->
                request.outcome.equals("refused") && request.reason.contains("not deterministic"));
  }

  @Test
  void aRefusedHintIsNotCreditedWithThePlan() {
    Told explained =
        Lab.on("tez")
            .set("joinpilot.memory.budget", "100KB")
            .explain(
                "SELECT /*+ BROADCAST(a) */ count(*) FROM weekdays y JOIN salted a ON a.k = y.d");
    assertThat(explained.outcomes()).containsExactly("hint broadcast a refused");
    assertThat(explained.join().decidedBy).isNotEqualTo("hint");
  }

  @Test
  void aRetryHasItsOwnTimes() {
    Told ran =
        Lab.on("tez")
            .set("joinpilot.memory.budget", "1MB")
            .run(
                "SELECT /*+ BROADCAST(b) */ max(length(concat(b.pad, y.d))) FROM weekdays y LEFT JOIN (SELECT d, repeat('x', 500000 + w) pad FROM weekdays) b ON y.d = b.d");

    assertThat(ran.runs()).hasSize(2);
    assertThat(ran.console())
        .contains("that input is not hashed again")
        .doesNotContain("shuffles instead");
    assertThat(ran.run().stageMillis.get("Stage-1"))
        .isNotEqualTo(ran.runs().get(0).stageMillis.get("Stage-1"))
        .isLessThanOrEqualTo(ran.run().millis);
  }

  @Test
  void aMapperIsNeverGivenATableThatItCannotLoad() {
    Told explained =
        Lab.on("mr")
            .withNoSmallTables()
            .set("mapreduce.map.java.opts", "-Xmx32m")
            .set("joinpilot.memory.budget", "1GB")
            .explain(
                "SELECT /*+ BROADCAST(a) */ count(a.salt) FROM weekdays y LEFT JOIN salted a ON a.k = y.d");

    assertThat(explained.outcomes()).containsExactly("hint broadcast a refused");
    assertThat(explained.console()).contains("that a mapper can load");
  }
}
