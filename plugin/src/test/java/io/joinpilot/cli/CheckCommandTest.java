package io.joinpilot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
  private static final String ONE_RULE = "version: 1\nrules:\n- {name: a, then: keep}\n";

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  @TempDir Path folder;

  @Test
  void passesAGoodFile() throws IOException {
    assertThat(check(ONE_RULE)).isZero();
    assertThat(out.toString()).contains("rules.yaml: 1 rule, no faults");
    assertThat(err.toString()).isEmpty();
  }

  @Test
  void failsABadFileWithOneLine() throws IOException {
    assertThat(check(ONE_RULE + "- {name: b, than: keep}")).isOne();
    assertThat(err.toString()).hasLineCount(1).contains("rules.yaml:4: unknown key 'than'");
  }

  @Test
  void failsAFileWithARuleThatDoesNothing() throws IOException {
    assertThat(check(ONE_RULE + "- {name: b, then: shuffle}")).isOne();
    assertThat(err.toString()).contains("rules.yaml:4: rule 'b' can never take effect");
    assertThat(out.toString()).contains("2 rules, 1 without effect");
  }

  @Test
  void failsWhatItCannotRead() {
    assertThat(run("check", folder.resolve("gone.yaml").toString())).isOne();
    assertThat(run("check", folder.toString())).isOne();
    assertThat(err.toString()).hasLineCount(2).contains("gone.yaml: cannot be read: no such file");
  }

  @Test
  void aWrongCallExitsWithTwoAndShowsTheRightOne() {
    assertThat(List.of(run(), run("chek"), run("check"), run("check", "a", "b"))).containsOnly(2);
    assertThat(err.toString()).contains("Usage: joinpilot check");
  }

  private int check(String text) throws IOException {
    return run("check", Files.writeString(folder.resolve("rules.yaml"), text).toString());
  }

  private int run(String... args) {
    return Main.commandLine()
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(args);
  }
}
