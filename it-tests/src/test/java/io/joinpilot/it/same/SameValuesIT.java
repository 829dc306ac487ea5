package io.joinpilot.it.same;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Steered;
import io.joinpilot.it.support.Told;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An expression gives what it gives in Hive's own plan, wherever steering moves it. */
@Tag("portable")
class SameValuesIT {
  private static final String JOIN = " FROM odd o JOIN one d ON o.k = d.k";

  /** Each reads both sides, or Hive would compute it before the join. */
  private static final String MONTH = "trunc(if(d.j = 1, o.d, NULL), 'MM')";

  private static final String DOUBTFUL =
      "SELECT "
          + MONTH
          + ", concat(o.s, d.e) LIKE '%\\\\_%', CAST(concat(o.n, d.e) AS int),"
          + " datediff(concat(o.x, d.e), '2020-01-01')";

  private static final String ROW_BY_ROW = "2020-02-01 true 42 null";

  @BeforeAll
  static void createTables() {
    Lab.once(
        "odd",
        "CREATE TABLE odd (k int, d date, s string, n string, x string, i int, f double) STORED AS ORC",
        "INSERT INTO odd VALUES (1, '2020-02-29', 'a_b', ' 42 ', 'n/a', 2147483647, 'NaN'),"
            + " (2, '2021-03-04', 'ab', '7', '2020-01-03', 1, 1.5)",
        "CREATE TABLE one (k int, j int, e string) STORED AS ORC",
        "INSERT INTO one VALUES (1, 1, '')");
  }

  @OnBothEngines
  void afterAJoinThatHiveShuffles(String engine) {
    Pilot pilot = Lab.on(engine);
    new Steered(DOUBTFUL + JOIN, ROW_BY_ROW).broadcast(pilot, "one");

    assertThat(joiningTask(pilot, DOUBTFUL + JOIN)).contains("Execution mode: vectorized");
  }

  @Test
  void onTheSideThatMapReduceStreams() {
    new Steered("SELECT o.k" + JOIN + " WHERE o.s LIKE '%\\\\_%' AND CAST(o.n AS int) = 42", "1")
        .broadcast(Lab.on("mr"), "one");
  }

  @OnBothEngines
  void inTheKeyAndInTheConditionOfAnOuterJoin(String engine) {
    String sql =
        "SELECT o.k, d.j FROM odd o LEFT JOIN one d ON CAST(o.n AS int) - 41 = d.k"
            + " AND trunc(o.d, 'MM') = '2020-02-01'";
    hasStocksRows(Lab.on(engine).withNoSmallTables().set("joinpilot.broadcast", "one"), sql);
    hasStocksRows(Lab.on(engine).set("joinpilot.shuffle", "one"), sql);
  }

  @OnBothEngines
  void inAReducerThatFollows(String engine) {
    hasStocksRows(
        Lab.on(engine).withNoSmallTables().set("joinpilot.broadcast", "one"),
        "SELECT concat(s, 'x') FROM (SELECT o.s, o.k" + JOIN + " DISTRIBUTE BY k) t");
  }

  @OnBothEngines
  void aFieldOfAStructInTheFilterOfAScanThatIsReadRowByRow(String engine) {
    Lab.once(
        "structs",
        "CREATE TABLE structs STORED AS AVRO AS SELECT k, named_struct('a', k) st FROM odd");
    new Steered("SELECT s.k FROM structs s JOIN one d ON s.k = d.k WHERE s.st.a = 1", "1")
        .broadcast(Lab.on(engine), "one");
  }

  @OnBothEngines
  void notBetweenOfNan(String engine) {
    hasStocksRows(
        Lab.on(engine).set("hive.cbo.enable", false).set("joinpilot.shuffle", "one"),
        "SELECT o.f * d.j NOT BETWEEN 1.5D AND 7.0D" + JOIN);
  }

  @Test
  void inTheJobThatFiltersAHashedTable() {
    Lab.once(
        "many odd",
        "CREATE TABLE many_odd STORED AS ORC AS SELECT k id, if(k < 5, ' 42 ', '7') n"
            + Numbers.upTo(2_000_000),
        "ANALYZE TABLE many_odd COMPUTE STATISTICS FOR COLUMNS id");
    String sql =
        "SELECT /*+ MAPJOIN(b) */ count(b.id) FROM one d LEFT JOIN"
            + " (SELECT * FROM many_odd WHERE id < 1000 AND CAST(n AS int) = 42) b ON d.k = b.id";
    Pilot pilot = Lab.on("mr").withNoSmallTables();

    assertThat(pilot.run("EXPLAIN " + sql).hivePlan().text().split("Stage: ", -1))
        .anyMatch(job -> job.contains("alias: many_odd") && job.contains("mode: vectorized"));
    assertThat(pilot.run(sql).rows()).containsExactly(List.of("1"));
  }

