package io.joinpilot.it.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.ProcessResult;
import io.joinpilot.it.fixture.Project;
import io.joinpilot.it.fixture.Workspace;
import io.joinpilot.it.support.Lab;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** Starts the sandbox's program directly: its script would rebuild the jar under test. */
@Order(Lab.OWN_SERVER)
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
