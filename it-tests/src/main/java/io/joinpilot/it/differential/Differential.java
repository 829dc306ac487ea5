package io.joinpilot.it.differential;

import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What it-tests/differential starts. */
@Command(
    name = "it-tests/differential",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description =
        "Compares the rows of steered joins with stock Hive's. Exits with 1 if any differ or hang.")
public final class Differential implements Callable<Integer> {
  @Parameters(description = "Has .q files at any depth, and their data in data/files.")
  private Path folder = Path.of(".");

  @Option(names = "--hive", description = "3.1, 4.0, 4.1 or 4.2.")
  private String hive = "4.0";

  @Option(names = "--engines", split = ",")
  private List<String> engines = List.of("tez", "mr");

  @Option(
      names = "--alone",
      description = "One engine at a time. Side by side, they now and then hang each other.")
  private boolean alone;

  @Option(names = "--only", description = "A regular expression for the names of the files.")
  private String only = ".*";

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Differential()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.walk(folder)) {
      files =
          all.filter(file -> file.getFileName().toString().matches("(" + only + ")\\.q"))
              .sorted()
              .toList();
    }
    if (files.isEmpty()) {
      System.err.println("There is no such .q file under " + folder);
      return 2;
    }
    HiveOptions options =
        HiveOptions.defaults()
            .withVersion(HiveVersion.valueOf("V" + hive.replace('.', '_')))
            .withPluginOnClassPath()
            .withHeap("4g")
            .withJvmArg("-XX:TieredStopAtLevel=4")
            .withJvmArg("-Dfixture.log.level=WARN")
            .with("hive.explain.user", "false")
            .with("hive.driver.parallel.compilation", "true")
            // The files load bucket files that were written elsewhere.
            .with("hive.strict.checks.bucketing", "false");
    Map<String, Tally> byEngine = new LinkedHashMap<>();
    engines.forEach(engine -> byEngine.put(engine, new Tally()));
    Path dataFiles = folder.toAbsolutePath().resolve("data/files");
    int unfinished = 0;
    Deque<Path> waiting = new ArrayDeque<>(files);
    while (!waiting.isEmpty()) {
      try (HiveServer server = HiveServer.start(options)) {
        FileRun run = new FileRun(server, dataFiles, byEngine, alone);
        while (!waiting.isEmpty()) {
          QueryFile file = QueryFile.read(waiting.remove(), dataFiles);
          run.run(file);
          System.err.println("After " + file.name() + ": " + byEngine);
        }
      } catch (Impatient.Hung hung) {
        unfinished++;
        System.out.println(
            "The rest of the file is skipped, on a new server. " + hung.getMessage());
      }
    }
    byEngine.forEach((engine, tally) -> System.out.println(engine + ": " + tally));
    System.out.println(files.size() + " files, " + unfinished + " of them unfinished");
    return unfinished == 0
            && byEngine.values().stream().allMatch(tally -> tally.differences.isEmpty())
        ? 0
        : 1;
  }
}