  @OnBothEngines
  void comparisonsAndArithmeticStayVectorized(String engine) {
    String sql = "SELECT o.i + d.j > 0, o.f * d.j > 1, o.f * d.j = o.f, o.f < d.j * 2.0D" + JOIN;
    Pilot pilot = Lab.on(engine);
    new Steered(sql, "false true true false").broadcast(pilot, "one");

    assertThat(joiningTask(pilot, sql))
        .contains("Execution mode: vectorized")
        .doesNotContain("row_by_row");
  }

  @OnBothEngines
  void anAggregateThatIsNotProvenKeepsItsTaskRowByRow(String engine) {
    String sql =
        "SELECT max(o.f), min(o.f) FROM odd o LEFT JOIN one d ON o.k = d.k WHERE d.j IS NULL OR d.j = 1";
    Pilot pilot = Lab.on(engine);
    // Of several reducers' results, Hive's last step would take whichever came first.
    new Steered(sql, "NaN 1.5").broadcast(pilot.set("mapreduce.job.reduces", 1), "one");

    assertThat(joiningTask(pilot, sql)).doesNotContain("Execution mode: vectorized");
  }

  @OnBothEngines
  void aShuffleKeepsVectorizedArithmetic(String engine) {
    new Steered("SELECT o.i + d.j > 0, o.f > d.j" + JOIN, "true false")
        .shuffle(Lab.on(engine), "one");
    new Steered("SELECT sum(o.i + d.j)" + JOIN, "2147483648").shuffle(Lab.on(engine), "one");
  }

  @OnBothEngines
  void twoCallsOverTheSameColumnsStayApart(String engine) {
    new Steered("SELECT least(o.k + d.j, o.k - d.j)" + JOIN, "0").shuffle(Lab.on(engine), "one");
    new Steered(
            "SELECT count(*)" + JOIN + " WHERE substr(o.s, 1, 1) = 'a' AND substr(o.s, 2, 1) = 'b'",
            "0")
        .shuffle(Lab.on(engine), "one");
  }

  @Test
  void theArgumentOfAVectorizedWindow() {
    new Steered("SELECT sum(o.i + d.j) OVER (PARTITION BY o.k)" + JOIN, "2147483648")
        .shuffle(Lab.on("tez"), "one");
  }

  @OnBothEngines
  void aFunctionIsSparedTheRowsWhoseEarlierConditionIsNull(String engine) {
    Lab.once(
        "patterns",
        "CREATE TABLE patterns (k int, ok int, p string, pad string) STORED AS ORC",
        "INSERT INTO patterns VALUES (1, 1, 'a', repeat(md5('a'), 9)), (1, NULL, '(', ''), (2, 0, 'b', '')");
    for (String where :
        List.of(
            "o.ok > 0 AND regexp_replace('abc', o.p, '') = 'bc'",
            "(o.ok >= d.j AND regexp_replace('abc', o.p, d.e) = 'bc') OR o.k = d.j + 5L")) {
      new Steered("SELECT o.k FROM patterns o JOIN one d ON o.k = d.k WHERE " + where, "1")
          .shuffle(Lab.on(engine), "one");
    }
  }

  @Test
  void aSeededRandomNumberIsDrawnForTheSameRowsAfterANullCondition() {
    Lab.once(
        "every other",
        "CREATE TABLE every_other STORED AS ORC AS SELECT 1 k, k id, if(k % 2 = 0, 1, NULL) ok"
            + Numbers.upTo(40));
    hasStocksRows(
        Lab.on("tez")
            .set("hive.vectorized.execution.enabled", false)
            .set("joinpilot.broadcast", "one"),
        "SELECT o.id FROM (SELECT k, id FROM every_other WHERE ok > 0 AND rand(7) < 0.5) o JOIN one d ON o.k = d.k");
  }

  @Test
  void anOnFilterThatIsRenamedToTheTextOfAnother() {
    String huge = " UPDATE STATISTICS SET ('numRows'='100000000', 'rawDataSize'='10000000000')";
    Lab.once(
        "said to be huge",
        "CREATE TABLE huge_odd STORED AS ORC AS SELECT k, i FROM odd",
        "CREATE TABLE huge_one STORED AS ORC AS SELECT k, j FROM one",
        "ALTER TABLE huge_odd" + huge,
        "ALTER TABLE huge_one" + huge);
    String branch =
        "SELECT '%1$s', o.k, d.j FROM huge_odd o LEFT JOIN %1$s d ON o.k = d.k AND o.i + 1 > 0";
    for (boolean optimizes : List.of(true, false)) {
      hasStocksRows(
          Lab.on("tez").set("hive.cbo.enable", optimizes).set("joinpilot.shuffle", "one"),
          branch.formatted("one") + " UNION ALL " + branch.formatted("huge_one"));
    }
  }

  @Test
  void aValueThatIsUsedUncutBeforeTheJoinAndAfterIt() {
    hasStocksRows(
        Lab.on("tez").set("hive.cbo.enable", false).set("joinpilot.shuffle", "one"),
        "SELECT sum(t.x) FROM (SELECT i + 1 x FROM odd) t JOIN one d ON t.x % 2 = d.k - 1");
  }

