package io.joinpilot.cli;

import io.joinpilot.suggest.Suggestions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code suggest LOG_DIR}. */
@Command(
    name = "suggest",
    description = "Suggest rules and ANALYZE statements from a decision log.")
public final class SuggestCommand implements Callable<Integer> {
  @Spec private CommandSpec spec = CommandSpec.create();
  @Mixin private LogDirArgument log = new LogDirArgument();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "The rule file to write (default: standard output).")
  private @Nullable Path output;

  @Override
  public Integer call() {
    CommandLine command = spec.commandLine();
    OutputFile file = output == null ? null : new OutputFile(command, output);
    Suggestions suggestions = new Suggestions();
    try {
      log.read(command, suggestions::add);
      if (file == null) {
        command.getOut().print(suggestions.ruleFile());
        command.getOut().flush();
      } else {
        file.write(suggestions.ruleFile());
        command.getOut().println("Wrote " + output + ".");
      }
    } catch (IOException e) {
      command.getErr().println(e.getMessage());
      return 1;
    }
    return 0;
  }
}
