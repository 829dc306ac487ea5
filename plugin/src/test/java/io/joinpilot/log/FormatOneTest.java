package io.joinpilot.log;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Logs of format 1 are out there: the sample stays as it is, and must stay readable. */
class FormatOneTest {
  private static final Path SAMPLE =
      Path.of("src/test/resources/formats/v1/log/day=2026-03-01/sample.jsonl");
  private static final Path DOCS = Path.of("../docs");

  @Test
  void everyFieldOfTheSampleReadsBackWhole() throws IOException {
    List<String> lines = Files.readAllLines(SAMPLE);
    List<String> rewritten = rewrittenSample();

    assertThat(rewritten).hasSize(4).hasSameSizeAs(lines);
    for (int i = 0; i < lines.size(); i++) {
      assertThat(values(rewritten.get(i))).containsAll(values(lines.get(i)));
    }
  }

  @Test
  void theDocsNameEveryField() throws IOException {
    String page = Files.readString(DOCS.resolve("log.md"));

    assertThat(fieldNames()).allSatisfy(name -> assertThat(page).contains("`" + name + "`"));
  }

  @Test
  void theViewsAskOnlyForFieldsThatExist() throws IOException {
    List<String> asked = found("'\\$\\.(\\w+)'", Files.readString(DOCS.resolve("log-table.sql")));

    assertThat(asked).isNotEmpty().isSubsetOf(fieldNames());
  }

  @Test
  void listElementsStartWithTheFieldsAtWhichTheViewsSplitThem() throws IOException {
    String log = String.join("\n", rewrittenSample());

    assertThat(found("\"joins\":\\[\\{\"(\\w+)", log)).containsOnly("id");
    assertThat(found("\"inputs\":\\[\\{\"(\\w+)", log)).containsOnly("alias");
    assertThat(found("\"requests\":\\[\\{\"(\\w+)", log)).containsOnly("source");
  }

  private static List<String> rewrittenSample() throws IOException {
    List<String> lines = new ArrayList<>();
    try (InputStream in = Files.newInputStream(SAMPLE)) {
      new RecordReader(record -> lines.add(RecordJson.write(record))).read(in);
    }
    return lines;
  }

  /** Of today's records, which have more than the stored sample. */
  private static Set<String> fieldNames() {
    return Stream.of(PlanRecord.class, BranchRecord.class, RunRecord.class)
        .flatMap(record -> Stream.concat(Stream.of(record), Stream.of(record.getClasses())))
        .flatMap(type -> Stream.of(type.getFields()))
        .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
        .map(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES::translateName)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static List<String> found(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }

  /** Each value with its path, so that a field added later does no harm. */
  private static List<String> values(String line) {
    List<String> values = new ArrayList<>();
    collect("", JsonParser.parseString(line), values);
    return values;
  }

  private static void collect(String path, JsonElement json, List<String> values) {
    if (json.isJsonObject()) {
      json.getAsJsonObject().asMap().forEach((name, v) -> collect(path + "." + name, v, values));
    } else if (json.isJsonArray() && !json.getAsJsonArray().isEmpty()) {
      for (int i = 0; i < json.getAsJsonArray().size(); i++) {
        collect(path + "[" + i + "]", json.getAsJsonArray().get(i), values);
      }
    } else {
      values.add(path + "=" + json);
    }
  }
}
