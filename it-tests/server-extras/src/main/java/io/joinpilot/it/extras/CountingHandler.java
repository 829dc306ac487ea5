package io.joinpilot.it.extras;

import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.hive.ql.metadata.DefaultStorageHandler;
import org.apache.hadoop.hive.ql.stats.Partish;

/**
 * A storage handler that answers for its table's size, as Iceberg's does: with the property "rows".
 */
public final class CountingHandler extends DefaultStorageHandler {
  @Override
  public boolean canProvideBasicStatistics() {
    return true;
  }

  @Override
  public Map<String, String> getBasicStatistics(Partish table) {
    Map<String, String> figures = new HashMap<>();
    String rows = table.getTable().getProperty("rows");
    if (rows != null) {
      figures.put("numRows", rows);
      figures.put("totalSize", rows + "0");
    }
    return figures;
  }
}
