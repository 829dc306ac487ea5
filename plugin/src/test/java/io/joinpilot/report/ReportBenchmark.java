package io.joinpilot.report;

import com.sun.management.OperatingSystemMXBean;
import io.joinpilot.cli.Main;
import io.joinpilot.log.LogRecord;
import io.joinpilot.log.RecordJson;
import java.io.IOException;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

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
      Path page = Files.createTempFile("joinpilot-benchmark", ".html");
      try {
        generate(log, Long.parseLong(records));
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-Xmx256m", "-cp", System.getProperty("java.class.path")));
        command.addAll(
            List.of(Timed.class.getName(), "report", log.toString(), "-o", page.toString()));
        if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
          throw new IllegalStateException("the report failed");
        }
        System.out.printf(
            "%s records, log %d MB, page %.1f MB%n",
            records, Files.size(log) / 1_000_000, Files.size(page) / 1e6);
      } finally {
        Files.delete(log);
        Files.delete(page);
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
    public static void main(String[] args) {
      Runtime.getRuntime().addShutdownHook(new Thread(Timed::printTimes));
      try {
        Main.main(args);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }

    private static void printTimes() {
      OperatingSystemMXBean system =
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
      System.out.printf(
          "wall %.1f s, CPU %.1f s%n",
          ManagementFactory.getRuntimeMXBean().getUptime() / 1e3, system.getProcessCpuTime() / 1e9);
    }
  }
}