  @OnBothEngines
  void aLimitWithAnOffset(String engine) {
    new Steered("SELECT o.k > 0 FROM odd o LEFT JOIN one d ON o.k = d.k LIMIT 2 OFFSET 1", "true")
        .broadcast(Lab.on(engine).set("mapreduce.job.reduces", 1), "one");
  }

  @Test
  void theSumAndAverageOfOneLargeValueRepeated() {
    Lab.once(
        "repeated",
        "CREATE TABLE repeated_values STORED AS ORC AS SELECT 1 k, CAST(500000 AS decimal(18,12)) x, 1700000000000000000 y"
            + Numbers.upTo(20),
        "CREATE TABLE single_value STORED AS ORC AS SELECT DISTINCT k, x FROM repeated_values");
    String join = " FROM repeated_values r JOIN single_value s ON r.k = s.k";
    new Steered("SELECT sum(r.x), sum(s.x)" + join, "10000000.000000000000 10000000.000000000000")
        .broadcast(Lab.on("tez"), "single_value");
    new Steered("SELECT avg(r.y)" + join, "1.7E18")
        .broadcast(Lab.on("tez").set("hive.cbo.enable", false), "single_value");
  }

  @OnBothEngines
  void aJoinIsLeftToHiveIfVectorizedCodeCannotBeKept(String engine) {
    Pilot pilot = Lab.on(engine).set("joinpilot.shuffle", "one");

    Told ran = hasStocksRows(pilot, "SELECT datediff(concat(o.x, d.e), '2020-01-01')" + JOIN);

    assertThat(ran.join().strategy).isEqualTo("map");
    assertThat(ran.outcomes()).containsExactly("joinpilot.shuffle shuffle d refused");
    assertThat(ran.console()).contains("datediff() runs vectorized in Hive's plan");
  }

  @Test
  void aTaskThatHiveVectorizesIsNotMadeRowByRowByWhatFollowsTheJoin() {
    hasStocksRows(
        Lab.on("tez").withNoSmallTables().set("joinpilot.broadcast", "one"),
        "SELECT collect_list(d.j)" + JOIN + " WHERE datediff(o.x, '2020-01-01') IS NOT NULL");
  }

  @Test
  void theSideThatASpreadCopies() {
    hasStocksRows(
        Lab.on("tez")
            .withNoSmallTables()
            .rules("name: hot, when: { table: one }, then: spread, values: [1]"),
        "SELECT o.k, d.j" + JOIN + " WHERE o.i + 1 > 0");
  }

  @OnBothEngines
  void inAnInsertAndUnderExplainAnalyze(String engine) {
    Pilot pilot = Lab.on(engine).withNoSmallTables().set("joinpilot.broadcast", "one");
    pilot.sql("DROP TABLE IF EXISTS months");

    Told created = pilot.run("CREATE TABLE months AS SELECT " + MONTH + " m" + JOIN);
    Told inserted = pilot.run("INSERT INTO months SELECT " + MONTH + JOIN);

    assertThat(List.of(created, inserted)).allMatch(ran -> ran.input("d").broadcast);
    assertThat(Steered.lines(pilot.run("SELECT * FROM months").rows()))
        .containsExactly("2020-02-01", "2020-02-01");
    assertThat(pilot.hive().run("EXPLAIN ANALYZE " + DOUBTFUL + JOIN).text())
        .contains("row_by_row");
  }

  @Test
  void aUsersFunctionHasTheFilesOfItsTask() throws IOException {
    Path regions = Files.writeString(Lab.server().root().resolve("regions.txt"), "north");
    try (Pilot pilot = Pilot.withAddJar(Lab.server(), "mr")) {
      pilot.sql(
          "ADD FILE " + regions,
          "CREATE TEMPORARY FUNCTION region AS 'io.joinpilot.it.extras.FromAddedFile'",
          "CREATE TEMPORARY MACRO region_of(k int) region(k)");
      for (String function : List.of("region", "region_of")) {
        new Steered("SELECT o.k" + JOIN + " WHERE " + function + "(d.j) = 'north'", "1")
            .broadcast(pilot.reset(), "one");
      }
      new Steered(
              "SELECT o.k FROM odd o JOIN (SELECT region(j) r FROM one UNION ALL SELECT 'x' FROM one) d"
                  + " ON length(d.r) = o.k + 4",
              "1")
          .isRefused(pilot.reset().withNoSmallTables(), "shuffle", "one", "function of your own");
    }
  }

  private static Told hasStocksRows(Pilot pilot, String sql) {
    List<String> stock = Lab.sorted(pilot.withoutHook(sql).rows());
    Told ran = pilot.run(sql);
    assertThat(Lab.sorted(ran.rows())).as(ran.console()).isEqualTo(stock);
    return ran;
  }

  /** The vertex or job that has the map join, from Hive's EXPLAIN. */
  private static String joiningTask(Pilot pilot, String sql) {
    return Stream.of(
            pilot.explain(sql).hivePlan().text().split("Stage: |\n {8}(Map|Reducer) \\d+ *\n"))
        .filter(task -> task.contains("Map Join Operator"))
        .findFirst()
        .orElseThrow();
  }
}
