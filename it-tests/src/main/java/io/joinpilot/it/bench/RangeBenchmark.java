package io.joinpilot.it.bench;

import io.joinpilot.it.fixture.DuckDb;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.fixture.HiveSession;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Joins on a range and on an OR: stock Hive, the rewrite by hand, and auto. */
@Command(
    name = "ranges",
    description = "Range and OR joins against stock Hive and a rewrite by hand.",
    showDefaultValues = true)
final class RangeBenchmark implements Callable<Integer> {
  private static final long ADDRESSES = 4_000_000_000L;
  private static final String SELECT = "SELECT count(*), sum(r.tag), sum(p.paid) FROM ";

  @Option(
      names = "--sizes",
      split = ",",
      description = "Thousands of points by thousands of ranges.")
  private List<String> sizes = List.of("200x5", "500x80", "5000x80");

  @Option(
      names = "--stock-pairs",
      description = "Stock Hive runs, once, up to this many millions of pairs.")
  private long stockPairs = 1_000;

  @Option(names = "--stock-seconds", description = "Stock Hive is stopped after this long.")
  private int stockSeconds = 600;

  @Option(names = "--runs")
  private int runs = 3;

  @Option(names = "--engines", split = ",")
  private List<String> engines = List.of("tez", "mr");

  @Override
  public Integer call() {
    System.out.println(
        "| Engine | Join | Rows | Stock | By hand | auto |\n|---|---|---|---|---|---|");
    engines.forEach(this::measure);
    return 0;
  }

  private void measure(String engine) {
    // Stock Hive runs last, and each engine has a new server, as a task that was stopped goes on.
    List<Supplier<String>> lines = new ArrayList<>();
    try (HiveServer server = HiveServer.start(QueryBenchmark.serverOptions());
        HiveSession hive = server.connect();
        DuckDb duckDb = new DuckDb()) {
      for (String size : sizes) {
        int points = Integer.parseInt(size.split("x", -1)[0]);
        int ranges = Integer.parseInt(size.split("x", -1)[1]);
        create(hive, duckDb, size, points, ranges);
        hive.set("hive.execution.engine", engine);
        queries(size, ADDRESSES / (1000L * ranges))
            .forEach(
                (name, forms) -> {
                  // DuckDB too joins on an OR in a nested loop.
                  List<List<String>> rows = duckDb.rows(forms.get(name.equals("OR") ? 1 : 0));
                  Contest plain =
                      new Contest(hive, engine + " " + name + " " + size, forms.get(0), rows);
                  double[] times =
                      compete(
                          plain, new Contest(hive, plain.label() + " by hand", forms.get(1), rows));
                  boolean small = (long) points * ranges <= stockPairs;
                  lines.add(
                      () ->
                          String.format(
                              Locale.ROOT,
                              "| %s | %s | %s | %s | %.2f s | %.2f s |",
                              engine,
                              name,
                              size,
                              small ? stock(plain, engine) : "",
                              times[0],
                              times[1]));
                });
      }
      lines.forEach(line -> System.out.println(line.get()));
    }
  }

  private String stock(Contest plain, String engine) {
    plain.hive().set("hive.execution.engine", engine);
    plain.hive().set("hive.query.timeout.seconds", stockSeconds + "s");
    double seconds =
        Benchmarks.seconds(
            () -> {
              if (Double.isInfinite(plain.time(Setup.STOCK))) {
                System.err.println("stock Hive did not finish");
              }
            });
    return seconds >= stockSeconds
        ? "over " + stockSeconds + " s"
        : String.format(Locale.ROOT, "%.0f s", seconds);
  }

  /**
   * Each range begins somewhere in its own stretch of the addresses, and is up to twice as long as
   * that.
   */
  private static void create(HiveSession hive, DuckDb duckDb, String size, int points, int ranges) {
    long stretch = ADDRESSES / (1000L * ranges);
    String start = "k * " + stretch + " + k * 7919 %% " + stretch;
    Setup.STOCK.applyTo(hive);
    hive.set("hive.execution.engine", "tez");
    Benchmarks.create(
        hive,
        duckDb,
        "r" + size,
        "SELECT "
            + start
            + " lo, "
            + start
            + " + k * 104729 %% "
            + 2 * stretch
            + " hi, k %% 97 tag,"
            + " concat('user', k * 3, '@example.org') email, 5000000000 + k * 7 phone FROM %s",
        ranges,
        1);
    Benchmarks.create(
        hive,
        duckDb,
        "p" + size,
        "SELECT k * 2654435761 %% "
            + ADDRESSES
            + " ip, k %% 997 paid,"
            + " concat('user', k * 31 %% "
            + 9000L * ranges
            + ", '@example.org') email, 5000000000 + k * 17 %% "
            + 21_000L * ranges
            + " phone FROM %s",
        points,
        2);
    hive.set("mapreduce.job.reduces", "-1");
    Stream.of("r", "p")
        .forEach(
            table -> hive.run("ANALYZE TABLE " + table + size + " COMPUTE STATISTICS FOR COLUMNS"));
  }

  /**
   * Each as users write it, and as it is best written by hand: in bins as wide as the usual range,
   * or as a union.
   */
  private static Map<String, List<String>> queries(String size, long bin) {
    String tables = "p" + size + " p JOIN r" + size + " r ON ";
    String within = "p.ip BETWEEN r.lo AND r.hi";
    String binned =
        "(SELECT lo, hi, tag, lo DIV %1$d + step bin FROM r%2$s LATERAL VIEW posexplode(split(space(CAST(hi DIV %1$d - lo DIV %1$d AS int)), ' ')) steps AS step, blank) r"
            .formatted(bin, size);
    String branch = "SELECT r.tag, p.paid FROM " + tables;
    Map<String, List<String>> queries = new LinkedHashMap<>();
    queries.put(
        "range",
        List.of(
            SELECT + tables + within,
            SELECT
                + "p"
                + size
                + " p JOIN "
                + binned
                + " ON p.ip DIV "
                + bin
                + " = r.bin AND "
                + within));
    queries.put(
        "OR",
        List.of(
            SELECT + tables + "p.email = r.email OR p.phone = r.phone",
            "SELECT count(*), sum(tag), sum(paid) FROM ("
                + branch
                + "p.email = r.email UNION ALL "
                + branch
                + "p.phone = r.phone AND p.email <> r.email) u"));
    return queries;
  }

  /** Medians by hand and under auto, in turns. By hand, Hive may hash as much as auto. */
  private double[] compete(Contest plain, Contest byHand) {
    return Benchmarks.mediansInTurn(
        List.of(() -> byHand.time(Setup.RAISED), () -> plain.time(Setup.AUTO)), runs);
  }
}
