package io.joinpilot.it.sandbox;

import io.joinpilot.it.fixture.HiveVersion;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The sandbox's command line. Its help text is in the script, which shows it without a build. */
final class SandboxArguments {
  private static final double SCRIPT_SCALE = 0.01;

  @Option(names = "-f", paramLabel = "FILE")
  private @Nullable Path script;

  @Option(names = "--trial", paramLabel = "FILE")
  private @Nullable Path trial;

  @Option(names = "--rules", paramLabel = "FILE")
  private @Nullable Path rules;

  @Option(names = "--shell")
  private boolean shell;

  @Option(names = "--cli")
  private boolean cli;

  @Option(names = "--engine")
  private String engine = "tez";

  @Option(names = "--hive")
  private String hive = "4.0";

  @Option(names = "--scale")
  private @Nullable Double scale;

  private SandboxArguments() {}

  static SandboxArguments parse(String... args) {
    SandboxArguments arguments = new SandboxArguments();
    CommandLine parser = new CommandLine(arguments);
    parser.parseArgs(args);
    String fault = arguments.fault();
    if (fault != null) {
      throw new ParameterException(parser, fault);
    }
    return arguments;
  }

  private @Nullable String fault() {
    if (!List.of("tez", "mr").contains(engine())) {
      return "--engine is tez or mr, not '" + engine + "'";
    }
    if (script != null && shell) {
      return "give -f or --shell, not both";
    }
    if (trial == null ? rules != null : script != null || shell || cli) {
      return "--trial goes without -f, --shell and --cli, and --rules goes with --trial";
    }
    for (Path file : Arrays.asList(script, trial, rules)) {
      if (file != null && !Files.isRegularFile(file)) {
        return "there is no file " + file;
      }
    }
    if (!demo() && !hive().hasHiveServer2()) {
      return "Hive " + hive + " runs only the demo: it has no Beeline or CLI here";
    }
    if (!(scale() >= SCRIPT_SCALE || (scale() == 0 && !demo()))) {
      return "--scale is at least " + SCRIPT_SCALE + ", or 0 with -f, --trial, --shell or --cli";
    }
    return null;
  }

  boolean demo() {
    return script == null && trial == null && !shell && !cli;
  }

  /** Those of the trial command that follow its set-up script; none if it is not asked for. */
  List<String> trial() {
    if (trial == null) {
      return List.of();
    }
    return List.of(
        trial.toAbsolutePath().toString(),
        rules == null ? "--auto" : "--rules=" + rules.toAbsolutePath());
  }

  @Nullable Path script() {
    return script;
  }

  boolean cli() {
    return cli;
  }

  String engine() {
    return engine.toLowerCase(Locale.ROOT);
  }

  /** The script has already refused any other version. */
  HiveVersion hive() {
    return HiveVersion.valueOf("V" + hive.replace('.', '_'));
  }

  double scale() {
    if (scale != null) {
      return scale;
    }
    return demo() ? Demo.SCALE : SCRIPT_SCALE;
  }
}
