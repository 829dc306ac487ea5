package io.joinpilot.it.skew;

import static io.joinpilot.it.skew.SkewedTables.pilot;
import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.ServerLog;
import io.joinpilot.it.support.Told;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A spread join gives DuckDB's rows, whatever comes before and after it. */
@Tag("slow")
class SpreadRowsIT {
  private static final String ON = " ON v.person = p.person";
  private static final String VISITS = "(SELECT * FROM visits WHERE id < 6000) v";
  private static final String LEFT = " FROM " + VISITS + " LEFT JOIN people p" + ON;
  private static final String SUMS = "SELECT count(*), sum(v.id), sum(p.born)";

  @BeforeAll
  static void createTables() {
    SkewedTables.load();
  }

  static Stream<Arguments> queries() {
    return Stream.of(
            List.of("inner", SUMS + " FROM " + VISITS + " JOIN people p" + ON),
            List.of("right", SUMS + " FROM people p RIGHT JOIN " + VISITS + ON),
            List.of(
                "semi",
                "SELECT count(*), sum(id) FROM "
                    + VISITS
                    + " WHERE person IN (SELECT person FROM people)"),
            List.of(
                "anti",
                "SELECT count(*), sum(id) FROM "
                    + VISITS
                    + " WHERE NOT EXISTS (SELECT 1 FROM people p WHERE p.person = v.person AND p.born > 1)"),
            List.of("composite", SUMS + LEFT + " AND v.site = p.site"),
            List.of(
                "null-safe",
                SUMS
                    + " FROM "
                    + VISITS
                    + " JOIN (SELECT nullif(person, 8) person, born FROM people) p ON v.person IS NOT DISTINCT FROM p.person"),
            List.of(
                "hot on both sides",
                "SELECT count(*), sum(v.id), sum(p.id) FROM "
                    + VISITS
                    + " JOIN (SELECT * FROM visits WHERE id % 3000 < 2) p"
                    + ON),
            List.of("hot with no match", SUMS + LEFT + " AND p.born > 1"),
            List.of("nothing but the key", "SELECT count(*)" + LEFT),
            List.of("group by", "SELECT v.person, count(*)" + LEFT + " GROUP BY v.person"),
            List.of(
                "window",
                "SELECT max(n), sum(n) FROM (SELECT row_number() OVER (PARTITION BY v.person ORDER BY v.id) n"
                    + LEFT
                    + ") w"),
            List.of(
                "join after",
                "SELECT count(*), sum(n) FROM (SELECT v.person, count(*) n"
                    + LEFT
                    + " GROUP BY v.person) g JOIN people q ON g.person = q.person"),
            List.of(
                "three inputs",
                SUMS + ", sum(q.born)" + LEFT + " LEFT JOIN people q ON v.person = q.person"),
            List.of(
                "join before",
                SUMS
                    + " FROM "
                    + VISITS
                    + " JOIN people q ON v.id = q.born LEFT JOIN people p"
                    + ON),
            List.of(
                "union",
                SUMS
                    + " FROM (SELECT id, person FROM visits WHERE id < 3000 UNION ALL SELECT -id, person FROM visits WHERE id > 118000) v LEFT JOIN people p"
                    + ON))
        .flatMap(
            query ->
                Stream.of("tez", "mr")
                    .map(engine -> Arguments.of(engine, query.get(0), query.get(1))));
  }

  @ParameterizedTest(name = "{1} on {0}")
  @MethodSource("queries")
  void hasDuckDbsRows(String engine, String name, String sql) {
    Pilot pilot = spreading(engine);
    assertThat(pilot.stock(sql).text()).as(name).doesNotContain("joinpilot_salt");
    Told explained = pilot.explain(sql);
    assertThat(explained.hivePlan().text()).as(explained.console()).contains("joinpilot_salt");
    Lab.assertRowsOf(sql, pilot.run(sql).rows());
  }

