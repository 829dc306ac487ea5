package io.joinpilot.it.differential;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of Hive's .q test files: its statements, and the shared tables that it asks for. */
record QueryFile(String name, List<String> datasets, List<String> statements) {
  private static final Pattern DATASET = Pattern.compile("(?m)^--! *qt:dataset:([\\w,]+)\\s*$");

  /** Quoted text, a comment, the end of a statement, or anything else. */
  private static final Pattern PIECE =
      Pattern.compile(
          "'(?:\\\\.|[^'\\\\])*+'|\"(?:\\\\.|[^\"\\\\])*+\"|`[^`]*+`|--[^\\r\\n]*+|\\\\;|[^'\"`;\\\\-]++|.",
          Pattern.DOTALL);

  static QueryFile read(Path file, Path dataFiles) {
    try {
      return parse(file.getFileName().toString(), Files.readString(file), dataFiles);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static QueryFile parse(String name, String text, Path dataFiles) {
    List<String> statements = new ArrayList<>();
    StringBuilder statement = new StringBuilder();
    Matcher piece = PIECE.matcher(text.replace("\uFEFF", "") + "\n;");
    while (piece.find()) {
      if (piece.group().equals(";")) {
        statements.add(
            statement
                .toString()
                .strip()
                .replace("\\;", ";")
                .replace("../../data/files", dataFiles.toString())
                .replace("${hiveconf:test.data.dir}", dataFiles.toString()));
        statement.setLength(0);
      } else if (!piece.group().startsWith("--")) {
        statement.append(piece.group());
      }
    }
    statements.removeIf(String::isEmpty);
    List<String> datasets = new ArrayList<>();
    DATASET
        .matcher(text.replace("\uFEFF", ""))
        .results()
        .forEach(line -> datasets.addAll(List.of(line.group(1).split(",", -1))));
    return new QueryFile(name, datasets, statements);
  }
}
