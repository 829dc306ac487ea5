package io.joinpilot.it.bench;

import io.joinpilot.it.fixture.DuckDb;
import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.TableFiles;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Store sales and four of its dimensions from the TPC-DS generator, with queries of our own. */
final class StarSchema {
  private static final String SALES =
      "sum(ss_net_paid) FROM store_sales JOIN date_dim ON ss_sold_date_sk = d_date_sk";
  private static final String ITEM = " JOIN item ON ss_item_sk = i_item_sk";
  private static final String CUSTOMER = " JOIN customer_demographics ON ss_cdemo_sk = cd_demo_sk";

  static final Map<String, String> QUERIES =
      new TreeMap<>(
          Map.of(
              "by category",
              "SELECT i_category, "
                  + SALES
                  + ITEM
                  + " WHERE d_year = 2000 AND i_category IS NOT NULL GROUP BY i_category ORDER BY i_category",
              "by education",
              "SELECT cd_education_status, "
                  + SALES
                  + CUSTOMER
                  + " WHERE cd_gender = 'F' GROUP BY cd_education_status ORDER BY cd_education_status",
              "all dimensions",
              "SELECT s_store_name, "
                  + SALES
                  + ITEM
                  + CUSTOMER
                  + " JOIN store ON ss_store_sk = s_store_sk"
                  + " WHERE cd_education_status = 'College' AND i_category = 'Books' GROUP BY s_store_name ORDER BY s_store_name"));

  private static final Map<Table, String> COLUMNS =
      Map.of(
          Table.STORE_SALES, "ss_sold_date_sk ss_item_sk ss_cdemo_sk ss_store_sk ss_net_paid",
          Table.DATE_DIM, "d_date_sk d_year",
          Table.ITEM, "i_item_sk i_category",
          Table.STORE, "s_store_sk s_store_name",
          Table.CUSTOMER_DEMOGRAPHICS, "cd_demo_sk cd_gender cd_education_status");

  private StarSchema() {}

  static void load(HiveSession hive, DuckDb duckDb, double scale, Path data) throws IOException {
    Path folder = Files.createDirectories(data.resolve("star-" + scale));
    for (Map.Entry<Table, String> entry : COLUMNS.entrySet()) {
      Table table = entry.getKey();
      System.err.println("Generating " + table.getName());
      List<TableFiles.Column> columns =
          Arrays.stream(entry.getValue().split(" ", -1))
              .map(name -> new TableFiles.Column(name, type(name)))
              .toList();
      int[] positions =
          columns.stream()
              .mapToInt(column -> table.getColumn(column.name()).getPosition())
              .toArray();
      TableFiles files = new TableFiles(table.getName(), columns, folder);
      Session session = Session.getDefaultSession().withScale(scale).withTable(table);
      files.write(
          StreamSupport.stream(Results.constructResults(table, session).spliterator(), false)
              .map(rows -> cells(rows.get(0), columns, positions))
              .iterator());
      try (DuckDb scratch = new DuckDb()) {
        files.hiveStatements("star", scratch).forEach(hive::run);
      }
      files.loadInto(duckDb);
    }
  }

  private static TableFiles.Type type(String column) {
    if (column.endsWith("_sk") || column.endsWith("_year")) {
      return TableFiles.Type.BIGINT;
    }
    return column.endsWith("_paid") ? TableFiles.Type.MONEY : TableFiles.Type.STRING;
  }

  private static List<@Nullable Object> cells(
      List<String> row, List<TableFiles.Column> columns, int[] positions) {
    List<@Nullable Object> cells = new ArrayList<>();
    for (int i = 0; i < positions.length; i++) {
      String text = row.get(positions[i]);
      TableFiles.Type type = columns.get(i).type();
      if (text == null || type == TableFiles.Type.STRING) {
        cells.add(text);
      } else {
        cells.add(
            type == TableFiles.Type.MONEY ? new BigDecimal(text) : (Object) Long.valueOf(text));
      }
    }
    return cells;
  }
}
