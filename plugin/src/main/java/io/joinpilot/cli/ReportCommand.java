package io.joinpilot.cli;

import io.joinpilot.report.Names;
import io.joinpilot.report.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code report LOG_DIR -o report.html}. */
@Command(name = "report", description = "Turn a decision log into one HTML page.")
public final class ReportCommand implements Callable<Integer> {
  @Spec private CommandSpec spec = CommandSpec.create();
  @Mixin private LogDirArgument log = new LogDirArgument();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "The page to write (default: ${DEFAULT-VALUE}).")
  private Path output = Paths.get("report.html");

  @Override
  public Integer call() {
    CommandLine command = spec.commandLine();
    OutputFile page = new OutputFile(command, output);
    Report report = new Report();
    try {
      page.write(report.page(log.read(command, report::add)));
    } catch (IOException e) {
      command.getErr().println(e.getMessage());
      return 1;
    }
    command
        .getOut()
        .println("Wrote " + output + " from " + Names.counted(log.statements(), "statement") + ".");
    return 0;
  }
}
