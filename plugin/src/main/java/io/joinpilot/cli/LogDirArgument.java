package io.joinpilot.cli;

import io.joinpilot.report.LogScan;
import io.joinpilot.report.LoggedStatement;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The LOG_DIR of the commands that read the decision log. */
final class LogDirArgument {
  /** One letter and a colon is a Windows drive. */
  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+:/");

  @Parameters(paramLabel = "LOG_DIR", description = "A local decision log, or one day of it.")
  private String location = "";

  private long statements;

  /**
   * Gives each statement to the sink, with progress on standard error.
   *
   * @return what was skipped, which has been printed too
   * @throws IOException with a message for the user, also when the log is empty
   */
  List<String> read(CommandLine command, Consumer<LoggedStatement> sink) throws IOException {
    Path folder = localPath(command);
    if (!Files.exists(folder)) {
      throw new IOException(location + ": no such folder");
    }
    PrintWriter err = command.getErr();
    LogScan log = LogScan.read(folder, sink.andThen(s -> statements++), err::println);
    log.skipped().forEach(err::println);
    if (statements == 0) {
      throw new IOException(
          location
              + ": the log is empty. JoinPilot writes a plan to day=*/*.jsonl under"
              + " joinpilot.log.dir for each statement that has a join.");
    }
    return log.skipped();
  }

  long statements() {
    return statements;
  }

  private Path localPath(CommandLine command) {
    boolean uri = SCHEME.matcher(location).lookingAt();
    if (uri && !location.regionMatches(true, 0, "file:", 0, 5)) {
      throw new ParameterException(
          command,
          location
              + " is not local. Copy the folder first, as with 'hdfs dfs -get', and name the copy.");
    }
    try {
      return uri ? Paths.get(URI.create(location.replace(" ", "%20"))) : Paths.get(location);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(command, location + " is not a path: " + e.getMessage(), e);
    }
  }
}
