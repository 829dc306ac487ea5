package io.joinpilot.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordReaderTest {
  private static final String RUN = "{\"v\":1,\"event\":\"run\",\"millis\":7}";

  private final List<LogRecord> records = new ArrayList<>();
  private final RecordReader reader = new RecordReader(records::add);

  private void read(String text) throws IOException {
    reader.read(new ByteArrayInputStream(text.getBytes(UTF_8)));
  }

  @Test
  void byteOrderMarkLineEndsAndBlankLinesAreNoFault() throws IOException {
    read("\uFEFF" + RUN + "\r\n\r\n" + RUN);

    assertThat(records).hasSize(2);
    assertThat(reader.unreadableLines()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-03-01 INFO started",
        "[1]",
        "null",
        "{\"level\":\"info\"}",
        "{\"v\":1,\"event\":null}",
        "{\"v\":1,\"event\":\"run\",\"millis\":\"long\"}",
        "{\"v\":1,\"event\":\"run\",\"joins\":[null]}",
        "{\"v\":1,\"event\":\"run\",\"stages_run\":[null]}",
        "{\"v\":1,\"event\":\"plan\",\"joins\":{}}",
        RUN + RUN
      })
  void lineThatIsNoRecordIsSkipped(String line) throws IOException {
    read(line + "\n" + RUN);

    assertThat(records).hasSize(1);
    assertThat(reader.unreadableLines()).isEqualTo(1);
  }

  @Test
  void laterVersionAndUnknownEventAreCountedApart() throws IOException {
    read("{\"joins\":3,\"v\":2,\"event\":\"run\"}\n{\"v\":1,\"event\":\"other\"}\n");

    assertThat(records).isEmpty();
    assertThat(reader.unknownRecords()).isEqualTo(2);
  }

  @Test
  void unknownFieldsAreCountedAndNullFieldsKeepTheirDefaults() throws IOException {
    read(
        """
        {"v":1,"event":"plan","new":{"a":[null]},"sql":null,"joins":[{"inputs":null,"x":1}]}
        """);

    PlanRecord plan = (PlanRecord) records.get(0);
    assertThat(plan.sql).isEmpty();
    assertThat(plan.joins.get(0).inputs).isEmpty();
    assertThat(reader.unknownFields()).isEqualTo(2);
  }

  @Test
  void overlongAndDeeplyNestedLinesAreSkipped() throws IOException {
    read(
        "x".repeat(2 * RecordReader.MAX_LINE_BYTES)
            + "\n{\"a\":"
            + "[".repeat(99_999)
            + "\n"
            + RUN);

    assertThat(records).hasSize(1);
    assertThat(reader.overlongLines()).isEqualTo(1);
    assertThat(reader.unreadableLines()).isEqualTo(1);
  }

  @Test
  void lineOfCountlessObjectsIsSkipped() throws IOException {
    read("{\"v\":1,\"event\":\"plan\",\"joins\":[" + "{},".repeat(1_000_000) + "{}]}");

    assertThat(reader.unreadableLines()).isEqualTo(1);
  }

  @Property(tries = 200, seed = "1")
  void wholeLineComesBackAndTornLineNever(
      @ForAll String sql, @ForAll @IntRange(min = 1, max = 150) int lost) throws IOException {
    PlanRecord plan = new PlanRecord();
    plan.sql = sql;
    String line = RecordJson.write(plan);
    records.clear();
    long before = reader.unreadableLines();

    read(line + "\n" + line.substring(0, line.length() - lost));

    assertThat(records).singleElement().usingRecursiveComparison().isEqualTo(plan);
    assertThat(reader.unreadableLines()).isEqualTo(before + 1);
  }
}
