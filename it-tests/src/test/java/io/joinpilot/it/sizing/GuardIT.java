package io.joinpilot.it.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveVersion;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.ServerLog;
import io.joinpilot.it.support.Told;
import io.joinpilot.log.PlanRecord;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A broadcast that turns out too large is cut off at the budget, and the statement goes on. */
@Tag("portable")
class GuardIT {
  /** Of 4,000 statuses one is on 99% of the rows, which statistics cannot tell. */
  private static final String OF_STATUS =
      "SELECT count(%s) FROM f LEFT JOIN (SELECT k FROM statuses WHERE status = '%s') t ON f.id = t.k";

  @BeforeAll
  static void createTables() {
    Lab.once(
        "statuses",
        "CREATE TABLE statuses (k int, status string) STORED AS ORC",
        "INSERT INTO statuses SELECT k, if(k % 100 = 0, concat('e', k), 'ok')"
            + Numbers.upTo(400_000));
  }

  private static Pilot pilot(String engine) {
    return Lab.on(engine)
        .set("joinpilot.memory.budget", "5MB")
        .set("joinpilot.broadcast", "statuses");
  }

  @OnBothEngines
  void aFilterThatKeepsFarMoreRowsThanItsEstimate(String engine) {
    String sql = OF_STATUS.formatted("t.k", "ok");
    ServerLog log = new ServerLog(Lab.server());
    Told ran = pilot(engine).run(sql);

    assertThat(ran.rows()).containsExactly(List.of("594"));
    assertThat(log.hashTables()).isEmpty();
    PlanRecord.Join planned = ran.plans().get(0).joins.get(0);
    assertThat(planned.guarded).isTrue();
    assertThat(planned.inputs.get(1).rows).isLessThan(1_000);
    assertThat(planned.inputs.get(1).rowsMax).isEqualTo(400_000);
    assertThat(ran.runs().get(0).joins.get(0).cutOff).isTrue();
    assertThat(ran.runs()).hasSize(engine.equals("tez") ? 2 : 1);
    assertThat(ran.run().joins.get(0).strategy).isEqualTo("shuffle");
    assertThat(ran.console()).contains("was cut off");

    assertThat(pilot(engine).explain(sql).hivePlan().strategies()).containsExactly("shuffle");
    assertThat(pilot(engine).explain(OF_STATUS.formatted("t.k", "e100")).hivePlan().hashed())
        .isNotEmpty();
    assertThat(
            pilot(engine).set("joinpilot.memory.budget", "200MB").explain(sql).hivePlan().hashed())
        .isNotEmpty();
  }

  @OnBothEngines
  void aSmallInputIsNotCutOffForWhatHiveAllocatesUpFront(String engine) {
    ServerLog log = new ServerLog(Lab.server());
    Told ran =
        pilot(engine)
            .set("joinpilot.memory.budget", "100KB")
            .run(OF_STATUS.formatted("t.k + 0", "e100"));

    assertThat(ran.join().guarded).isTrue();
    assertThat(ran.runs()).singleElement().matches(run -> !run.joins.get(0).broadcastFailed);
    assertThat(log.hashTables()).containsOnly(1L);
    assertThat(ran.rows()).containsExactly(List.of("1"));
  }

  @Test
  void aWriteBufferWhoseSizeIsInHexadecimal() {
    Told ran =
        pilot("tez")
            .set("hive.conf.validation", false)
            .set("hive.mapjoin.optimized.hashtable.wbsize", "0x800000")
            .run(OF_STATUS.formatted("t.k + 1", "e100"));

    assertThat(ran.join().guarded).isTrue();
    assertThat(ran.rows()).containsExactly(List.of("1"));
  }

  @OnBothEngines
  void anInputWithABoundWithinTheBudgetIsGuardedToo(String engine) {
    Told told =
        pilot(engine)
            .set("joinpilot.memory.budget", "200MB")
            .explain(OF_STATUS.formatted("1", "ok"));

    // So many rows keep a backup stage, against Hive's own check of the heap.
    assertThat(told.hivePlan().strategies())
        .containsExactly(engine.equals("mr") ? "conditional" : "map");
    assertThat(told.hivePlan().text().contains("joinpilot_within_budget"))
        .isEqualTo(engine.equals("mr"));
    assertThat(told.join().guarded).isTrue();
    assertThat(told.input("statuses").memoryMax).isBetween(10_000_000L, 200_000_000L);
  }

