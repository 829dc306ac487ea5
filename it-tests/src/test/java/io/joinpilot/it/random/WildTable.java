package io.joinpilot.it.random;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.support.Lab;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table with every wild column, stored in one of the ways that have a reader of their own. */
record WildTable(String name, int rowCount, Storage storage, @Nullable WildColumn partitionKey) {
  enum Storage {
    ORC,
    PARQUET,
    AVRO,
    TEXTFILE,
    WITH_HEADER,
    WITH_HEADER_AND_FOOTER,
    LATIN1,
    BUCKETED,
    MIXED_PARTITIONS
  }

  static final List<WildTable> PLAIN =
      List.of(
          new WildTable("w_orc", 40, Storage.ORC, null),
          new WildTable("w_orc_few", 6, Storage.ORC, null),
          new WildTable("w_empty", 0, Storage.ORC, null),
          new WildTable("w_parquet", 24, Storage.PARQUET, null),
          new WildTable("w_avro", 16, Storage.AVRO, null),
          new WildTable("w_text", 20, Storage.TEXTFILE, null),
          new WildTable("w_header", 14, Storage.WITH_HEADER, null),
          new WildTable("w_footer", 12, Storage.WITH_HEADER_AND_FOOTER, null),
          new WildTable("w_latin1", 13, Storage.LATIN1, null),
          new WildTable("w_bucketed", 22, Storage.BUCKETED, null),
          new WildTable("w_mixed", 21, Storage.MIXED_PARTITIONS, null));

  /** Hive has no partition columns of type binary. */
  static final List<WildTable> PARTITIONED =
      Stream.of(WildColumn.values())
          .filter(key -> key != WildColumn.BN && key.compareTo(WildColumn.NS) <= 0)
          .map(
              key ->
                  new WildTable(
                      "w_by_" + key,
                      12,
                      List.of(Storage.ORC, Storage.TEXTFILE, Storage.PARQUET)
                          .get(key.ordinal() % 3),
                      key))
          .toList();

  /** Those whose partitions can be skipped. */
  static final List<WildTable> BY_PLAIN_KEY =
      PARTITIONED.stream()
          .filter(table -> table.partitionKey.hiveType.matches("\\w*int|string|varchar.*|date"))
          .toList();

  private static final List<WildColumn> COLUMNS = List.of(WildColumn.values());

  /** The first values of each column are fit to be folder names. */
  private static final int PARTITION_VALUES = 2;

  /** Makes it in Hive and in DuckDB, if it is not there yet. */
  void load() {
    Lab.once(
        name,
        hive -> {
          List<List<@Nullable String>> rows = rows();
          loadDuckDb(rows);
          loadHive(hive, rows);
        });
  }

  /** The id, and then each wild column. */
  private List<List<@Nullable String>> rows() {
    Random random = new Random(name.hashCode());
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (int id = 0; id < rowCount; id++) {
      List<@Nullable String> row = new ArrayList<>(List.of(String.valueOf(id)));
      for (WildColumn column : COLUMNS) {
        int choices = column == partitionKey ? PARTITION_VALUES : column.values.size();
        int choice = random.nextInt(choices + 1);
        String value = choice == choices ? null : column.values.get(choice);
        boolean writable =
            value == null || storage != Storage.LATIN1 || ISO_8859_1.newEncoder().canEncode(value);
        // In Latin-1 the byte is a letter, which no other table has.
        boolean letter = storage == Storage.LATIN1 && column == WildColumn.GARBLED;
        row.add(letter ? "a" : writable ? value : "é");
      }
      rows.add(row);
    }
    return rows;
  }

  private void loadDuckDb(List<List<@Nullable String>> rows) {
    Lab.duckDb().run("CREATE TABLE " + name + columns(c -> c.duckDbType, null));
    for (List<@Nullable String> row : rows) {
      Lab.duckDb()
          .run(
              row.stream()
                  .map(cell -> cell == null ? "NULL" : "'" + cell + "'")
                  .collect(joining(", ", "INSERT INTO " + name + " VALUES (", ")")));
    }
  }

