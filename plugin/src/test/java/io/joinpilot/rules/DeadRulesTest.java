package io.joinpilot.rules;

import static io.joinpilot.rules.Fixtures.file;
import static io.joinpilot.rules.Fixtures.parse;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each case is a file's rules, with semicolons between them. */
class DeadRulesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          keep size: 1GB .. 10MB                           | r0 | match: no input has size 1GB .. 10MB
          keep rows: "< 0"                                 | r0 | match: no input has rows < 0
          keep other: {key_nulls: "> 100%"}                | r0 | no input has key_nulls > 100%
          keep table: dim.*, reads: web.*                  | r0 | never reads web.*
          broadcast join: full                             | r0 | every FULL OUTER join
          spread join: cross                               | r0 | every cross join
          index condition: [equality, none]                | r0 | a range or an OR
          filter join: full                                | r0 | every FULL OUTER or cross
          keep table: dim.*; broadcast table: dim.city     | r1 | (r.yaml:3, then: keep)
          shuffle rows: "> 1M"; keep rows: 2M .. 3M        | r1 | (r.yaml:3, then: shuffle)
          broadcast table: a; broadcast table: d.a         | r1 | (r.yaml:3, then: broadcast)
          broadcast table: d.a; stream reads: d.*          | r0 | (r.yaml:4, then: stream)
          stream join: cross, user: a; reject join: cross  | r0 | (r.yaml:4, then: reject)
          keep; shuffle other: {table: a}                  | r1 | (r.yaml:3, then: keep)
          """)
  void finds(String rules, String name, String reason) throws Exception {
    assertThat(findings(rules))
        .singleElement()
        .asString()
        .contains(": rule '" + name + "' can never", reason);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "broadcast table: a; shuffle table: a",
        "broadcast table: dim.city; keep table: dim.*",
        "keep; stream table: a; reject join: cross",
        "stream table: a; shuffle table: a",
        "stream table: a; broadcast other: {table: a}",
        "keep table: a; shuffle reads: a",
        "keep table: 'a?'; shuffle table: 'a*'",
        "keep rows: 0 .. 900B; shuffle rows: '> 5'",
        "keep key_nulls: '>= 0%'; shuffle",
        "keep property: {a: x}; shuffle property: {b: x}",
        "broadcast join: [full, left]",
        "keep table: dim.*, reads: city",
        "keep size: [1GB .. 10MB, < 5MB]"
      })
  void raisesNoFalseAlarm(String rules) throws Exception {
    assertThat(findings(rules)).isEmpty();
  }

  private static List<String> findings(String rules) throws RuleFileException {
    return DeadRules.in(parse(file(rules.split("; "))));
  }
}
