package io.joinpilot.suggest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.log.PlanRecord;
import io.joinpilot.report.Logged;
import io.joinpilot.report.LoggedStatement;
import io.joinpilot.rules.DeadRules;
import io.joinpilot.rules.Rule;
import io.joinpilot.rules.RuleFileException;
import io.joinpilot.rules.RuleParser;
import io.joinpilot.rules.RuleSet;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SuggestionsTest {
  private final Suggestions suggestions = new Suggestions();

  @Test
  void eachSuggestionComesWithItsEvidence() throws RuleFileException {
    shuffleThrice(statement -> {});
    Logged failed = new Logged("q9", "sales.orders", "web.visits").stale().failedOver();
    suggestions.add(failed.statement());

    assertThat(ruleNames(suggestions)).hasSize(2);
    assertThat(suggestions.ruleFile())
        .endsWith(
            """
            version: 1
            rules:
              # A map join that hashed web.visits failed 1 time.
              # Last at 2026-03-02T00:00:00Z in q9: estimate 78 MB, statistics stale.
              - name: "stream-web.visits"
                when:
                  table: "web.visits"
                  fingerprint: ["%s"]
                then: stream

              # Hive shuffled dim.customer 3 times against 47.2M rows or more.
              # Hashed, it takes at most 78 MB of a 256 MB budget, as in q2.
              - name: "broadcast-dim.customer"
                when:
                  table: "dim.customer"
                  join: [inner]
                  stats: fresh
                  memory: "<= 156MB"
                  other: { rows: ">= 23M" }
                then: broadcast

            # web.visits had stale or missing statistics in 1 statement:
            # ANALYZE TABLE `web`.`visits` COMPUTE STATISTICS FOR COLUMNS;
            """
                .formatted(failed.plan.fingerprint));
  }

  @ParameterizedTest
  @CsvSource({
    "inner, 0, 1", "inner, 1, 1", "cross, 0, 1", "left, 0, 0", "left, 1, 1", "right, 0, 1",
    "right, 1, 0", "semi, 0, 0", "semi, 1, 1", "anti, 0, 0", "anti, 1, 1", "full, 0, 0",
    "full, 1, 0", "unheard-of, 1, 0"
  })
  void onlyALegalSideIsBroadcast(String type, int smallSide, int rules) throws RuleFileException {
    shuffleThrice(
        s -> {
          s.join.type = type;
          s.join.inputs = smallSide == 0 ? List.of(s.small, s.large) : List.of(s.large, s.small);
        });

    assertThat(ruleNames(suggestions)).hasSize(rules);
  }

  static Stream<Named<Consumer<Logged>>> weakEvidence() {
    return Stream.of(
        Named.of("stale statistics", Logged::stale),
        Named.of("unknown size", s -> s.small.memory = null),
        Named.of("over the budget", s -> s.plan.budget = 70_000_000),
        Named.of("sides of like size", s -> s.large.rows = 12_000_000L),
        Named.of("shuffled on purpose", s -> s.join.decidedBy = "hint"),
        Named.of("only explained", s -> s.plan.explain = true),
        Named.of("already a map join", Logged::conditional),
        Named.of("twice only", s -> s.run.status = s.plan.queryId.equals("q0") ? "failed" : ""));
  }

  @ParameterizedTest
  @MethodSource
  void weakEvidence(Consumer<Logged> weaken) throws RuleFileException {
    shuffleThrice(weaken);

    assertThat(ruleNames(suggestions)).isEmpty();
  }

  @Test
  void aSkewedShuffleGetsASpreadRuleUntilItIsSpread() throws RuleFileException {
    Logged skewed = new Logged("q");
    skewed.large.keySkew = 0.8;
    suggestions.add(skewed.statement());
    assertThat(ruleNames(suggestions)).containsExactly("spread-sales.orders");

    Logged spread = new Logged("later").at(1);
    spread.large.keySkew = 0.8;
    spread.join.spread = new PlanRecord.SpreadKeys();
    suggestions.add(spread.statement());
    assertThat(ruleNames(suggestions)).isEmpty();
  }

  @Test
  void aSkewThatIsGoneFromTheSameKeyGetsNoRule() throws RuleFileException {
    Logged skewed = new Logged("q");
    skewed.large.keySkew = 0.8;
    suggestions.add(skewed.statement());
    Logged byAnotherKey = new Logged("other").at(1);
    byAnotherKey.large.keySkew = 0.01;
    byAnotherKey.join.keys.set(0, "f.id = d.id");
    suggestions.add(byAnotherKey.statement());
    assertThat(ruleNames(suggestions)).containsExactly("spread-sales.orders");

    Logged even = new Logged("later", "sales.orders", "dim.other").at(2);
    even.large.keySkew = 0.01;
    suggestions.add(even.statement());
    assertThat(ruleNames(suggestions)).isEmpty();
  }

  @Test
  void twoLoopsOverOneTableGetOneRuleUntilBothAreSmall() throws RuleFileException {
    suggestions.add(rangeJoin("by source", 0, 1e12));
    suggestions.add(rangeJoin("by target", 0, 1e12));
    assertThat(ruleNames(suggestions)).containsExactly("index-dim.customer");

    suggestions.add(rangeJoin("by source", 1, 100));
    assertThat(suggestions.ruleFile()).contains("then: index");
    suggestions.add(rangeJoin("by target", 1, 100));
    assertThat(suggestions.ruleFile()).doesNotContain("then: index");
  }

  private static LoggedStatement rangeJoin(String signature, int second, double pairs) {
    Logged logged = new Logged(signature + second).at(second);
    logged.small.stats = "stale";
    logged.join.signature = signature;
    logged.join.condition = "range";
    logged.join.pairs = (long) pairs;
    return logged.statement();
  }

  @ParameterizedTest
  @ValueSource(strings = {"full", "right"})
  void aSkewedSideThatMayNotBeSpreadGetsNoRule(String type) throws RuleFileException {
    Logged skewed = new Logged("q");
    skewed.large.keySkew = 0.8;
    skewed.join.type = type;
    suggestions.add(skewed.statement());

    assertThat(ruleNames(suggestions)).isEmpty();
  }

  @Test
  void tableWhoseBroadcastFailedIsNeverBroadcast() throws RuleFileException {
    shuffleThrice(statement -> {});
    suggestions.add(new Logged("q").failedOver().statement());

    assertThat(ruleNames(suggestions)).containsExactly("stream-dim.customer");
  }

  @Test
  void tableThatARuleHasSinceCoveredNeedsNoOther() throws RuleFileException {
    suggestions.add(new Logged("before").at(-1).broadcastBy("old-rule").statement());
    shuffleThrice(statement -> {});
    assertThat(ruleNames(suggestions)).containsExactly("broadcast-dim.customer");

    suggestions.add(new Logged("after").at(1).broadcastBy("new-rule").statement());
    assertThat(ruleNames(suggestions)).isEmpty();
  }

  @Test
  void manyLongNamesStillGiveAValidFile() throws RuleFileException {
    for (int i = 0; i < 300; i++) {
      String table = "db." + "t".repeat(380) + i;
      suggestions.add(new Logged("q".repeat(999), "db.f", table).stale().failedOver().statement());
      for (int n = 0; n < 3; n++) {
        suggestions.add(new Logged("q".repeat(999), "db.f", table + "b").statement());
      }
    }

    assertThat(ruleNames(suggestions)).hasSize(400);
    assertThat(suggestions.ruleFile()).contains("Left out 100 stream rules");
  }

  @Provide
  Arbitrary<String> oddNames() {
    Arbitrary<String> odd =
        Arbitraries.of(
            "*",
            "?",
            ",",
            "\"",
            "\\",
            "`; DROP TABLE t; --",
            "\n  - {name: x, then: reject}\n",
            "\r",
            "\u0085",
            "\u2028",
            "\uFFFF",
            "\uD800",
            "\0",
            " #",
            "${x}",
            ".");
    return odd.list().ofMinSize(1).ofMaxSize(4).map(parts -> "db.t" + String.join("", parts));
  }

  @Property(tries = 200, seed = "1")
  void oddNameMakesNoRuleAndNoSql(@ForAll("oddNames") String name) throws RuleFileException {
    Suggestions fresh = new Suggestions();
    fresh.add(new Logged("q", "db.f", name).stale().failedOver().statement());
    fresh.add(new Logged(name, "db.f", "db.plain").failedOver().statement());

    assertThat(ruleNames(fresh)).containsExactly("stream-db.plain");
    assertThat(fresh.ruleFile()).contains("No stream rule can name").doesNotContain("ANALYZE");
  }

  private void shuffleThrice(Consumer<Logged> change) {
    for (int i = 0; i < 3; i++) {
      Logged statement = new Logged("q" + i);
      change.accept(statement);
      suggestions.add(statement.statement());
    }
  }

  /** Fails unless the file passes what the check command does. */
  private static List<String> ruleNames(Suggestions suggestions) throws RuleFileException {
    byte[] file = suggestions.ruleFile().getBytes(UTF_8);
    RuleSet rules = RuleParser.parse("suggested.yaml", new ByteArrayInputStream(file));
    assertThat(DeadRules.in(rules)).isEmpty();
    return rules.rules().stream().map(Rule::name).toList();
  }
}
