package io.joinpilot.it.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** The SQL scripts under docs. */
public final class Scripts {
  private Scripts() {}

  /** A statement ends with a semicolon at the end of a line, and a comment is a whole line. */
  public static List<String> statements(Path script) throws IOException {
    return Arrays.stream(Files.readString(script).replaceAll("(?m)^--.*$", "").split("(?m);\\s*$"))
        .map(String::strip)
        .filter(statement -> !statement.isEmpty())
        .toList();
  }
}
