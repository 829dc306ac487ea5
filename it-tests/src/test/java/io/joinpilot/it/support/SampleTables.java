package io.joinpilot.it.support;

import static io.joinpilot.it.fixture.TableFiles.Type.BIGINT;
import static io.joinpilot.it.fixture.TableFiles.Type.INT;
import static io.joinpilot.it.fixture.TableFiles.Type.STRING;

import io.joinpilot.it.fixture.DuckDb;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.TableFiles;
import io.joinpilot.it.fixture.TableFiles.Column;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A fact table {@code f} and dimensions {@code d1} to {@code d3}, in ORC with fresh statistics.
 * Every key has NULLs, duplicates, and values that the other side lacks.
 */
public final class SampleTables {
  public static final List<Column> COLUMNS =
      List.of(
          new Column("id", INT),
          new Column("k", INT),
          new Column("k2", BIGINT),
          new Column("s", STRING),
          new Column("m", TableFiles.Type.MONEY),
          new Column("dt", TableFiles.Type.DATE));

  private SampleTables() {}

  public static void load(HiveSession hive, DuckDb duckDb, Path folder) {
    create(hive, duckDb, folder, "f", 600, row -> row(row, 0, 45));
    create(hive, duckDb, folder, "d1", 50, row -> row(row, 8, 40));
    create(hive, duckDb, folder, "d2", 30, row -> row(row, 3, 25));
    create(hive, duckDb, folder, "d3", 20, row -> row(row, 30, 18));
  }

  public static void create(
      HiveSession hive,
      DuckDb duckDb,
      Path folder,
      String name,
      int rows,
      IntFunction<List<@Nullable Object>> row) {
    TableFiles table = new TableFiles(name, COLUMNS, folder);
    table.write(IntStream.range(0, rows).mapToObj(row).iterator());
    try (DuckDb scratch = new DuckDb()) {
      table.hiveStatements("default", scratch).forEach(hive::run);
    }
    table.loadInto(duckDb);
  }

  /** Keys run from {@code first}, and repeat after {@code distinct} rows. */
  public static List<@Nullable Object> row(int id, int first, int distinct) {
    int key = first + id % distinct;
    int other = first + id * 7 % distinct;
    return Arrays.asList(
        id,
        id % 11 == 10 ? null : key,
        id % 13 == 12 ? null : (Object) (long) other,
        id % 7 == 6 ? null : "s" + key,
        id % 17 == 16 ? null : BigDecimal.valueOf(other * 100L + 25, 2),
        id % 19 == 18 ? null : LocalDate.of(2020, 1, 1).plusDays(key));
  }
}
