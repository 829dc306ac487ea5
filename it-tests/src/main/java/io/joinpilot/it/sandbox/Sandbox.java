package io.joinpilot.it.sandbox;

import io.joinpilot.it.fixture.HiveCli;
import io.joinpilot.it.fixture.HiveClient;
import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.ProcessResult;
import io.joinpilot.it.fixture.Project;
import io.joinpilot.it.fixture.TpchData;
import io.joinpilot.it.fixture.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** The program behind it-tests/sandbox: real Hive to try JoinPilot on. */
public final class Sandbox {
  static final String DATABASE = "tpch";

  private final Instant started = Instant.now();
  private final SandboxArguments arguments;
  private final Workspace workspace;
  private final Path logDir;

  private Sandbox(SandboxArguments arguments, Workspace workspace) {
    this.arguments = arguments;
    this.workspace = workspace;
    logDir = workspace.root().resolve("decision-log");
  }

  public static void main(String[] args) throws IOException {
    int exitCode;
    try (Workspace workspace = Workspace.create()) {
      exitCode = new Sandbox(SandboxArguments.parse(args), workspace).run();
    } catch (ParameterException e) {
      System.err.println("sandbox: " + e.getMessage() + "\nSee it-tests/sandbox --help");
      exitCode = CommandLine.ExitCode.USAGE;
    } catch (RuntimeException e) {
      // After Ctrl-C, whatever was talking to Hive fails; that is no news.
      if (Workspace.exiting()) {
        return;
      }
      throw e;
    }
    System.exit(exitCode);
  }

  /** What a user types to turn JoinPilot on. */
  static List<String> installStatements() {
    return List.of(
        "ADD JAR " + Project.pluginJar().toUri(),
        "SET hive.semantic.analyzer.hook=io.joinpilot.JoinPilotHook",
        "SET hive.query.lifetime.hooks=io.joinpilot.JoinPilotHook");
  }

  private int run() throws IOException {
    Files.createDirectories(logDir);
    HiveOptions options =
        HiveOptions.defaults()
            .withVersion(arguments.hive())
            .with("hive.execution.engine", arguments.engine())
            .with("joinpilot.log.dir", logDir.toString());
    if (arguments.demo()) {
      // As in the benchmark: the tests' small buffers and Tez's default sorter make a shuffle look
      // worse than it is.
      options =
          options.withFullSizeTasks().withFullJit().with("tez.runtime.sorter.class", "LEGACY");
    }
    int exitCode = arguments.cli() ? runCli(options) : runServer(options);
    if (!Workspace.exiting()) {
      writeReport();
    }
    return exitCode;
  }

  private int runCli(HiveOptions options) throws IOException {
    List<String> setUp = new ArrayList<>();
    if (arguments.scale() > 0) {
      setUp.addAll(
          TpchData.hiveStatements(DATABASE, arguments.scale(), workspace.root(), this::progress));
    }
    setUp.addAll(installStatements());
    progress("Starting the CLI of Hive " + arguments.hive().number());
    return runClient(HiveCli.in(workspace, options), setUp);
  }

  private int runServer(HiveOptions options) throws IOException {
    progress("Starting Hive " + arguments.hive().number());
    try (HiveServer server = HiveServer.start(options)) {
      try (HiveSession hive = server.connect()) {
        if (arguments.scale() > 0) {
          TpchData.load(hive, DATABASE, arguments.scale(), workspace.root(), this::progress);
        }
        if (arguments.demo()) {
          progress("Running the demo on " + arguments.engine());
          return new Demo(hive, System.out).show() ? 0 : 1;
        }
      }
      if (!arguments.trial().isEmpty()) {
        return runTrial(server);
      }
      progress("Starting Beeline");
      return runClient(server.beeline(), installStatements());
    }
  }

  private int runTrial(HiveServer server) throws IOException {
    progress("Running trial");
    List<String> command =
        new ArrayList<>(
            List.of("trial", "--url", server.url(), script(installStatements()).toString()));
    command.addAll(arguments.trial());
    ProcessResult result = server.joinPilot("256m", command);
    System.out.print(result.output());
    return result.exitCode();
  }

  private Path script(List<String> statements) throws IOException {
    return Files.write(
        workspace.root().resolve("set-up.sql"),
        statements.stream().map(statement -> statement + ";").toList());
  }

  private int runClient(HiveClient client, List<String> setUp) throws IOException {
    Path setUpScript = script(setUp);
    Path script = arguments.script();
    return script == null ? client.interact(setUpScript) : client.show(setUpScript, script);
  }

  /** Runs after Hive has stopped, when the whole log is on disk. */
  private void writeReport() throws IOException {
    Path report = Project.projectRoot().resolve("it-tests/target/sandbox/report.html");
    Files.createDirectories(report.getParent());
    Files.deleteIfExists(report);
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessResult result =
        workspace.capture(
            new ProcessBuilder(
                java,
                "-jar",
                Project.pluginJar().toString(),
                "report",
                logDir.toString(),
                "-o",
                report.toString()));
    System.out.println();
    System.out.println(
        result.exitCode() == 0
            ? "The report is in " + report
            : "No report: " + result.output().strip());
  }

  private void progress(String step) {
    System.err.printf(
        Locale.ROOT, "[%3d s] %s%n", Duration.between(started, Instant.now()).toSeconds(), step);
  }
}
