package io.joinpilot.it.launch;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import org.apache.hadoop.hive.conf.HiveConf;

/** Prepares the embedded metastore, then runs the main class named by the first argument. */
public final class WithTransactionTables {
  private WithTransactionTables() {}

  public static void main(String[] args)
      throws IOException, SQLException, ReflectiveOperationException {
    TransactionTables.create(new HiveConf());
    Class.forName(args[0])
        .getMethod("main", String[].class)
        .invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
  }
}
