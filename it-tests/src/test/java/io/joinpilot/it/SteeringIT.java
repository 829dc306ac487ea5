package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.support.HivePlan;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A forced broadcast and a forced shuffle, in Hive's plan and with DuckDB's rows. */
@Tag("portable")
@Tag("slow")
class SteeringIT {
  private static final String PAIR = "SELECT f.id, d.id AS did FROM f ";
  private static final String INNER = PAIR + "JOIN d1 d ON f.k = d.k";

  /** {@code table}, under the alias d, is the one to steer. */
  record Shape(String name, String table, String sql, String duckDbSql) {
    Shape(String name, String sql) {
      this(name, "d1", sql, sql);
    }

    static Shape storedAs(String table) {
      return new Shape(table, table, INNER.replace("d1", table), INNER);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  private static final List<Shape> JOIN_TYPES =
      List.of(
          new Shape("inner", INNER),
          new Shape("left", PAIR + "LEFT JOIN d1 d ON f.k = d.k AND f.s = d.s AND f.id > 99"),
          new Shape("right", "SELECT f.id, d.id FROM d1 d RIGHT JOIN f ON f.s = d.s"),
          new Shape(
              "semi",
              "d1",
              "SELECT f.id FROM f LEFT SEMI JOIN d1 d ON f.k = d.k",
              "SELECT id FROM f WHERE k IN (SELECT k FROM d1)"),
          new Shape(
              "anti", "SELECT f.id FROM f WHERE NOT EXISTS (SELECT 1 FROM d1 d WHERE d.k = f.k)"),
          new Shape("cross", PAIR + "CROSS JOIN d1 d WHERE f.id < 40"));

  private static final List<Shape> PLACES =
      List.of(
          new Shape("view", "d1", "SELECT * FROM joined_view", INNER),
          new Shape("CTE", "WITH j AS (" + INNER + ") SELECT did, count(*) FROM j GROUP BY did"),
          new Shape("subquery", "SELECT x.id FROM (" + INNER + ") x WHERE x.id + x.did > 50"),
          new Shape("UNION ALL", INNER + " UNION ALL SELECT id, k FROM d2"),
          new Shape(
              "after a union",
              "SELECT u.id, d.id FROM (SELECT id, k FROM f UNION ALL SELECT id, k FROM d2) u JOIN d1 d ON u.k = d.k"),
          new Shape(
              "aggregate and table",
              "SELECT a.n, d.id FROM (SELECT k, count(*) n FROM f GROUP BY k) a JOIN d1 d ON a.k = d.k"),
          new Shape(
              "two aggregates",
              "SELECT a.n, b.n FROM (SELECT k, count(*) n FROM f GROUP BY k) a JOIN (SELECT k, count(*) n FROM d1 d GROUP BY k) b ON a.k = b.k"),
          Shape.storedAs("d1_text"),
          Shape.storedAs("d1_parquet"),
          Shape.storedAs("d1_partitioned"),
          Shape.storedAs("d1_bucketed"));

  @BeforeAll
  static void createTables() {
    Lab.once(
        "steering",
        "CREATE VIEW joined_view AS " + INNER,
        "CREATE TABLE d1_text STORED AS TEXTFILE AS SELECT id, k FROM d1",
        "CREATE TABLE d1_parquet STORED AS PARQUET AS SELECT id, k FROM d1",
        "CREATE TABLE d1_partitioned (id int, k int) PARTITIONED BY (p int) STORED AS ORC",
        "SET hive.exec.dynamic.partition.mode=nonstrict",
        "INSERT INTO d1_partitioned PARTITION (p) SELECT id, k, id % 3 FROM d1",
        "CREATE TABLE d1_bucketed (id int, k int) CLUSTERED BY (k) INTO 4 BUCKETS STORED AS ORC",
        "INSERT INTO d1_bucketed SELECT id, k FROM d1",
        "CREATE TABLE out1 (id int, did int)",
        "CREATE TABLE out2 (did int, n bigint)");
  }

  static Stream<Arguments> shapes() {
    return Stream.of("tez", "mr")
        .flatMap(
            engine ->
                Stream.of(
                        JOIN_TYPES.stream().map(shape -> Arguments.of(engine, shape, true)),
                        JOIN_TYPES.stream().map(shape -> Arguments.of(engine, shape, false)),
                        PLACES.stream().map(shape -> Arguments.of(engine, shape, true)))
                    .flatMap(arguments -> arguments));
  }

  @ParameterizedTest(name = "{0}: {1}, cost-based optimizer {2}")
  @MethodSource("shapes")
  void isSteeredBothWays(String engine, Shape shape, boolean optimizer) {
    steerBothWays(
        engine,
        shape,
        pilot -> pilot.set("hive.cbo.enable", optimizer),
        ran -> Lab.assertRowsOf(shape.duckDbSql(), ran.rows()));
  }

  @OnBothEngines
  void insert(String engine) {
    steerBothWays(
        engine,
        new Shape("insert", "INSERT OVERWRITE TABLE out1 " + INNER),
        pilot -> pilot.sql("INSERT OVERWRITE TABLE out1 SELECT 0, 0"),
        ran -> Lab.assertRowsOf(INNER, rowsOf(engine, "out1")));
  }

  @OnBothEngines
  void createTableAs(String engine) {
    steerBothWays(
        engine,
        new Shape("CTAS", "CREATE TABLE made_" + engine + " AS " + INNER),
        pilot -> {},
        ran -> {
          Lab.assertRowsOf(INNER, rowsOf(engine, "made_" + engine));
          Lab.on(engine).sql("DROP TABLE made_" + engine);
        });
  }

  @OnBothEngines
  void multiInsert(String engine) {
    String sql =
        "FROM f JOIN d1 d ON f.k = d.k INSERT OVERWRITE TABLE out1 SELECT f.id, d.id"
            + " INSERT OVERWRITE TABLE out2 SELECT d.id, count(*) GROUP BY d.id";
    steerBothWays(
        engine,
        new Shape("multi-insert", sql),
        pilot -> pilot.sql("INSERT OVERWRITE TABLE out2 SELECT 0, 0"),
        ran -> {
          Lab.assertRowsOf(INNER, rowsOf(engine, "out1"));
          Lab.assertRowsOf(
              "SELECT did, count(*) FROM (" + INNER + ") GROUP BY did", rowsOf(engine, "out2"));
        });
  }

  @OnBothEngines
  void selfJoin(String engine) {
    String sql = "SELECT a.id, b.id FROM d1 a JOIN d1 b ON a.k = b.k2";
    Pilot pilot = Lab.on(engine).withNoSmallTables();
    assertThat(pilot.stock(sql).strategies()).containsExactly("shuffle");
    Told broadcast = pilot.set("joinpilot.broadcast", "d1").explain(sql);
    assertThat(broadcast.hivePlan().strategies()).containsExactly("map");
    assertThat(broadcast.join().requests)
        .extracting(r -> r.outcome)
        .containsExactlyInAnyOrder("applied", "overridden");
    Lab.assertRowsOf(sql, pilot.run(sql).rows());

    assertThat(pilot.reset().stock(sql).strategies()).containsExactly("map");
    assertThat(pilot.set("joinpilot.shuffle", "d1").explain(sql).hivePlan().strategies())
        .containsExactly("shuffle");
    Lab.assertRowsOf(sql, pilot.run(sql).rows());
  }

  @OnBothEngines
  void starWithMixedStrategies(String engine) {
    String sql =
        "SELECT f.id, d1.id, d2.id, d3.id FROM f JOIN d1 ON f.k = d1.k LEFT JOIN d2 ON f.k2 = d2.k2"
            + " LEFT JOIN d3 ON f.s = d3.s";
    Pilot pilot = Lab.on(engine);
    assertThat(pilot.stock(sql).hashed()).contains("d1", "d2", "d3");
    pilot
        .withNoSmallTables()
        .rules("name: larger, when: { table: [d1, d2, d3] }, then: broadcast")
        .set("joinpilot.shuffle", "d2");

    HivePlan plan = pilot.explain(sql).hivePlan();

    assertThat(plan.strategies()).containsExactlyInAnyOrder("map", "shuffle", "map");
    assertThat(plan.hashed()).containsExactly("d1", "d3");
    Lab.assertRowsOf(sql, pilot.run(sql).rows());
  }

  @OnBothEngines
  void broadcastsWithHivesConversionOff(String engine) {
    String sql = INNER + " JOIN d2 ON f.k2 = d2.k2";
    Pilot pilot =
        Lab.on(engine).set("hive.auto.convert.join", false).set("joinpilot.broadcast", "d1");
    assertThat(pilot.explain(sql).hivePlan().strategies())
        .containsExactlyInAnyOrder("map", "shuffle");
    Lab.assertRowsOf(sql, pilot.run(sql).rows());
  }

  @OnBothEngines
  void streamKeepsOneSideOutOfEveryHashTable(String engine) {
    Pilot pilot = Lab.on(engine).set("hive.auto.convert.join.noconditionaltask", false);
    assertThat(pilot.stock(INNER).hashed()).contains("d");
    pilot.rules("name: never, when: { reads: d1 }, then: stream");
    assertThat(pilot.explain(INNER).hivePlan().hashed()).containsExactly("f");
    Lab.assertRowsOf(INNER, pilot.run(INNER).rows());
    assertThat(pilot.explain(INNER.replace("JOIN", "LEFT JOIN")).hivePlan().strategies())
        .containsExactly("shuffle");
  }

  private static List<List<String>> rowsOf(String engine, String table) {
    return Lab.on(engine).run("SELECT * FROM " + table).rows();
  }

  private static void steerBothWays(
      String engine, Shape shape, Consumer<Pilot> prepare, Consumer<Told> checkRows) {
    Pilot pilot = Lab.on(engine).withNoSmallTables();
    prepare.accept(pilot);
    HivePlan stock = pilot.stock(shape.sql());
    assertThat(stock.strategies()).as("%s", stock).doesNotContain("map");
    Told broadcast = pilot.set("joinpilot.broadcast", shape.table()).explain(shape.sql());
    assertThat(broadcast.hivePlan().strategies()).as(broadcast.console()).containsOnly("map");
    assertThat(broadcast.hivePlan().hashed()).hasSize(1).isSubsetOf("d", "(intermediate)");
    assertThat(broadcast.outcomes()).containsExactly("joinpilot.broadcast broadcast d applied");
    Told ran = pilot.run(shape.sql());
    assertThat(ran.decisions()).isEqualTo(broadcast.decisions());
    checkRows.accept(ran);

    prepare.accept(pilot.reset());
    // Tez broadcasts for a cross join only without its cartesian edge, or a side of one row.
    pilot.set("hive.tez.cartesian-product.enabled", false);
    assertThat(pilot.stock(shape.sql()).strategies()).doesNotContain("shuffle");
    Told shuffle = pilot.set("joinpilot.shuffle", shape.table()).explain(shape.sql());
    assertThat(shuffle.hivePlan().strategies()).as(shuffle.console()).containsExactly("shuffle");
    checkRows.accept(pilot.run(shape.sql()));
  }
}
