package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.support.HivePlan;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Broadcasts that are illegal, over the budget, or known to give other rows than a shuffle. */
class RefusalsIT {
  @BeforeAll
  static void createTables() {
    Lab.once(
        "refusals",
        "CREATE TABLE odd_keys STORED AS ORC AS SELECT  cast(s AS char(6)) c, s"
            + " FROM (SELECT explode(array('NaN', '0.0', '-0.0', '1', '1 ', NULL)) s) t",
        "CREATE TABLE in_buckets (k int) CLUSTERED BY (k) INTO 4 BUCKETS",
        "INSERT INTO in_buckets SELECT id FROM d1");
  }

  @OnBothEngines
  void thePreservedSideOfAnOuterJoin(String engine) {
    for (String join :
        List.of(
            "d3 LEFT JOIN f ON d3.k = f.k",
            "f RIGHT JOIN d3 ON d3.k = f.k",
            "d3 FULL OUTER JOIN f ON d3.k = f.k AND f.id > 99")) {
      String sql = "SELECT d3.id, f.id FROM " + join;
      Pilot pilot = Lab.on(engine).withNoSmallTables().set("joinpilot.broadcast", "d3");

      Told told = pilot.explain(sql);

      assertThat(told.outcomes()).containsExactly("joinpilot.broadcast broadcast d3 refused");
      assertThat(told.join().requests.get(0).reason).contains("preserve");
      assertThat(told.hivePlan().stableText()).isEqualTo(pilot.stock(sql).stableText());
      Lab.assertRowsOf(sql, pilot.run(sql).rows());
    }
  }

  @OnBothEngines
  void ofFiveDimensionsAtTwoFifthsOfTheBudgetTwoAreBroadcast(String engine) {
    StringBuilder sql = new StringBuilder("SELECT f.id, a0.id, a1.id, a2.id, a3.id, a4.id FROM f");
    for (int i = 0; i < 5; i++) {
      sql.append(" LEFT JOIN d3 a%d ON f.k + %d = a%d.id".formatted(i, i, i));
    }
    Pilot pilot = Lab.on(engine).set("joinpilot.broadcast", "d3");
    assertThat(pilot.stock(sql.toString()).joins())
        .hasSize(5)
        .allMatch(join -> join.strategy().equals("map"));
    long each = pilot.explain(sql.toString()).input("a0").memory;

    Told told = pilot.set("joinpilot.memory.budget", each * 5 / 2).explain(sql.toString());

    assertThat(told.outcomes()).filteredOn(outcome -> outcome.endsWith("applied")).hasSize(2);
    assertThat(told.outcomes()).filteredOn(outcome -> outcome.endsWith("refused")).hasSize(3);
    assertThat(told.hivePlan().strategies())
        .containsExactlyInAnyOrder("map", "map", "shuffle", "shuffle", "shuffle");
    Lab.assertRowsOf(sql.toString(), pilot.run(sql.toString()).rows());
  }

  @OnBothEngines
  void whatHiveHashesCountsTowardsTheBudgetBeforeOrAfterOurs(String engine) {
    String sql =
        "SELECT f.id, d1.s, d2.s FROM f LEFT JOIN d1 ON f.k = d1.k LEFT JOIN d2 ON f.k2 = d2.k2";
    Told unasked = Lab.on(engine).explain(sql);
    assertThat(stagesThatHash(unasked.hivePlan())).hasSize(2).containsOnly(unasked.join().stage);
    Told sized = Lab.on(engine).set("joinpilot.broadcast", "d1, d2").explain(sql);
    long both = sized.input("d1").memory + sized.input("d2").memory;

    for (String ours : List.of("d1", "d2")) {
      Pilot pilot =
          Lab.on(engine).set("joinpilot.broadcast", ours).set("joinpilot.memory.budget", both - 10);
      assertThat(stagesThatHash(pilot.explain(sql).hivePlan()))
          .isNotEmpty()
          .doesNotHaveDuplicates();
      pilot.set(
          "joinpilot.memory.budget",
          sized.input("d1").memoryMax + sized.input("d2").memoryMax + 10);
      assertThat(stagesThatHash(pilot.explain(sql).hivePlan()))
          .hasSize(2)
          .containsOnly(unasked.join().stage);
    }
  }

