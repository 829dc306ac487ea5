package io.joinpilot.report;

import com.sun.management.OperatingSystemMXBean;
import io.joinpilot.cli.ReportCommand;
import io.joinpilot.log.LogRecord;
import io.joinpilot.log.RecordJson;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import picocli.CommandLine;

/**
 * Times {@code report} on generated logs, each in a new JVM with a 256 MB heap. The arguments are
 * numbers of records. Every statement has a fingerprint of its own, and one in 5,000 has 1 MB of
 * SQL.
 */
public final class ReportBenchmark {
  private ReportBenchmark() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    for (String records : args) {
      Path log = Files.createTempFile("joinpilot-benchmark", ".jsonl");
      try {
        generate(log, Long.parseLong(records));
        System.out.printf("%s records, log %d MB, ", records, Files.size(log) / 1_000_000);
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        Process child =
            new ProcessBuilder(
                    java, "-Xmx256m", "-cp", classPath, Timed.class.getName(), log.toString())
                .inheritIO()
                .start();
        if (child.waitFor() != 0) {
          throw new IllegalStateException("the report failed");
        }
      } finally {
        Files.delete(log);
      }
    }
  }

  private static void generate(Path log, long records) throws IOException {
    Random random = new Random(1);
    try (Writer out = Files.newBufferedWriter(log)) {
      long written = 0;
      for (int i = 0; written < records; i++) {
        Logged statement =
            new Logged("q" + i, "sales.f" + i % 100, "dim.d" + random.nextInt(50_000));
        int kind = random.nextInt(100);
        if (kind < 40) {
          statement.broadcastBy("rule-" + random.nextInt(1_000));
        } else if (kind < 60) {
          statement.conditional();
        } else if (kind < 65) {
          statement.stale().failedOver();
        } else if (kind < 70) {
          statement.refused("rule-" + random.nextInt(1_000));
        } else if (kind < 80) {
          statement.withoutRun();
        }
        statement.at(i).plan.fingerprint = "%016x".formatted(i);
        statement.plan.sql += i % 5_000 == 0 ? " OR f.a < ?".repeat(91_000) : "";
        statement.run.millis = random.nextInt(600_000);
        for (LogRecord record : statement.records()) {
          out.append(RecordJson.write(record)).append('\n');
          written++;
        }
      }
    }
  }

  /** The measured JVM; its start counts too. */
  static final class Timed {
    public static void main(String[] args) throws IOException {
      Path page = Files.createTempFile("joinpilot-benchmark", ".html");
      PrintWriter silence = new PrintWriter(Writer.nullWriter());
      int exit =
          new CommandLine(new ReportCommand())
              .setOut(silence)
              .setErr(silence)
              .execute(args[0], "-o", page.toString());
      System.out.printf(
          "wall %.1f s, CPU %.1f s, page %.1f MB%n",
          ManagementFactory.getRuntimeMXBean().getUptime() / 1e3,
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime()
              / 1e9,
          Files.size(page) / 1e6);
      Files.delete(page);
      System.exit(exit);
    }
  }
}
