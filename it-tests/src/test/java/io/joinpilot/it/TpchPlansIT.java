package io.joinpilot.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.TpchData;
import io.joinpilot.it.support.HivePlan;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class TpchPlansIT {
  /**
   * Q22's substring() is in a conditional stage, so how Hive evaluates it is open until the run. Q2
   * and Q8 scan eight or more tables, one of them twice.
   */
  private static final Map<String, String> LEFT_TO_HIVE =
      Map.of(
          "mr 22", "left to Hive, as substr() runs both",
          "tez 2", "raise tez.counters.max",
          "tez 8", "raise tez.counters.max");

  @BeforeAll
  static void load() {
    Lab.once(
        "tpch", hive -> TpchData.load(hive, "tpch", 0.01, Lab.server().root(), progress -> {}));
    Stream.of("tez", "mr").forEach(engine -> Lab.on(engine).sql("USE tpch"));
  }

  @AfterAll
  static void leave() {
    Stream.of("tez", "mr").forEach(engine -> Lab.on(engine).sql("USE default"));
  }

  static Stream<Arguments> queries() {
    return Stream.of("tez", "mr")
        .flatMap(
            engine -> IntStream.rangeClosed(1, 22).mapToObj(query -> Arguments.of(engine, query)));
  }

  @Tag("portable")
  @ParameterizedTest(name = "{0}: Q{1}")
  @MethodSource("queries")
  void isHivesOwnWithNoRuleOrNoneThatMatches(String engine, int query) {
    String sql = TpchData.query(query);
    Pilot pilot = withMixedStrategies(engine);
    String stock = pilot.stock(sql).stableText();

    assertThat(pilot.explain(sql).hivePlan().stableText()).isEqualTo(stock);
    pilot.set("joinpilot.broadcast", "no_such_table");
    assertThat(pilot.explain(sql).hivePlan().stableText()).isEqualTo(stock);
  }

  @ParameterizedTest(name = "{0}: Q{1}")
  @MethodSource("queries")
  void followsBroadcastAndShuffleRules(String engine, int query) {
    String sql = TpchData.query(query);
    Pilot pilot = withMixedStrategies(engine);

    Told broadcast = pilot.rules("name: all, then: broadcast").explain(sql);
    Told shuffled = pilot.rules("name: all, then: shuffle").explain(sql);
    HivePlan shuffle = shuffled.hivePlan();

    String leftToHive = LEFT_TO_HIVE.get(engine + " " + query);
    if (leftToHive != null) {
      assertThat(shuffled.console()).contains(leftToHive);
      assertThat(shuffle.stableText()).isEqualTo(pilot.stock(sql).stableText());
      return;
    }
    assertThat(broadcast.hivePlan().strategies())
        .as(broadcast.console())
        .isSubsetOf("map", "conditional");
    assertThat(shuffle.strategies()).as(shuffled.console()).isSubsetOf("shuffle");
    assertThat(shuffle.joins().isEmpty()).isEqualTo(query == 1 || query == 6);
  }

  /** At this scale, Hive's default thresholds would broadcast everything. */
  private static Pilot withMixedStrategies(String engine) {
    return Lab.on(engine)
        .set("hive.auto.convert.join.noconditionaltask.size", 100_000)
        .set("hive.mapjoin.smalltable.filesize", 250_000);
  }
}