  @OnBothEngines
  void severalWrongGuessesInOneStatement(String engine) {
    String ok = "(SELECT k + %d k FROM statuses WHERE status = 'ok')";
    String sql =
        "SELECT count(a.k), count(b.k) FROM (SELECT f.id, max(a.k) k FROM f LEFT JOIN %s a ON f.id = a.k GROUP BY f.id) a LEFT JOIN %s b ON a.id = b.k"
            .formatted(ok.formatted(1), ok.formatted(50));
    ServerLog log = new ServerLog(Lab.server());
    Told ran = pilot(engine).run(sql);

    assertThat(ran.plans().get(0).joins).hasSize(2).allMatch(join -> join.guarded);
    assertThat(log.hashTables()).isEmpty();
    assertThat(ran.rows()).containsExactly(List.of("593", "544"));
  }

  @OnBothEngines
  void aStatementThatWritesAndIsCutOffWritesOnce(String engine) {
    String select = OF_STATUS.formatted("t.k", "ok").replace("count(t.k)", "f.id, t.k");
    String table = "written_on_" + engine;
    for (String write : List.of("CREATE TABLE %s AS ", "INSERT INTO %s ")) {
      assertThat(
              pilot(engine).run(write.formatted(table) + select).runs().get(0).joins.get(0).cutOff)
          .isTrue();
    }

    assertThat(Lab.on(engine).run("SELECT count(DISTINCT id), count(k) FROM " + table).rows())
        .containsExactly(List.of("600", "1188"));
  }

  @Test
  void aTransactionThatIsCutOffWritesOnce() {
    Assumptions.assumeTrue(
        HiveVersion.underTest() == HiveVersion.V4_0, "its metastore has the tables for it");
    String select = OF_STATUS.formatted("t.k", "ok").replace("count(t.k)", "f.id, t.k");
    try (Pilot pilot = Pilot.withAddJar(Lab.server(), "tez")) {
      pilot
          .set("hive.support.concurrency", true)
          .set("hive.txn.manager", "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager")
          .set("joinpilot.memory.budget", "5MB")
          .set("joinpilot.broadcast", "statuses");
      for (String write :
          List.of(
              "CREATE TABLE acid_once STORED AS ORC TBLPROPERTIES ('transactional'='true') AS "
                  + select,
              "INSERT INTO acid_once " + select,
              "MERGE INTO acid_once a USING (SELECT k FROM statuses WHERE status = 'ok') t ON a.id = t.k"
                  + " WHEN MATCHED AND a.id < 10 THEN DELETE")) {
        assertThat(pilot.run(write).runs().get(0).joins.get(0).cutOff).as(write).isTrue();
      }

      assertThat(pilot.run("SELECT count(DISTINCT id), count(k) FROM acid_once").rows())
          .containsExactly(List.of("591", "1170"));
      // A shuffle on MapReduce reads both aliases of a table in one job.
      pilot.set("hive.execution.engine", "mr").set("joinpilot.shuffle", "acid_once");
      assertThat(
              pilot.run("SELECT count(*) FROM acid_once a JOIN acid_once b ON a.id = b.k").rows())
          .containsExactly(List.of("2340"));
    }
  }

  @Test
  void whereHiveWouldNotRetryOnlyWhatHasABoundIsForced() {
    String sql = OF_STATUS.formatted("f.id", "ok");
    String withoutReoptimize =
        Lab.on("tez").hive().get("hive.query.reexecution.strategies").replace(",reoptimize", "");
    for (String[] setting :
        new String[][] {
          {"hive.query.reexecution.enabled", "false"},
          {"hive.query.reexecution.strategies", withoutReoptimize},
          {"hive.query.reexecution.max.count", "0"}
        }) {
      Pilot pilot = pilot("tez").set(setting[0], setting[1]);
      Told told = pilot.explain(sql);
      assertThat(told.outcomes()).containsExactly("joinpilot.broadcast broadcast statuses refused");
      assertThat(told.hivePlan().stableText()).isEqualTo(pilot.stock(sql).stableText());
      assertThat(pilot.set("joinpilot.memory.budget", "200MB").explain(sql).outcomes())
          .containsExactly("joinpilot.broadcast broadcast statuses applied");
    }
  }
}
