package io.joinpilot.it.same;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.hive.expr.ProvenCalls;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Numbers;
import io.joinpilot.it.support.Pilot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The aggregates that may move between vectorized and row-by-row code give the same either way. */
@Tag("portable")
@Tag("slow")
class AggregateProofIT {
  private static final Map<String, String> VALUES =
      Map.ofEntries(
          Map.entry("tinyint", "127|-128|1"),
          Map.entry("smallint", "32767|-32768|1"),
          Map.entry("int", "2147483647|-2147483648|1"),
          Map.entry("bigint", "4611686018427387904|-9223372036854775808|0"),
          Map.entry("float", "NaN|-0.0|1.5"),
          Map.entry("double", "NaN|-Infinity|1.5"),
          Map.entry("decimal(6,2)", "9999.99|-9999.99|0.01"),
          Map.entry("decimal(18,4)", "99999999999999.9999|-99999999999999.9999|0.0001"),
          Map.entry("decimal(38,10)", "999999999999999999.9999999999|-1.5|0.0000000001"),
          Map.entry("string", "a |\u00e9|"),
          Map.entry("char(5)", "a|a\u0001|\u00e9"),
          Map.entry("boolean", "true|false|true"),
          Map.entry("date", "9999-12-31|1969-12-31|1900-01-01"),
          Map.entry(
              "timestamp",
              "2038-01-19 03:14:08|1969-12-31 23:59:58.999|2038-01-19 03:14:08.000000001"));

  @Test
  void eachListedAggregateOfEachTypeOverEachMixOfValues() {
    Pilot pilot = Lab.on("tez");
    List<String> types = VALUES.keySet().stream().sorted().toList();
    List<String> columns = new ArrayList<>();
    List<String> aggregates = new ArrayList<>(List.of("count(*)"));
    for (String type : types) {
      String column = "c" + columns.size();
      // A group is a sequence of three choices, from the three values and NULL.
      columns.add(
          "CAST(split('%s', '\\\\|')[CAST(pmod(shiftright(k DIV 3, CAST(2 * (k %% 3) AS int)), 4) AS int)] AS %s) %s"
              .formatted(VALUES.get(type), type, column));
      for (List<String> function : pilot.hive().run("SHOW FUNCTIONS").rows()) {
        String signature = function.get(0) + " " + type.replaceAll("\\(.*", "");
        if (function.get(0).matches("[a-z]+") && ProvenCalls.isEqualAggregate(signature)) {
          aggregates.add(function.get(0) + "(" + column + ")");
        }
      }
    }
    pilot.sql(
        "CREATE TABLE mixes STORED AS ORC AS SELECT CAST(k DIV 3 AS int) g, "
            + String.join(", ", columns)
            + Numbers.upTo(3 * 64));
    String sql = "SELECT g, " + String.join(", ", aggregates) + " FROM mixes GROUP BY g";

    assertThat(pilot.stock(sql).text().split("Execution mode: vectorized", -1)).hasSize(3);
    List<String> vectorized = Lab.sorted(pilot.withoutHook(sql).rows());
    pilot.set("hive.vectorized.execution.enabled", false);

    assertThat(aggregates).hasSizeGreaterThan(40);
    assertThat(vectorized)
        .as(sql)
        .hasSize(64)
        .containsExactlyElementsOf(Lab.sorted(pilot.withoutHook(sql).rows()));
  }
}
