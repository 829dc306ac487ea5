package io.joinpilot.it.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hive.common.util.HiveVersionInfo;

/** The metastore creates its own tables on demand, but not those that ACID needs. */
final class TransactionTables {
  private TransactionTables() {}

  static void create(Configuration conf) throws IOException, SQLException {
    if (HiveVersionInfo.getVersion().startsWith("3.")) {
      createWithHive3Utility(conf);
      return;
    }
    try (InputStream script = TransactionTables.class.getResourceAsStream("transactions.sql");
        Connection derby = DriverManager.getConnection(conf.get("javax.jdo.option.ConnectionURL"));
        Statement statement = derby.createStatement()) {
      for (String sql : IOUtils.toString(script, UTF_8).split(";", -1)) {
        if (!sql.trim().isEmpty()) {
          statement.execute(sql);
        }
      }
    }
  }

  private static void createWithHive3Utility(Configuration conf) {
    try {
      Class.forName("org.apache.hadoop.hive.metastore.txn.TxnDbUtil")
          .getMethod("prepDb", Configuration.class)
          .invoke(null, conf);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot create Hive 3's transaction tables", e);
    }
  }
}
