package io.joinpilot.it.same;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Salts and filters compare keys as the shuffle does. */
@Tag("portable")
class SameKeysIT {
  @OnBothEngines
  void aSpreadMatchesKeysOfDifferentScalesAndLengths(String engine) {
    Lab.once(
        "scales",
        "CREATE TABLE wide_keys STORED AS ORC AS SELECT CAST(if(k < 100, 3, 5) AS decimal(12,4)) d,"
            + " CAST(if(k < 100, 'a', 'b') AS char(9)) c, CAST(if(k < 100, 'a', 'b') AS varchar(9)) v"
            + Numbers.upTo(101),
        "CREATE TABLE narrow_keys (d decimal(10,2), c char(2), v varchar(2)) STORED AS ORC",
        "INSERT INTO narrow_keys VALUES (3, 'a', 'a'), (5, 'b', 'b')");
    for (String key : List.of("d", "c", "v")) {
      Steered join =
          new Steered(
              "SELECT count(*) FROM wide_keys l JOIN narrow_keys r ON l.%s = r.%1$s".formatted(key),
              "101");
      Pilot pilot = Lab.on(engine).withNoSmallTables().set("mapreduce.job.reduces", 8);
      join.stockHivePlans(pilot, "shuffle");

      Told ran = join.hasTheRows(pilot.set("joinpilot.spread", "wide_keys"), "shuffle");

      assertThat(ran.outcomes()).containsExactly("joinpilot.spread spread l applied");
    }
  }

  @Test
  void aSpreadTakesAKeyThatIsComputedAsAShortDecimal() {
    Lab.once(
        "invoices",
        "CREATE TABLE invoices (person int, net decimal(10,2), tax decimal(10,2)) STORED AS ORC",
        "INSERT INTO invoices SELECT if(k < 900, -1, k), 1, 2" + Numbers.upTo(1_000),
        "CREATE TABLE payments (person int, gross decimal(11,2)) STORED AS ORC",
        "INSERT INTO payments VALUES (-1, 3)");
    Steered join =
        new Steered(
            "SELECT count(p.gross) FROM invoices i LEFT JOIN payments p ON i.person = p.person AND i.net + i.tax = p.gross",
            "900");
    Pilot pilot = Lab.on("tez").withNoSmallTables().set("hive.cbo.enable", false);
    join.stockHivePlans(pilot, "shuffle");

    Told ran = join.hasTheRows(pilot.set("joinpilot.spread", "invoices"), "shuffle");

    assertThat(ran.outcomes()).containsExactly("joinpilot.spread spread i applied");
  }

  @Test
  void aFilterKeepsTextThatIsNotUtf8() throws IOException {
    Path file = Files.write(Lab.server().root().resolve("latin.txt"), List.of("café"), ISO_8859_1);
    Pilot pilot = Lab.on("tez").withNoSmallTables();
    for (String table : List.of("latin_a", "latin_b")) {
      pilot.sql(
          "CREATE TABLE " + table + " (k string)",
          "LOAD DATA LOCAL INPATH '" + file + "' INTO TABLE " + table);
    }
    Steered join = new Steered("SELECT count(*) FROM latin_a a JOIN latin_b b ON a.k = b.k", "1");
    join.stockHivePlans(pilot, "shuffle");

    Told ran =
        join.hasTheRows(
            pilot.rules("name: early, when: { table: latin_a }, then: filter"), "shuffle");

    assertThat(ran.outcomes()).containsExactly("early filter a applied");
  }
}
