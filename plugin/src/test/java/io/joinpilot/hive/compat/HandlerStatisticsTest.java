package io.joinpilot.hive.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.ql.metadata.DefaultStorageHandler;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.junit.jupiter.api.Test;

class HandlerStatisticsTest {
  /** Answers only for named columns, as Iceberg's does from Hive 4.1 on. */
  static final class ByName extends DefaultStorageHandler {
    @Override
    public boolean canProvideColStatistics(Table table) {
      return true;
    }

    public List<ColumnStatisticsObj> getColStatistics(Table table, List<String> columns) {
      return columns.stream().map(column -> new ColumnStatisticsObj(column, "int", null)).toList();
    }
  }

  @Test
  void aHandlerIsAskedInTheFormThatItOverrides() {
    Table table = new Table(new org.apache.hadoop.hive.metastore.api.Table());
    table.setStorageHandler(new ByName());

    assertThat(HiveApi.handlersColumnStats(table, List.of("k")))
        .map(ColumnStatisticsObj::getColName)
        .containsExactly("k");
  }
}
