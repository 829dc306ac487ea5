package io.joinpilot.trial;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
  private static final String SCRIPT =
      "-- it's a start;\nUSE shop;\n!echo hello\nSELECT ';' /* ; */ x -- ;\nFROM t;\n\n  SELECT `a;b` FROM u";

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void statementsEndAtSemicolonsOutsideQuotesAndComments(String lineEnd) {
    assertThat(Script.parse("s.sql", "\uFEFF" + SCRIPT.replace("\n", lineEnd)))
        .map(entry -> entry.place + " " + entry.sql)
        .containsExactly(
            "s.sql:2 USE shop",
            "s.sql:4 SELECT ';' /* ; */ x -- ;\nFROM t",
            "s.sql:7 SELECT `a;b` FROM u");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/* all", "SELECT 1; /* note\nSELECT 2;", "SELECT 1 /* x;", "SELECT 'a;"})
  void aQuoteOrCommentThatIsNeverClosedIsRefused(String script) {
    assertThatThrownBy(() -> Script.parse("s.sql", script))
        .hasMessage("s.sql: a quote or a comment is never closed");
  }

  @Test
  void aLineIsBeelinesOwnOnlyBetweenStatements() {
    assertThat(
            Script.parse(
                "s.sql", "# it's nightly\nUSE shop;\nSELECT 1 WHERE\n  !f(x);\n#;\nSELECT 2"))
        .map(entry -> entry.place + " " + entry.sql)
        .containsExactly("s.sql:2 USE shop", "s.sql:3 SELECT 1 WHERE\n  !f(x)", "s.sql:6 SELECT 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      SELECT 1                                                            | SELECT 1
      INSERT OVERWRITE TABLE t PARTITION (d='insert') SELECT a FROM u     | SELECT a FROM u
      insert into t (a, b) (select a, b from u)                           | (select a, b from u)
      WITH x(a) AS (SELECT 1), y AS (SELECT 2) INSERT INTO t SELECT * FROM x | WITH x(a) AS (SELECT 1), y AS (SELECT 2) SELECT * FROM x
      FROM u INSERT INTO s SELECT a INSERT INTO t SELECT b WHERE c        | FROM u SELECT a + FROM u SELECT b WHERE c
      CREATE EXTERNAL TABLE t STORED AS ORC AS WITH x AS (SELECT 1) SELECT * FROM x | WITH x AS (SELECT 1) SELECT * FROM x
      INSERT INTO t VALUES (1)                                            | ""
      CREATE TABLE t (a int) STORED AS ORC                                | ""
      WITH x AS (SELECT 1) MERGE INTO t USING x ON true WHEN MATCHED THEN DELETE | ""
      DROP TABLE t                                                        | ""
      """)
  void onlyTheQueriesOfAStatementAreTaken(String statement, String queries) {
    assertThat(
            Query.in(statement).stream()
                .map(query -> query.sql().replaceAll("\\s+", " ").trim())
                .collect(joining(" + ")))
        .isEqualTo(queries);
  }
}
