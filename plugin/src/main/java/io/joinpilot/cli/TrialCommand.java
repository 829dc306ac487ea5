package io.joinpilot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.GsonBuilder;
import io.joinpilot.join.Words;
import io.joinpilot.rules.Quantities;
import io.joinpilot.trial.Finding;
import io.joinpilot.trial.Script;
import io.joinpilot.trial.Server;
import io.joinpilot.trial.Trial;
import java.io.Console;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code trial --url URL FILE...}. */
@Command(
    name = "trial",
    description =
        "Run each query of SQL files with Hive's own plan and steered, and compare rows and times. It changes no data.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class TrialCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "FILE", arity = "1..*", description = "Scripts, as for Beeline.")
  private List<Path> files;

  @Option(
      names = {"-u", "--url"},
      required = true,
      description = "As in Beeline: jdbc:hive2://...")
  private String url;

  @Option(
      names = {"-n", "--user"},
      description = "As in Beeline.")
  private String user = System.getProperty("user.name");

  @Option(names = "--ask-password", description = "Prompt for the password.")
  private boolean askPassword;

  @Option(
      names = {"-w", "--password-file"},
      paramLabel = "FILE",
      description = "A file whose first line is the password.")
  private @Nullable Path passwordFile;

  @Option(
      names = "--rules",
      paramLabel = "FILE",
      description = "A rule file for the steered side, at a path or URI that the server can read.")
  private @Nullable String rules;

  @Option(names = "--auto", description = "The steered side has joinpilot.auto on.")
  private boolean auto;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "A setting for the steered side.")
  private Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--hivevar",
      paramLabel = "NAME=VALUE",
      description = "A variable of the scripts.")
  private Map<String, String> variables = new LinkedHashMap<>();

  @Option(
      names = "--runs",
      paramLabel = "N",
      description =
          "Runs of each side (default: ${DEFAULT-VALUE}). A verdict on time takes at least 3.")
  private int runs = 3;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "The longest that one run may take, such as 90s or 10min.")
  private String timeout = "0";

  @Option(names = "--json", description = "Print the results as JSON.")
  private boolean json;

  @Override
  public Integer call() {
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter err = spec.commandLine().getErr();
    List<Script.Entry> script = script();
    List<Finding> findings = new ArrayList<>();
    Optional<String> stuck;
    try (Server server = connect()) {
      Runtime.getRuntime().addShutdownHook(new Thread(server::stop));
      stuck =
          new Trial(server, ofSteered(), runs, err::println)
              .run(
                  script,
                  finding -> {
                    findings.add(finding);
                    (json ? err : out).println(finding);
                  });
    } catch (SQLException e) {
      stuck = Optional.of(Words.oneLine(String.valueOf(e.getMessage())));
    } catch (CancellationException byCtrlC) {
      return 1;
    }
    stuck.ifPresent(
        why ->
            err.println(
                "Nothing " + (findings.isEmpty() ? "" : "more ") + "is compared: " + why + "."));
    out.println(
        json
            ? new GsonBuilder()
                .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
                .disableHtmlEscaping()
                .setPrettyPrinting()
                .create()
                .toJson(findings)
            : findings.stream()
                .collect(groupingBy(Finding::result, TreeMap::new, counting()))
                .entrySet()
                .stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(joining(", ")));
    return stuck.isPresent() || Finding.areAlarming(findings) ? 1 : 0;
  }

  private List<Script.Entry> script() {
    List<Script.Entry> script = new ArrayList<>();
    variables.forEach(
        (name, value) ->
            script.add(new Script.Entry("--hivevar", "SET hivevar:" + name + "=" + value)));
    for (Path file : files) {
      try {
        script.addAll(Script.parse(file.toString(), read(file)));
      } catch (IllegalArgumentException e) {
        throw wrongCall(String.valueOf(e.getMessage()));
      }
    }
    return script;
  }

  private String read(Path file) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(Files.readAllBytes(file))).toString();
    } catch (IOException e) {
      throw wrongCall(
          file + (e instanceof CharacterCodingException ? " is not in UTF-8" : " cannot be read"));
    }
  }

  private Map<String, String> ofSteered() {
    Map<String, String> all = new LinkedHashMap<>(settings);
    if (rules != null) {
      all.put(
          "joinpilot.rules",
          rules.contains(":") ? rules : Paths.get(rules).toAbsolutePath().normalize().toString());
    }
    if (auto) {
      all.put("joinpilot.auto", "true");
    }
    return all;
  }

  private Server connect() throws SQLException {
    if (runs < 1) {
      throw wrongCall("--runs is at least 1.");
    } else if (url.matches("(?i).*[;?]password=.*")) {
      throw wrongCall(
          "Other users can see a command line, so give the password by --ask-password or --password-file.");
    }
    Duration limit = limit();
    try {
      Class.forName("org.apache.hive.jdbc.HiveDriver");
      return new Server(DriverManager.getConnection(url, user, password()), limit);
    } catch (IllegalArgumentException e) {
      throw wrongCall("--url is no JDBC URL of Hive's; see that it has no space or quote.");
    } catch (ClassNotFoundException e) {
      throw wrongCall(
          "Hive's JDBC driver is not on the class path. Start this with 'hive --service jar joinpilot.jar trial', or add the driver's jar to java -cp.");
    }
  }

  private Duration limit() {
    try {
      return Quantities.duration(timeout.matches("\\d+") ? timeout + "s" : timeout);
    } catch (IllegalArgumentException e) {
      throw wrongCall("--timeout: " + e.getMessage());
    }
  }

  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal is newer than Java 8.
  private String password() {
    if (passwordFile != null) {
      return read(passwordFile).replace("\uFEFF", "").split("\\R", -1)[0];
    } else if (!askPassword) {
      return "";
    }
    Console console = System.console();
    if (console == null) {
      throw wrongCall("There is no terminal to ask for a password on; use --password-file.");
    }
    return new String(console.readPassword("Password for %s: ", user));
  }

  private ParameterException wrongCall(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