  @OnBothEngines
  void anInsertIntoABucketedTableKeepsEachKeyInOneFile(String engine) {
    Pilot pilot =
        spreading(engine)
            .sql(
                "DROP TABLE IF EXISTS by_person",
                "CREATE TABLE by_person (person int, id int) CLUSTERED BY (person) INTO 3 BUCKETS");
    assertThat(pilot.run("INSERT INTO by_person SELECT v.person, v.id" + LEFT).join().spread)
        .isNotNull();
    Lab.assertRowsOf(
        "SELECT v.person, count(*), 1" + LEFT + " GROUP BY v.person",
        pilot
            .run(
                "SELECT person, count(*), count(DISTINCT INPUT__FILE__NAME) FROM by_person GROUP BY person")
            .rows());
  }

  /** MapReduce's local mode never runs a task again, so ClusterIT has this for MapReduce. */
  @Test
  void aMapperThatFailsOnceAndRunsAgain() {
    Pilot pilot =
        spreading("tez")
            .sql("CREATE TEMPORARY FUNCTION fails_once AS 'io.joinpilot.it.extras.FailsOnce'");
    String sql = SUMS + " FROM visits v LEFT JOIN people p" + ON;
    ServerLog log = new ServerLog(Lab.server());
    Told ran = pilot.run(sql + " WHERE fails_once(v.id)");
    assertThat(log.lines()).anyMatch(line -> line.contains("the first attempt fails"));
    assertThat(ran.join().spread).isNotNull();
    Lab.assertRowsOf(sql, ran.rows());
  }

  /** The reducers that have fetched from a task's first attempt do not fetch from its second. */
  @OnBothEngines
  void eachRowGoesToTheSameReducerEachTime(String engine) {
    Pilot pilot = spreading(engine);
    List<List<String>> runs = new ArrayList<>();
    for (int run = 0; run < 2; run++) {
      pilot.sql(
          "DROP TABLE IF EXISTS dealt",
          "CREATE TABLE dealt AS SELECT v.id, v.noise FROM (SELECT v.id, v.person, rand() noise FROM "
              + VISITS
              + " JOIN people q ON v.id = q.born) v LEFT JOIN people p"
              + ON);
      runs.add(
          Lab.sorted(
              pilot.run("SELECT count(*), sum(id) FROM dealt GROUP BY INPUT__FILE__NAME").rows()));
    }
    assertThat(runs.get(0)).hasSize(4).isEqualTo(runs.get(1));
  }

  @OnBothEngines
  void aRowKeepsItsReducerWhicheverRowsARandomFilterDrops(String engine) {
    Pilot pilot = spreading(engine);
    for (String table : List.of("first_draw", "second_draw")) {
      Told ran =
          pilot
              .sql("DROP TABLE IF EXISTS " + table)
              .run(
                  "CREATE TABLE "
                      + table
                      + " AS SELECT v.id, p.born FROM (SELECT id, person FROM (SELECT id, person, rand() lot FROM visits) drawn WHERE lot < 0.5 AND lot * lot < 0.5 AND id < 6000) v LEFT JOIN people p"
                      + ON);
      assertThat(ran.outcomes()).contains("hot spread visits applied");
    }
    String reducers = "(SELECT id, regexp_extract(INPUT__FILE__NAME, '[^/]*$', 0) reducer FROM %s)";

    assertThat(
            pilot
                .withoutHook(
                    "SELECT count(DISTINCT a.reducer), sum(if(a.reducer = b.reducer, 0, 1)) FROM %s a JOIN %s b ON a.id = b.id"
                        .formatted(
                            reducers.formatted("first_draw"), reducers.formatted("second_draw")))
                .rows())
        .containsExactly(List.of("4", "0"));
  }

  private static Pilot spreading(String engine) {
    return pilot(engine)
        .set("mapreduce.job.reduces", 4)
        .rules("name: hot, when: { reads: visits }, then: spread");
  }
}
