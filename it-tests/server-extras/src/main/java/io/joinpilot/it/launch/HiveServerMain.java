package io.joinpilot.it.launch;

import java.io.IOException;
import java.sql.SQLException;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hive.service.server.HiveServer2;

/** HiveServer2 with an embedded metastore, without the minute-long retries of its own main. */
public final class HiveServerMain {
  private HiveServerMain() {}

  public static void main(String[] args) throws IOException, SQLException {
    HiveConf conf = new HiveConf();
    TransactionTables.create(conf);
    HiveServer2 server = new HiveServer2();
    server.init(conf);
    server.start();
  }
}
