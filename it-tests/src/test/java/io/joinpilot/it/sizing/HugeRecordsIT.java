package io.joinpilot.it.sizing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveOptions;
import io.joinpilot.it.fixture.HiveServer;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** No file makes a look-up take much of the server's heap, whatever it holds. */
@Order(Lab.OWN_SERVER)
@Tag("slow")
class HugeRecordsIT {
  private static final int MEGABYTES = 300;

  @Test
  void aRecordLargerThanTheFreeHeapIsPassedOver() throws IOException {
    Lab.stop();
    try (HiveServer server =
            HiveServer.start(
                HiveOptions.defaults()
                    .withHeap("400m")
                    .withJvmArg("-Xms256m")
                    .withJvmArg("-XX:+ExitOnOutOfMemoryError"));
        Pilot pilot = Pilot.withAddJar(server, "mr")) {
      pilot.sql(
          "CREATE TABLE long_line (k string)",
          "CREATE TABLE packed (k string)",
          "CREATE TABLE bars (k string) TBLPROPERTIES ('textinputformat.record.delimiter'='|')",
          "CREATE TABLE blocks (k string) STORED AS SEQUENCEFILE");
      Path tables = server.root().resolve("warehouse");
      write(Files.newOutputStream(tables.resolve("long_line/0")), "x");
      write(new GZIPOutputStream(Files.newOutputStream(tables.resolve("packed/0.gz"))), "x");
      write(Files.newOutputStream(tables.resolve("bars/0")), "abcdefg|");
      try (SequenceFile.Writer file =
          SequenceFile.createWriter(
              new Configuration(),
              SequenceFile.Writer.file(
                  new org.apache.hadoop.fs.Path(tables.resolve("blocks/0").toUri())),
              SequenceFile.Writer.keyClass(BytesWritable.class),
              SequenceFile.Writer.valueClass(Text.class),
              SequenceFile.Writer.compression(SequenceFile.CompressionType.NONE))) {
        file.append(new BytesWritable(), new Text(new byte[MEGABYTES << 20]));
      }
      pilot.withNoSmallTables().set("mapreduce.job.reduces", 8);
      assertThat(
              pilot
                  .explain("SELECT count(*) FROM bars a JOIN long_line b ON a.k = b.k")
                  .join()
                  .strategy)
          .isEqualTo("shuffle");
      pilot.set("joinpilot.spread", "*");

      for (String table : List.of("long_line", "packed", "bars", "blocks")) {
        Told explained =
            pilot.explain(
                "SELECT count(*) FROM %s a JOIN %1$s b ON a.k = b.k AND a.k LIKE '%%c%%'"
                    .formatted(table));
        assertThat(!explained.console().contains("cannot be sampled"))
            .as(table + "\n" + explained.console())
            .isEqualTo(table.equals("bars"));
      }
    }
  }

  private static void write(OutputStream file, String repeated) throws IOException {
    try (file) {
      byte[] megabyte = repeated.repeat((1 << 20) / repeated.length()).getBytes(UTF_8);
      for (int count = 0; count < MEGABYTES; count++) {
        file.write(megabyte);
      }
    }
  }
}
