package io.joinpilot.it.random;

import io.joinpilot.it.fixture.StatementFailed;
import io.joinpilot.it.support.Pilot;
import java.util.LinkedHashSet;
import java.util.List;

/**
 * Stock Hive without six faults of its own. Its vectorized reader ignores a table's encoding and
 * misreads a decimal partition column, combined splits ignore its header, a key may tell 0.0 from
 * -0.0, equal keys may go to different reducers, and an outer join loses the rows of an input that
 * gives it no column. None of the changes made here alters a right answer.
 */
final class MendedStock {
  private static final String VECTORIZED_READER = "hive.vectorized.use.vector.serde.deserialize";
  private static final String DECIMAL_64 = "hive.vectorized.input.format.supports.enabled";
  private static final String REDUCERS = "mapreduce.job.reduces";

  private final RandomJoins query;
  private final Pilot pilot;

  MendedStock(RandomJoins query, Pilot pilot) {
    this.query = query;
    this.pilot = pilot;
  }

  /** A join that is left to Hive keeps its faults, so some tries leave some of them in. */
  boolean givesOneOf(List<List<String>> answers) {
    String sql = query.sqlForStockHive();
    Object reducers = query.requests.settings.get(REDUCERS);
    pilot
        .set(
            VECTORIZED_READER,
            query.tables.stream().noneMatch(table -> table.storage() == WildTable.Storage.LATIN1))
        .set("hive.input.format", "org.apache.hadoop.hive.ql.io.HiveInputFormat");
    if (query.tables.stream().anyMatch(table -> table.partitionKey() == WildColumn.D64)) {
      pilot.set(DECIMAL_64, "");
    }
    try {
      for (Object count : new LinkedHashSet<>(List.of(reducers, 1))) {
        pilot.set(REDUCERS, count);
        for (String each : new LinkedHashSet<>(List.of(withOneZero(sql), sql))) {
          if (answers.contains(query.comparable(pilot.withoutHook(each).rows()))
              || (each.matches("(?s).*(LEFT|RIGHT|OUTER) JOIN.*")
                  && answers.contains(unpruned(each)))) {
            return true;
          }
        }
      }
      return false;
    } catch (StatementFailed e) {
      return false;
    } finally {
      pilot
          .set(REDUCERS, reducers)
          .set(VECTORIZED_READER, true)
          .set(DECIMAL_64, "decimal_64")
          .set("hive.input.format", "org.apache.hadoop.hive.ql.io.CombineHiveInputFormat");
    }
  }

  private static String withOneZero(String sql) {
    String floating = "(t\\d+\\.(?:fl|db|ns))";
    String equal = "( = | IS NOT DISTINCT FROM )";
    return sql.replaceAll(floating + equal, "($1 + 0Y)$2")
        .replaceAll(equal + floating + "\\b", "$1($2 + 0Y)");
  }

  /** Selects one more column, which reads all others, and leaves it out of the rows. */
  private List<String> unpruned(String sql) {
    String wider =
        sql.replaceFirst("^SELECT (/\\*.*?\\*/ )?", "$0" + query.ofEveryColumn + " AS unused, ");
    try {
      return query.comparable(
          pilot.withoutHook(wider).rows().stream().map(row -> row.subList(1, row.size())).toList());
    } catch (StatementFailed e) {
      return List.of(e.getMessage());
    }
  }
}
