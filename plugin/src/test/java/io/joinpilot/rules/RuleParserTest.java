package io.joinpilot.rules;

import static io.joinpilot.rules.Fixtures.file;
import static io.joinpilot.rules.Fixtures.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RuleParserTest {
  private static final List<String> SAMPLE_RULES =
      List.of(
          "r.yaml:4 never-hash-events STREAM [] reads web.events",
          "r.yaml:7 no-statistics-no-gamble STREAM [] stats missing or stale, memory > 25MB",
          "r.yaml:10 just-over-the-limit BROADCAST [] table dim.* or sales.table_b, memory < 256MB, other (rows > 10M)",
          "r.yaml:16 these-two-shuffle SHUFFLE [] table sales.orders, other (table sales.returns)",
          "r.yaml:19 größere-tabellen SHUFFLE [] reads dim.* or sales.table_b, format orc or parquet, property transactional = true, size 10MB .. 1GiB, key_nulls > 50%",
          "r.yaml:27 nightly-report KEEP [] engine tez, user etl, queue root.etl, fingerprint 0123456789012345",
          "r.yaml:30 no-cross-joins REJECT [Add a join condition.] join cross, group analysts");

  @Test
  void loadsFormatOneWhole() throws Exception {
    assertThat(describe(parse(sample()))).isEqualTo(SAMPLE_RULES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void loadsTheSameAsWindowsSavesIt(String charset) throws Exception {
    byte[] saved = ("\uFEFF" + sample().replace("\n", "\r\n")).getBytes(charset);
    assertThat(describe(parse(saved))).isEqualTo(SAMPLE_RULES);
  }

  @Test
  void loadsTheSameAsPastedFromAWebPage() throws Exception {
    assertThat(describe(parse(sample().replace(' ', '\u00a0')))).isEqualTo(SAMPLE_RULES);
    assertThat(fault("```yaml\n" + sample())).contains("remove the Markdown fence");
  }

  @Test
  void takesAnyLetterCaseAndScript() throws Exception {
    RuleSet rules =
        parse(
            "Version: '1'\nRules:\n- {Name: 小表😀, When: {Table: '`销售`.订单'}, Then: Ｂroadcast, Message: }\n---\n");
    assertThat(describe(rules)).containsExactly("r.yaml:3 小表😀 BROADCAST [] table 销售.订单");
  }

  @Test
  void mergesAnchoredConditions() throws Exception {
    RuleSet rules =
        parse(
            """
            version: 1
            rules:
            - {name: a, then: keep, when: &small {table: t, rows: < 5}}
            - {name: b, then: keep, when: {table: u, <<: *small}}
            """);
    assertThat(rules.rules().get(1).conditions()).isEqualTo("table u, rows < 5");
  }

  @Test
  void aFileMayHaveNoRules() throws Exception {
    assertThat(parse("version: 1\nrules:\n# - name: later\n").rules()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          tabel: a                     | unknown key 'tabel' in 'when'; did you mean 'table'?
          mem: < 1GB                   | did you mean 'memory'?
          other: {row: < 5}            | did you mean 'rows'?
          other: {table:a}             | put a space after the colon
          other: {user: ann}           | 'user' belongs directly under 'when'
          other: {table: a, Table: b}  | 'Table' appears twice
          other:                       | 'other' has no value
          table: []                    | empty list
          table: ","                   | names no table
          table: a.b.c                 | 'a.b.c' is not a table
          table: [[a]]                 | must be a plain value
          table: *.events              | put quotes around
          rows: > 10M                  | put quotes around
          rows: >= 10M                 | put quotes around
          rows: >5                     | put quotes around
          other: {rows: > 10M}         | put quotes around
          rows: 10M                    | '10M' is not a comparison
          rows: < 10MB                 | '10MB' is not a number of rows
          rows: < 1,500                | use no commas
          memory: < 512M               | '512M' is not a size
          key_nulls: < 0.5             | '0.5' is not a share
          join: lefty                  | did you mean 'left'?
          fingerprint: 12ab            | not 16 hex digits
          user: ann, bob               | write a list as [a, b]
          user: !admin bob             | no negation
          property: transactional      | must be a map
          """)
  void namesTheLineAndCauseOfABadCondition(String condition, String cause) {
    assertThat(
            fault("version: 1\nrules:\n- name: a\n  then: keep\n  when:\n    " + condition + "\n"))
        .startsWith("r.yaml:6: ")
        .contains(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          - {name: R0, then: keep}             | the rule on line 3 is already named 'R0'
          - {name: Auto, then: keep}           | cannot be named 'Auto'
          - {name: joinpilot.x, then: keep}    | cannot be named 'joinpilot.x'
          - {name: a}                          | has no 'then'
          - {then: keep}                       | has no 'name'
          - {name: a, then: brodcast}          | did you mean 'broadcast'?
          - {name: a, then: keep, then: keep}  | 'then' appears twice
          - {name: a, then: keep, when: }      | 'when' has no value
          - {name: a, then: keep]              | not valid YAML: expected ',' or '}'
          rule: x                              | unknown key 'rule' in the file; did you mean 'rules'?
          --- {version: 1}                     | a second YAML document
          """)
  void namesTheLineAndCauseOfABadRule(String line, String cause) {
    assertThat(fault(file("keep") + line)).startsWith("r.yaml:4: ").contains(cause);
  }

  @Test
  void namesWhatIsWrongWithTheWholeFile() {
    assertThat(fault("# nothing\n")).contains("is empty");
    assertThat(fault("version: 2\nrules: []")).contains("only rule files of 'version: 1'");
    assertThat(fault("rules: []")).contains("'version: 1' is missing");
    assertThat(fault("version: 1\nrule: []"))
        .startsWith("r.yaml:2: unknown key; did you mean 'rules'?");
    assertThat(fault(file("keep") + "\t- x")).startsWith("r.yaml:4: ").contains("not tabs");
    assertThat(fault(file("keep") + "#\0")).startsWith("r.yaml:4: has a control character");
    assertThatThrownBy(() -> parse(sample().getBytes(StandardCharsets.ISO_8859_1)))
        .hasMessageContaining("save it as UTF-8");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SECRET",
        "SECRET: SECRET\nSECRET: SECRET",
        "<property><value>SECRET</value></property>",
        "a: *SECRET",
        "a: !SECRET!SECRET x",
        "%SECRET SECRET\n%TAG SECRET",
        "a: \"\\§SECRET\"",
        "a: |§SECRET",
        "version: SECRET\nrules: []",
        "version: 1\nSECRET: SECRET",
        "version: 1\nrules: SECRET",
        "version: 1\nrules: []\nSECRET: x",
        "version: 1\nrules: [{name: SECRET, SECRET: x}]",
        "version: 1\nrules: {SECRET: {when: x}}\nSECRET: x",
        "SECRET: x\nrules: [{when: SECRET}]"
      })
  void neverQuotesAFileThatIsNotARuleFile(String text) {
    assertThat(fault(text)).doesNotContainIgnoringCase("SECRET").doesNotContain("§");
  }

  @Test
  void takesTenThousandRulesAndNoMore() throws Exception {
    String full = file(Collections.nCopies(10_000, "keep").toArray(String[]::new));
    assertThat(parse(full).rules()).hasSize(10_000);
    assertThat(fault(full + "- {name: x, then: keep}"))
        .isEqualTo("r.yaml:10003: more than the limit of 10,000 rules");
  }

  @Test
  void takesOneMegabyteAndStopsReadingAnEndlessFile() throws Exception {
    String start = file("keep");
    assertThat(parse(start + "#".repeat(1_000_000 - start.length())).rules()).hasSize(1);
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return '#';
          }
        };
    assertThatThrownBy(() -> RuleParser.parse("r.yaml", endless))
        .hasMessage("r.yaml: is over the limit of 1 MB");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[", "{a: ", "- ", "? "})
  void refusesDeepNesting(String opening) {
    assertThat(fault(opening.repeat(200_000))).contains("nested more than 16 levels");
  }

  @Test
  void refusesAliasesThatMultiplyNestOrLoop() {
    assertThat(fault(aliasChain(10, 10))).contains("aliases expand to more than 4 MB");
    assertThat(fault(aliasChain(5000, 1))).contains("nested more than 16 levels");
    assertThat(fault("a: &a [*a]")).contains("no finished anchor");
  }

  private static String aliasChain(int levels, int copies) {
    return IntStream.range(0, levels)
        .mapToObj(i -> "- &a%d [%s]\n".formatted(i + 1, ("*a" + i + ", ").repeat(copies)))
        .collect(Collectors.joining("", "- &a0 x\n", ""));
  }

  private static String fault(String text) {
    return assertThrows(RuleFileException.class, () -> parse(text)).getMessage();
  }

  private static String sample() throws IOException {
    try (InputStream in = RuleParserTest.class.getResourceAsStream("/formats/v1/rules.yaml")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private static List<String> describe(RuleSet set) {
    return set.rules().stream()
        .map(
            r ->
                "%s %s %s [%s] %s"
                    .formatted(r.source(), r.name(), r.action(), r.message(), r.conditions()))
        .toList();
  }
}
