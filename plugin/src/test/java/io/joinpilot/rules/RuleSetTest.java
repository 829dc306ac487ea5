package io.joinpilot.rules;

import static io.joinpilot.rules.Fixtures.ANN;
import static io.joinpilot.rules.Fixtures.file;
import static io.joinpilot.rules.Fixtures.inner;
import static io.joinpilot.rules.Fixtures.input;
import static io.joinpilot.rules.Fixtures.labels;
import static io.joinpilot.rules.Fixtures.parse;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.join.JoinFacts;
import io.joinpilot.join.StatementFacts;
import io.joinpilot.rules.Fixtures.Input;
import io.joinpilot.rules.Fixtures.Table;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RuleSetTest {
  /** Input 0 is a small table, 1 a large one, and 2 an earlier join of unknown size. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          table: dim.city                                      | 0
          table: CITY                                          | 0
          table: [dim.*, web.event?]                           | 0 1
          table: "dim.city, web.events"                        | 0 1
          reads: dim.city                                      | 0 2
          rows: "< 1K"                                         | none
          rows: "<= 1K"                                        | 0
          rows: "> 1K"                                         | 1 2
          rows: ">= 1 k"                                       | 0 1 2
          rows: 1K .. 5M                                       | 0 1
          rows: ["< 2K", "> 1B"]                               | 0 2
          size: 10KB..10KB                                     | 0
          memory: "> 97.7 KiB"                                 | 1 2
          memory: "> 97.6 KiB"                                 | 0 1 2
          key_nulls: "> 50%"                                   | 1
          key_nulls: ">= 57 %"                                 | 1
          key_nulls: "< 57%"                                   | 0
          stats: [Missing, stale]                              | 2
          format: ORC                                          | 0
          format: [orc, text]                                  | 0 1 2
          format: TextFile                                     | 1
          property: {external: true}                           | 0
          property: {owner: "*"}                               | 0 1 2
          property: {owner: [bi, web], external: "TRUE"}       | 0
          other: {table: dim.city}                             | 1 2
          other: {table: dim.city, rows: "> 1M"}               | none
          other: {format: [orc, text], stats: missing}         | 0 1
          join: [left, inner], engine: Tez, user: ann          | 0 1 2
          group: analysts, queue: root.*                       | 0 1 2
          fingerprint: 0123456789012345                        | 0 1 2
          fingerprint: 1234567890e12345                        | none
          join: left                                           | none
          engine: mr                                           | none
          user: bob                                            | none
          group: admins                                        | none
          queue: etl                                           | none
          """)
  void matchesTheInputsForWhichAllConditionsHold(String when, String inputs) throws Exception {
    Table city = new Table("dim.city", "orc", Map.of("EXTERNAL", "TRUE", "owner", "bi"));
    Table events = new Table("web.events", "text", Map.of("owner", "web"));
    JoinFacts join =
        inner(
            new Input(city).withRows(1000).withKeyNulls(0),
            new Input(events).withRows(5_000_000).withKeyNulls(0.57),
            new Input(city, events));

    String matched =
        parse(file("keep " + when)).match(ANN, join).stream()
            .map(match -> String.valueOf(match.input()))
            .collect(Collectors.joining(" "));

    assertThat(matched.isEmpty() ? "none" : matched).isEqualTo(inputs);
  }

  @Test
  void anInputWithoutTablesHasNoFormat() throws Exception {
    RuleSet rules = parse(file("keep format: orc"));
    assertThat(labels(rules.match(ANN, inner(input(), input("a.b"))))).containsExactly("r0@1");
  }

  @Test
  void ordersByRuleThenPositionAndCountsOncePerJoin() throws Exception {
    RuleSet rules = parse(file("keep table: b", "keep table: c", "keep"));
    List<RuleMatch> matches = rules.match(ANN, inner(input("d.a"), input("d.b")));
    assertThat(labels(matches)).containsExactly("r0@1", "r2@0", "r2@1");
    assertThat(rules.rules()).extracting(Rule::timesMatched).containsOnly(0L);

    rules.count(matches.stream().map(match -> match.rule().name()).collect(toSet()));
    assertThat(rules.rules()).extracting(Rule::timesMatched).containsExactly(1L, 0L, 1L);
  }

  @Test
  void asksForGroupsOnceAndOnlyWhenTheyMatter() throws Exception {
    List<String> asked = new ArrayList<>();
    StatementFacts spy =
        (StatementFacts)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {StatementFacts.class},
                (proxy, method, args) -> {
                  asked.add(method.getName());
                  return method.invoke(ANN);
                });
    JoinFacts join = inner(input("d.a"), input("d.b"));
    parse(file("keep group: staff, table: a, other: {table: a}")).match(spy, join);
    assertThat(asked).doesNotContain("groups");

    parse(file("keep group: staff", "keep group: admins")).match(spy, join);
    assertThat(asked).containsOnlyOnce("groups");
  }

  @Test
  void asksForNoFigureUntilTheCheapConditionsOnBothSidesHold() throws Exception {
    Input a = input("d.a");
    Input b = input("d.b");
    parse(file("keep rows: '> 1', other: {stats: fresh, table: a}, table: a"))
        .match(ANN, inner(a, b));
    assertThat(a.figuresAsked + b.figuresAsked).isZero();

    parse(file("keep rows: '> 1', table: a")).match(ANN, inner(a, b));
    assertThat(List.of(a.figuresAsked, b.figuresAsked)).containsExactly(1, 0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "table: dw.t_#_x",
        "reads: t_#_x",
        "table: 'dw.*_#_*'",
        "engine: tez, table: dw.*, other: {table: 't_#_?'}"
      })
  void triesAHandfulOfTenThousandRules(String when) throws Exception {
    String[] rules =
        IntStream.range(0, 10_000)
            .mapToObj(i -> "keep " + when.replace("#", "" + i))
            .toArray(String[]::new);
    RuleSet set = parse(file(rules));
    JoinFacts join = inner(input("dw.t_4711_x"), input("dw.facts"));

    assertThat(set.index().mayMatch(new Subject(ANN, join)).cardinality()).isLessThan(6);
    assertThat(set.match(ANN, join))
        .extracting(match -> match.rule().name())
        .containsExactly("r4711");
  }
}
