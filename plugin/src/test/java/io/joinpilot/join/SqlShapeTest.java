package io.joinpilot.join;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SqlShapeTest {
  private static SqlShape shape(String sql) {
    return new SqlShape(sql, false);
  }

  @Test
  void keepsNamesAndDropsLiteralsAndComments() {
    assertThat(
            shape(
                    "SELECT `a'b`, t1.c /* x /* 'y */ z */ FROM t1\n-- it's\nWHERE c > 1.5e-3 AND d = \"q\\\"\" OR TRUE")
                .text())
        .isEqualTo("SELECT `a'b`, t1.c FROM t1 WHERE c > ? AND d = ? OR ?");
  }

  @Test
  void inStandardSqlDoubleQuotesHoldANameThatABackslashCannotExtend() {
    assertThat(new SqlShape("SELECT \"a\\\", 'secret'", true).text())
        .isEqualTo("SELECT \"a\\\", ?");
  }

  @Test
  void theFingerprintIgnoresLiteralsCaseSpacingAndExplain() {
    String fingerprint = shape("select a from t where b in (1) and c = 2").fingerprint();
    assertThat(
            shape("EXPLAIN FORMATTED SELECT `A`\nFROM t WHERE b IN ('x',-7, 9L) AND c=-3")
                .fingerprint())
        .isEqualTo(fingerprint)
        .matches("[0-9a-f]{16}");
    assertThat(shape("select a from u where b in (1) and c = 2").fingerprint())
        .isNotEqualTo(fingerprint);
  }

  @Test
  void aLongStatementIsCut() {
    assertThat(shape("SELECT " + "c, ".repeat(100_000)).text())
        .hasSize(SqlShape.MAX_TEXT + " ...".length());
  }

  @Property(seed = "11")
  void noTextInAStringOrACommentShows(@ForAll String text, @ForAll long number) {
    String quoted = text.replace("\\", "\\\\").replace("'", "\\'");
    String comment = text.replaceAll("[*/\r\n]", "");
    SqlShape shape =
        shape(
            "SELECT '"
                + quoted
                + "' /*"
                + comment
                + "*/ FROM t LIMIT "
                + Math.abs(number % 9999)
                + " --"
                + comment);
    assertThat(shape.text()).isEqualTo("SELECT ? FROM t LIMIT ?");
  }

  @Property(seed = "12")
  void anyTextGivesOneLine(@ForAll String text) {
    assertThat(shape(text).text()).doesNotContain("\n", "\r");
  }
}
