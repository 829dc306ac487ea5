package io.joinpilot.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** Turns statements into one HTML page that needs no other file and no network. */
public final class Report {
  static final int MAX_BYTES = 9_000_000;

  private static final String[] SCRIPTS = {
    "dagre/dagre.min.js",
    "dom.js",
    "facets.js",
    "effects.js",
    "overview.js",
    "graph.js",
    "statement.js",
    "compare.js",
    "app.js"
  };

  /** Gson escapes markup by default, so no name in the data can end its script element. */
  private static final Gson GSON =
      new GsonBuilder()
          .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
          .create();

  private final Overview overview = new Overview();
  private final Sample sample = new Sample();

  public void add(LoggedStatement statement) {
    overview.add(statement);
    statement.dropRuleNames();
    sample.add(statement);
  }

  /**
   * Call it once, after the last statement.
   *
   * @param skipped what the page should say was skipped in reading the log
   */
  public String page(List<String> skipped) throws IOException {
    Map<String, Object> data = overview.data();
    data.put("skipped", skipped);
    StringBuilder script = new StringBuilder("/* dagre\n" + resource("dagre/LICENSE") + "*/\n");
    for (String name : SCRIPTS) {
      // A source map would be a request for another file.
      script.append(resource(name).replaceAll("(?m)^//# sourceMappingURL=.*$", ""));
    }
    String template = resource("page.html");
    String style = resource("page.css");
    String hash = sha256(script.toString());
    String summary = GSON.toJson(data);
    int frame = String.format(template, hash, style, summary, "", script).getBytes(UTF_8).length;
    String statements =
        String.join(",", sample.take(MAX_BYTES - frame, each -> GSON.toJson(each.forPage())));
    return String.format(template, hash, style, summary, statements, script);
  }

  /** With the line ends that a browser sees, whatever the checkout's were: it checks the hash. */
  private static String resource(String name) throws IOException {
    try (BufferedReader text =
        new BufferedReader(new InputStreamReader(Report.class.getResourceAsStream(name), UTF_8))) {
      return text.lines().collect(joining("\n", "", "\n"));
    }
  }

  private static String sha256(String text) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return Base64.getEncoder().encodeToString(digest);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
  }
}
