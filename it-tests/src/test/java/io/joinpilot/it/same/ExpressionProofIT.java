package io.joinpilot.it.same;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveProgram;
import io.joinpilot.it.fixture.ProcessResult;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Evaluates calls of every function in Hive's registry both vectorized and row by row, without a
 * server. -Dproof.seed, -Dproof.count and -Dproof.only choose the sample.
 */
@Tag("portable")
@Tag("slow")
class ExpressionProofIT {
  private static final String COUNT = System.getProperty("proof.count", "16");
  private static final String ONLY = System.getProperty("proof.only", ".*");

  @Test
  void noListedCallDiffers() {
    ProcessResult proof =
        HiveProgram.run(
            // A zone that skips and repeats hours.
            HiveOptions.defaults()
                .withJvmArg("-Duser.timezone=America/New_York")
                .withJvmArg("-XX:TieredStopAtLevel=4")
                .withJvmArg("-Dfixture.log.level=OFF"),
            "io.joinpilot.it.proof.ExpressionProof",
            List.of(System.getProperty("proof.seed", "1"), COUNT, ONLY));

    List<String> lines =
        proof.output().lines().filter(line -> !line.startsWith("[Fatal Error]")).toList();
    assertThat(proof.exitCode()).as(String.join("\n", lines)).isZero();
    assertThat(lines.stream().filter(line -> line.startsWith("BROKEN"))).isEmpty();
    lines.stream().filter(line -> line.startsWith("TRIED")).forEach(System.out::println);
    if (ONLY.equals(".*")) {
      assertThat(lines)
          .anyMatch(line -> line.matches("TRIED equal: \\d{4,}"))
          .anyMatch(line -> line.matches("TRIED any batch: \\d{3,}"))
          .anyMatch(line -> line.matches("TRIED macro: \\d{3,}"))
          .anyMatch(line -> line.matches("TRIED NaN order: \\d{2,}"))
          .as("the proof's own check, on a call that is known to differ")
          .contains("SEEN int overflow");
    }
  }
}
