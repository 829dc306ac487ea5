package io.joinpilot.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RetentionTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onlyTheDaysBeforeThoseThatAreKeptAreRemoved(boolean remote, @TempDir Path log)
      throws Exception {
    List<String> kept = List.of("day=2026-03-01", "day=2026-03-11", "_effects", "day=old");
    List<String> removed = List.of("day=2025-12-31", "day=2026-02-28");
    for (String name : Stream.concat(kept.stream(), removed.stream()).toList()) {
      Files.writeString(Files.createDirectory(log.resolve(name)).resolve("a.jsonl"), "{}");
    }

    Retention.apply(
        LogFixtures.folder(remote ? new RemoteFileSystem.Server().uri(log) : log),
        Retention.days("10 Days"),
        LocalDate.parse("2026-03-11"));

    LogFixtures.await(
        "the removal", () -> removed.stream().noneMatch(name -> Files.exists(log.resolve(name))));
    assertThat(kept).allMatch(name -> Files.exists(log.resolve(name).resolve("a.jsonl")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"90", "0d", "-1d", "3m", "1.5d"})
  void whatIsNotPlainlyDaysRemovesNothing(String text) {
    assertThatThrownBy(() -> Retention.days(text)).hasMessageContaining("such as 90d");
  }
}
