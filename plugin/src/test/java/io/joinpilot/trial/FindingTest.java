package io.joinpilot.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FindingTest {
  @ParameterizedTest
  @CsvSource({
    "same rows + failed, false",
    "same plan + skipped, false",
    "same rows + different rows, true",
    "failed + skipped, true"
  })
  void aTrialIsAlarmingIfRowsDifferOrFailuresLeftNothingToCompare(
      String results, boolean alarming) {
    assertThat(
            Finding.areAlarming(
                Arrays.stream(results.split(" \\+ "))
                    .map(result -> new Finding("s.sql:1").is(result, null))
                    .toList()))
        .isEqualTo(alarming);
  }
}