  private void loadHive(HiveSession hive, List<List<@Nullable String>> rows) {
    List<String> lines = new ArrayList<>(rows.stream().map(WildTable::line).toList());
    String heading = "id|" + COLUMNS.stream().map(WildColumn::toString).collect(joining("|"));
    switch (storage) {
      case WITH_HEADER -> {
        lines.add(0, heading);
        loadText(hive, name, lines, UTF_8, "'skip.header.line.count'='1'");
      }
      case WITH_HEADER_AND_FOOTER -> {
        lines.add(0, heading);
        lines.add("99|1|1|1");
        loadText(
            hive, name, lines, UTF_8, "'skip.header.line.count'='1', 'skip.footer.line.count'='1'");
      }
      case LATIN1 ->
          loadText(hive, name, lines, ISO_8859_1, "'serialization.encoding'='ISO-8859-1'");
      default -> {
        loadText(hive, name + "_source", lines, UTF_8, "'comment'='source'");
        hive.set("hive.exec.dynamic.partition.mode", "nonstrict");
        // Half of the tables have no column statistics.
        hive.set("hive.stats.column.autogather", String.valueOf(partitionKey == null));
        fill().forEach(hive::run);
      }
    }
  }

  private List<String> fill() {
    String create = "CREATE TABLE " + name + columns(c -> c.hiveType, partitionKey);
    String select =
        COLUMNS.stream()
            .filter(column -> column != partitionKey)
            .map(WildColumn::toString)
            .collect(joining(", ", " SELECT id, ", ""));
    String from = " FROM " + name + "_source";
    String insert = "INSERT INTO " + name;
    if (partitionKey != null) {
      return List.of(
          "%s PARTITIONED BY (%s %s) STORED AS %s"
              .formatted(create, partitionKey, partitionKey.hiveType, storage),
          "%s PARTITION (%s)%s, %2$s%s".formatted(insert, partitionKey, select, from));
    }
    if (storage == Storage.MIXED_PARTITIONS) {
      List<String> statements = new ArrayList<>(List.of(create + " PARTITIONED BY (part int)"));
      List<String> formats = List.of("TEXTFILE", "PARQUET", "ORC");
      for (int part = 0; part < formats.size(); part++) {
        statements.add("ALTER TABLE " + name + " SET FILEFORMAT " + formats.get(part));
        statements.add(
            "%s PARTITION (part = %d)%s%s WHERE id %% 3 = %2$d"
                .formatted(insert, part, select, from));
      }
      return statements;
    }
    String stored =
        storage == Storage.BUCKETED
            ? " CLUSTERED BY (i) SORTED BY (i) INTO 3 BUCKETS STORED AS ORC"
            : " STORED AS " + storage;
    return rowCount == 0
        ? List.of(create + stored)
        : List.of(create + stored, insert + select + from);
  }

  private static void loadText(
      HiveSession hive, String table, List<String> lines, Charset charset, String properties) {
    hive.run(
        "CREATE TABLE %s%s ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' TBLPROPERTIES (%s)"
            .formatted(table, columns(c -> c.hiveType, null), properties));
    try {
      byte[] bytes = lines.stream().map(line -> line + "\n").collect(joining()).getBytes(charset);
      for (int at = 0; at < bytes.length; at++) {
        bytes[at] = bytes[at] == '?' ? (byte) 0xe9 : bytes[at];
      }
      Path file = Files.write(Lab.server().root().resolve(table + ".txt"), bytes);
      hive.run("LOAD DATA LOCAL INPATH '" + file + "' INTO TABLE " + table);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String line(List<@Nullable String> row) {
    StringBuilder line = new StringBuilder(row.get(0));
    for (WildColumn column : COLUMNS) {
      String cell = row.get(column.ordinal() + 1);
      line.append('|').append(cell == null ? "\\N" : column.inFile(cell));
    }
    return line.toString();
  }

  private static String columns(Function<WildColumn, String> type, @Nullable WildColumn except) {
    return Arrays.stream(WildColumn.values())
        .filter(column -> column != except)
        .map(column -> column + " " + type.apply(column))
        .collect(joining(", ", " (id int, ", ")"));
  }
}