  @Test
  void sharedWorkDoesNotPutTwoOfOursOverTheBudget() {
    String sql =
        "SELECT a.n, b.n FROM (SELECT count(d1.s) n FROM f JOIN d1 ON f.k = d1.k) a"
            + " FULL OUTER JOIN (SELECT count(d2.s) n FROM f JOIN d2 ON f.k = d2.k) b ON a.n = b.n";
    Pilot pilot = Lab.on("tez").set("joinpilot.broadcast", "d1,d2");
    Told merged = pilot.explain(sql);
    assertThat(stagesThatHash(merged.hivePlan())).hasSize(2).containsOnly(merged.join().stage);

    Told tight = pilot.set("joinpilot.memory.budget", merged.input("d1").memory + 10).explain(sql);

    assertThat(stagesThatHash(tight.hivePlan())).hasSize(2).doesNotHaveDuplicates();
    Lab.assertRowsOf(sql, pilot.run(sql).rows());
  }

  @Test
  void theBranchesOfAMultiInsertShareTheirVertexsBudget() {
    Lab.once("branches", "CREATE TABLE branch1 (id int)", "CREATE TABLE branch2 (id int)");
    String sql =
        "FROM f INSERT INTO branch1 SELECT id WHERE k IN (SELECT k FROM d1)"
            + " INSERT INTO branch2 SELECT id WHERE k IN (SELECT k FROM d2)";
    Pilot pilot = Lab.on("tez").set("joinpilot.broadcast", "d1,d2");
    Told roomy = pilot.explain(sql);
    assertThat(stagesThatHash(roomy.hivePlan())).hasSize(2).containsOnly(roomy.join().stage);

    Told tight = pilot.set("joinpilot.memory.budget", roomy.input("d1").memory + 10).explain(sql);

    assertThat(stagesThatHash(tight.hivePlan())).hasSize(1);
  }

  @OnBothEngines
  void oddKeysMatchAsInHivesShuffle(String engine) {
    for (String keys : List.of("a.c = b.c", "a.s <=> b.s", "array(a.s) = array(b.s)")) {
      String sql = "SELECT a.s, b.s FROM odd_keys a JOIN odd_keys b ON " + keys;
      Pilot pilot = Lab.on(engine).withNoSmallTables().set("joinpilot.broadcast", "odd_keys");
      Told ran = pilot.run(sql);
      assertThat(Lab.sorted(ran.rows()))
          .as(keys)
          .isNotEmpty()
          .isEqualTo(Lab.sorted(pilot.withoutHook(sql).rows()));
      boolean unsafe = keys.startsWith("array");
      assertThat(ran.join().strategy).as(keys).isEqualTo(unsafe ? "shuffle" : "map");
    }
  }

  @Test
  void whatTheLocalTaskWouldMisread() {
    for (String hashed :
        List.of(
            "in_buckets TABLESAMPLE (BUCKET 1 OUT OF 2 ON k) b",
            "(SELECT k FROM in_buckets WHERE INPUT__FILE__NAME <> '') b")) {
      String sql = "SELECT f.id, b.k FROM f JOIN " + hashed + " ON f.k = b.k";
      Pilot pilot = Lab.on("mr").withNoSmallTables().set("joinpilot.broadcast", "in_buckets");
      Told ran = pilot.run(sql);
      assertThat(ran.join().requests.get(0).reason).contains("local task");
      assertThat(Lab.sorted(ran.rows()))
          .isNotEmpty()
          .isEqualTo(Lab.sorted(pilot.withoutHook(sql).rows()));
    }
  }

  @OnBothEngines
  void aJoinOfThreeInputs(String engine) {
    String sql = "SELECT f.id, d1.id, d2.id FROM f JOIN d1 ON f.k = d1.k JOIN d2 ON f.k = d2.k";
    Pilot pilot =
        Lab.on(engine)
            .withNoSmallTables()
            .set("hive.cbo.enable", false)
            .set("hive.merge.nway.joins", true)
            .set("joinpilot.broadcast", "d1");
    assertThat(pilot.explain(sql).hivePlan().joins())
        .singleElement()
        .satisfies(join -> assertThat(join.hashed()).containsExactly("d1", "d2"));
    Lab.assertRowsOf(sql, pilot.run(sql).rows());

    String outer =
        "SELECT f.id, d1.id, d2.id FROM f LEFT JOIN d1 ON f.k = d1.k LEFT JOIN d2 ON d1.k = d2.k AND d1.k2 > 12";
    Told ran = pilot.run(outer);
    assertThat(ran.join().strategy).isEqualTo(engine.equals("tez") ? "shuffle" : "map");
    Lab.assertRowsOf(outer, ran.rows());
  }

  private static List<String> stagesThatHash(HivePlan plan) {
    return plan.joins().stream()
        .filter(join -> !join.hashed().isEmpty())
        .map(HivePlan.Join::stage)
        .toList();
  }
}
