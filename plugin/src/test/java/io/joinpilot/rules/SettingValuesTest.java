package io.joinpilot.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingValuesTest {
  @ParameterizedTest
  @CsvSource({
    "1000, 1000", "512MB, 512000000", "1.5 GiB, 1610612736", "' 1.1 kb ', 1100",
    "2\u00a0TB, 2000000000000", "1_000 B, 1000", ".5KiB, 512", "0, 0"
  })
  void readsBytes(String text, long bytes) {
    assertThat(Quantities.bytes(text)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "MB", "-1MB", "512m", "1,5GB", "1e9", "5 parsecs"})
  void refusesWhatIsNotASize(String text) {
    assertThatThrownBy(() -> Quantities.bytes(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("'" + text + "' is not a size");
  }

  @Test
  void readsTableGlobsAsTheyAreTyped() {
    Globs globs = Globs.ofTables(" `Dim` . * ,, ORDERS_20?? , `my table`,");
    assertThat(List.of("dim.city", "sales.orders_2024", "d.my table")).allMatch(globs::matches);
    assertThat(List.of("dims.city", "sales.orders_20245", "orders_2024.x"))
        .noneMatch(globs::matches);
    assertThat(globs.isEmpty()).isFalse();
    assertThat(Globs.ofTables(" , ").isEmpty()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.b.c", "a.", ".b", "a b", "a;b", "'a'"})
  void refusesWhatIsNotATable(String text) {
    assertThatThrownBy(() -> Globs.ofTables("ok, " + text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("'" + text + "' is not a table");
  }

  @Test
  void manyStarsStillGiveAnAnswer() {
    Globs globs = Globs.ofTables("*a".repeat(60) + "b");
    assertThat(globs.matches("d." + "a".repeat(250))).isFalse();
    assertThat(globs.matches("d." + "a".repeat(250) + "b")).isTrue();
  }
}
