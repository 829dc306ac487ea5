package io.joinpilot.it.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.ProcessResult;
import io.joinpilot.it.fixture.Project;
import io.joinpilot.it.fixture.Workspace;
import io.joinpilot.it.support.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Starts the sandbox's program directly: its script would rebuild the jar under test. */
@Order(Lab.OWN_SERVER)
@Tag("slow")
class SandboxIT {
  @BeforeAll
  static void stopTheSharedServer() {
    Lab.stop();
  }

  @Test
  void theDemoChangesAJoinAndWritesAReport() {
    ProcessResult result = sandbox("--scale", "0.01");

    assertThat(result.output())
        .containsSubsequence(
            "Map Join",
            "SET joinpilot.shuffle",
            "Merge Join",
            "JoinPilot:",
            "The same rows",
            "The report is in");
    assertThat(result.exitCode()).isZero();
    assertThat(Project.projectRoot().resolve("it-tests/target/sandbox/report.html"))
        .content()
        .contains("lineitem");
  }

  @Test
  void itRunsATrialOfAScriptAndARuleFile(@TempDir Path folder) throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("nightly.sql"),
            "USE tpch;\nSELECT c_name, n_name FROM customer JOIN nation ON c_nationkey = n_nationkey;");
    Path rules =
        Files.writeString(
            folder.resolve("new.yaml"),
            "version: 1\nrules:\n- {name: apart, when: {table: nation}, then: shuffle}\n");

    ProcessResult result = sandbox("--trial", script.toString(), "--rules", rules.toString());

    assertThat(result.output()).contains("nightly.sql:2: same rows", "by apart");
    assertThat(result.exitCode()).isZero();
  }

  @Test
  void aMissingScriptIsNamedBeforeHiveStarts() {
    ProcessResult result = sandbox("-f", "absent.sql");

    assertThat(result.output()).contains("there is no file absent.sql").doesNotContain("Starting");
    assertThat(result.exitCode()).isEqualTo(2);
  }

  private static ProcessResult sandbox(String... arguments) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(java, "-cp", System.getProperty("java.class.path"), Sandbox.class.getName()));
    command.addAll(List.of(arguments));
    try (Workspace workspace = Workspace.create()) {
      return workspace.capture(new ProcessBuilder(command));
    }
  }
}
