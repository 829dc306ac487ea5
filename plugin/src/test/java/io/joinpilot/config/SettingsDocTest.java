package io.joinpilot.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class SettingsDocTest {
  @Test
  void thePageHasEachSettingAndNoOther() throws IOException, IllegalAccessException {
    List<Object> declared = new ArrayList<>();
    for (Field field : Settings.class.getDeclaredFields()) {
      if (Modifier.isStatic(field.getModifiers()) && field.getType() == String.class) {
        declared.add(field.get(null));
      }
    }
    String page = Files.readString(Path.of("../docs/settings.md"));
    assertThat(
            Pattern.compile("(?m)^\\| `(joinpilot[\\w.]+)`")
                .matcher(page)
                .results()
                .<Object>map(row -> row.group(1))
                .distinct())
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(declared);
  }
}
