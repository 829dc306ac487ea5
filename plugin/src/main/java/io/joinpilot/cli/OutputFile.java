package io.joinpilot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** The file named by {@code -o}, checked before a long read and written only after a good one. */
final class OutputFile {
  private final Path path;

  OutputFile(CommandLine command, Path path) {
    this.path = path;
    Path folder = path.toAbsolutePath().getParent();
    if (folder == null || Files.isDirectory(path)) {
      throw new ParameterException(command, "-o needs a file, and " + path + " is a folder.");
    }
    if (!Files.isDirectory(folder)) {
      throw new ParameterException(command, "Cannot write " + path + ": no folder " + folder);
    }
    if (path.toString().endsWith(".jsonl")) {
      throw new ParameterException(command, "-o names the output, and " + path + " is a log.");
    }
  }

  void write(String text) throws IOException {
    try {
      Files.write(path, text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new IOException("Cannot write " + path + ": " + e, e);
    }
  }
}
