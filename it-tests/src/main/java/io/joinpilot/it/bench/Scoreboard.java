package io.joinpilot.it.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The query benchmark's results, as a table and a chart. */
final class Scoreboard {
  private static final int BAR_PIXELS_PER_UNIT = 100;

  private final double scale;
  private final int runs;

  /** Seconds by group, query and setup. */
  private final Map<String, Map<String, Map<String, Double>>> groups = new LinkedHashMap<>();

  Scoreboard(double scale, int runs) {
    this.scale = scale;
    this.runs = runs;
  }

  void add(String group, String query, Map<String, Double> seconds) {
    groups.computeIfAbsent(group, key -> new LinkedHashMap<>()).put(query, seconds);
  }

  void write(Path folder) throws IOException {
    Files.writeString(folder.resolve("benchmark-table.md"), table());
    Files.writeString(folder.resolve("benchmark.svg"), chart());
  }

  String table() {
    StringBuilder table = new StringBuilder("# Query benchmark results\n\n");
    table.append(
        String.format(
            Locale.ROOT,
            "Scale %s, median of %d run(s). Speed-ups are over stock, and = is stock's own plan.%n%n",
            scale,
            runs));
    table.append(
        "| Layout, engine | Query | Stock | Raised | Auto | Second run | Best found |\n|---|---|---|---|---|---|---|\n");
    groups.forEach(
        (group, queries) -> {
          queries.forEach(
              (query, seconds) -> {
                double stock = seconds.getOrDefault("stock", Double.NaN);
                table.append(
                    "| %s | %s | %s |"
                        .formatted(
                            group,
                            query,
                            Double.isInfinite(stock) ? "failed" : number(stock, "%.1f s")));
                for (String setup : List.of("raised", "auto", "second run", "best")) {
                  table
                      .append(' ')
                      .append(speedUp(stock, seconds.getOrDefault(setup, Double.NaN)))
                      .append(" |");
                }
                table.append('\n');
              });
          table.append(
              "| %s | **geometric mean** | | **%s** | **%s** | | |\n"
                  .formatted(
                      group,
                      number(mean(queries.values(), "raised"), "%.2f"),
                      number(mean(queries.values(), "auto"), "%.2f")));
        });
    return table.toString();
  }

  /** Setups with one plan share their runs, and so have the very same time. */
  private static String speedUp(double stock, double own) {
    if (Double.isInfinite(own)) {
      return "failed";
    }
    return own == stock ? "=" : number(stock / own, "%.2f");
  }

  private String chart() {
    StringBuilder bars = new StringBuilder();
    int top = 40;
    for (Map.Entry<String, Map<String, Map<String, Double>>> group : groups.entrySet()) {
      bars.append("<text x='10' y='%d'>%s</text>\n".formatted(top + 22, group.getKey()));
      for (String setup : List.of("raised", "auto")) {
        double speedUp = mean(group.getValue().values(), setup);
        int width = (int) (Math.min(4.5, speedUp) * BAR_PIXELS_PER_UNIT);
        bars.append(
            "<rect x='110' y='%d' width='%d' height='16' fill='%s'/><text x='%d' y='%d'>%s %s</text>\n"
                .formatted(
                    top,
                    width,
                    setup.equals("auto") ? "#1f6feb" : "#9aa4b2",
                    116 + Math.max(width, BAR_PIXELS_PER_UNIT),
                    top + 13,
                    setup,
                    number(speedUp, "%.2f")));
        top += 18;
      }
      top += 12;
    }
    return """
        <svg xmlns='http://www.w3.org/2000/svg' width='660' height='%1$d' font-family='sans-serif' font-size='13'>
        <rect width='660' height='%1$d' fill='white'/>
        <text x='10' y='20'>Speed-up over stock Hive, geometric mean; the line is stock</text>
        %2$s<path d='M%3$d 32V%1$d' stroke='black' stroke-dasharray='3'/>
        </svg>
        """
        .formatted(top, bars, 110 + BAR_PIXELS_PER_UNIT);
  }

  /** Over the queries that both this setup and stock finished. */
  private static double mean(Collection<Map<String, Double>> queries, String setup) {
    return Math.exp(
        queries.stream()
            .mapToDouble(
                seconds ->
                    Math.log(
                        seconds.getOrDefault("stock", Double.NaN)
                            / seconds.getOrDefault(setup, Double.NaN)))
            .filter(Double::isFinite)
            .average()
            .orElse(Double.NaN));
  }

  private static String number(double value, String format) {
    return Double.isFinite(value) ? String.format(Locale.ROOT, format, value) : "";
  }
}
