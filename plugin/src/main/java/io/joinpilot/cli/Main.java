package io.joinpilot.cli;

import io.joinpilot.join.Words;
import java.util.Arrays;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The command line. Exit 0 is success, 1 a fault in the input, 2 a wrong call. */
@Command(
    name = "joinpilot",
    description =
        "Checks JoinPilot's rule files, tries them on your queries, and reads its decision log.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    subcommands = {
      CheckCommand.class,
      ReportCommand.class,
      SuggestCommand.class,
      TrialCommand.class
    })
public final class Main {
  private Main() {}

  /**
   * {@code hadoop jar} starts this class whichever one is named after the jar, and passes that name
   * on.
   */
  public static void main(String[] args) throws ReflectiveOperationException {
    if (args.length > 0 && args[0].matches("io\\.joinpilot\\.[\\w.]*Main")) {
      Class.forName(args[0])
          .getMethod("main", String[].class)
          .invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
    } else {
      System.exit(commandLine().execute(args));
    }
  }

  static CommandLine commandLine() {
    // An argument that starts with @ is a path like any other.
    return new CommandLine(new Main()).setExpandAtFiles(false);
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"JoinPilot " + Words.version()};
    }
  }
}
